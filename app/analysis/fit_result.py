"""What to ask of a fit, and what it gives back."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from .likelihoods import Likelihood
from .uncertainty import Profile

Unit = Literal["participant", "condition"]


@dataclass(frozen=True)
class FitOptions:
    likelihood: Likelihood = "accuracy"
    hierarchical: bool = False
    """Let people differ by a normal ability, whose SD is one more parameter."""
    by: Unit | None = None
    """Also fit each participant or each condition alone."""
    cv: bool = False
    cv_over: Unit | None = None
    """What cross-validation holds out: by default participants, or conditions for item means."""
    bootstrap: int = 0
    """Resamples of the participants, or of the conditions for item means."""
    profile: bool = False
    people: int | None = None
    """The crowd behind a simulated learner's reported log-likelihood; by default it grows as needed."""
    seed: int = 0


@dataclass(frozen=True)
class Fit:
    """One model on one table. What was not asked for, or does not apply, is None."""

    model: str
    params: dict[str, float]
    log_likelihood: float
    aic: float
    bic: float
    n: int
    evaluations: int
    seconds: float
    on_bound: list[str]
    not_identified: list[str]
    simulation_error: float | None = None
    sse: float | None = None
    cv_log_likelihood: float | None = None
    cv_sse: float | None = None
    intervals: dict[str, tuple[float, float]] | None = None
    wins: float | None = None
    profiles: dict[str, Profile] | None = None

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
        if self.simulation_error and self.simulation_error > 0.5:
            notes.append(
                f"simulation leaves an error of {self.simulation_error:.1f} in ln L; raise --people."
            )
        return [f"{self.model}: {note}" for note in notes]


@dataclass(frozen=True)
class Comparison:
    """Models on one table, the best first: on all its rows, or on the participant or condition `group`."""

    table: str
    group: str | None
    fits: list[Fit]
