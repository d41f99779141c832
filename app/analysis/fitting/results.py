"""What to ask of a fit, and what it gives back."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from math import sqrt
from typing import Any, Literal, get_args

from ...errors import InputError
from ...wording import suggestion

Likelihood = Literal["accuracy", "choice"]
Unit = Literal["participant", "condition"]


@dataclass(frozen=True)
class FitOptions:
    likelihood: Likelihood | None = None
    """Which response was made, or whether it was right. By default the first, but the second if pooled."""
    hierarchical: bool | None = None
    """Whether people may differ, or are pooled as one. By default they may, wherever the data can show it."""
    fixed: Mapping[str, float] = field(default_factory=dict)
    """Parameters to hold at these values."""
    by: Unit | None = None
    """Also fit each participant or each condition alone."""
    cv: bool = False
    cv_over: Unit | None = None
    """What cross-validation holds out: by default participants, or conditions for item means."""
    bootstrap: int = 0
    """Resamples of the participants, or of the conditions for item means."""
    profile: bool = False
    people: int | None = None
    """The simulations, or particles, behind a simulated learner's reported score; by default as needed."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, kind in (("likelihood", Likelihood), ("by", Unit), ("cv_over", Unit)):
            if (value := getattr(self, name)) is not None and value not in get_args(kind):
                raise InputError(f"{name} cannot be '{value}'. {suggestion(str(value), get_args(kind))}")
        if self.bootstrap < 0:
            raise InputError(f"bootstrap is a number of resamples, so it cannot be {self.bootstrap}.")

    @property
    def pooled(self) -> bool:
        return self.hierarchical is False

    @property
    def chosen_likelihood(self) -> Likelihood:
        """The papers pooled their participants and scored right or wrong, so one implies the other."""
        return self.likelihood or ("accuracy" if self.pooled else "choice")

    @property
    def scores_each_choice(self) -> bool:
        """Whether it is the default likelihood, and not one of those that compare responses with means."""
        return self.chosen_likelihood == "choice" and not self.pooled


@dataclass(frozen=True)
class Score:
    """How likely the responses are under one model with given parameters."""

    model: str
    params: dict[str, float]
    log_likelihood: float
    n: int
    likelihood: Likelihood
    hierarchical: bool
    simulation_error: float | None
    """The standard error that simulation, or a particle filter, leaves in the log-likelihood."""
    by_participant: dict[str, float] = field(repr=False)


@dataclass(frozen=True)
class Profile:
    """The best log-likelihood with one parameter held at each of `values`, and its 95% interval.

    The interval is None where it is withheld.
    """

    values: list[float]
    log_likelihoods: list[float]
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Fit:
    """One model on one table. What was not asked for, or does not apply, is None."""

    model: str
    params: dict[str, float]
    log_likelihood: float
    aic: float
    bic: float
    n: int
    method: str
    """How the best parameters were searched for."""
    evaluations: int
    seconds: float
    likelihood: Likelihood | None = None
    """None for item means and bets, which are not responses to questions."""
    hierarchical: bool = False
    fixed: list[str] = field(default_factory=list)
    """Those of `params` that were held, and so count in neither AIC nor BIC."""
    standard_errors: dict[str, float] = field(default_factory=dict)
    """Clustered by participant. A parameter that is fixed, on a bound or not identified has none."""
    on_bound: list[str] = field(default_factory=list)
    not_identified: list[str] = field(default_factory=list)
    by_participant: dict[str, float] = field(default_factory=dict, repr=False)
    """Each one's log-likelihood, held out if cross-validated. See `units.py` for tables without several."""
    simulation_error: float | None = None
    """The standard error that simulation, or a particle filter, leaves in the log-likelihood."""
    sse: float | None = None
    cv_log_likelihood: float | None = None
    cv_sse: float | None = None
    intervals: dict[str, tuple[float, float]] | None = None
    wins: float | None = None
    profiles: dict[str, Profile] | None = None
    withheld: list[str] | None = None
    """The intervals of a simulated learner that depended on the seed."""

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}

    @property
    def warnings(self) -> list[str]:
        notes = []
        if loose := ", ".join(self.not_identified):
            verb, whose = ("is", "its range") if len(self.not_identified) == 1 else ("are", "each range")
            notes.append(f"{loose} {verb} not identified: most of {whose} fits about as well.")
        notes += [
            f"{name} sits on a bound, at {self.params[name]:.4g}."
            for name in self.on_bound
            if name not in self.not_identified
        ]
        # The sampling error of a difference in ln L grows with the root of n, and soon dwarfs this one.
        if self.simulation_error and self.simulation_error > max(0.5, 0.02 * sqrt(self.n)):
            notes.append(
                f"simulation leaves an error of {self.simulation_error:.1f} in ln L, which more simulated "
                "people would lower."
            )
        notes += [
            f"{interval} is withheld, since it moves with the seed. Try more resamples or simulated people."
            for interval in self.withheld or ()
        ]
        return [f"{self.model}: {note}" for note in notes]


@dataclass(frozen=True)
class Difference:
    """By how much one model leads another in the `score` that ranks them, with its standard error."""

    better: str
    worse: str
    score: Literal["bic", "cv_log_likelihood"]
    difference: float
    se: float
    too_close: bool


@dataclass(frozen=True)
class Comparison:
    """Models on one table, the best first: on all its rows, or on the participant or condition `group`."""

    table: str
    group: str | None
    fits: list[Fit]
    differences: list[Difference]
    hierarchical: bool
    likelihood: Likelihood | None = None

    @property
    def behind_the_best(self) -> dict[str, Difference]:
        return {each.worse: each for each in self.differences if each.better == self.fits[0].model}

    @property
    def verdict(self) -> str:
        """Which model the data favour, in a sentence. It is empty for a single model."""
        if not self.differences:
            return ""
        best = self.fits[0].model
        if close := [name for name, each in self.behind_the_best.items() if each.too_close]:
            return f"Too close to call: these data cannot tell {best} from {' or '.join(close)}."
        return f"{best} fits best, by more than the differences' errors."
