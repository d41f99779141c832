"""How many participants a study needs."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import InputError
from ..models import Learner
from ..planning.power import Power, PowerOptions, estimate_power
from ..progress import Progress, quietly
from ..simulation import Differences
from . import Place, each_of
from .designing import load_study


def power(
    study: Place,
    *,
    model: str | Learner | None = None,
    params: Mapping[str, float] | None = None,
    effect: float | None = None,
    baseline: float | None = None,
    participants: int | Iterable[int] = (),
    target: float = 0.8,
    hourly_rate: float | None = None,
    fee: float | None = None,
    lost: float = 0.0,
    person_sd: float | None = None,
    block_sd: float | None = None,
    experiments: int = 4000,
    out: Place | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Power:
    """The power of the study's planned test, by sample size.

    Args:
        study: A study file, or a bundled study's name. It needs an `[analysis]` with `compare`.
        model: The learner that predicts the results: a name, a `.py` file or a `Learner`. Without it, the
            default predictor.
        params: The model's parameters, with defaults for the rest.
        effect: The true difference in the measure's units, in place of the model's. 0 is no true effect.
        baseline: The mean accuracy that you expect, in place of the model's.
        participants: The sample sizes to try. Without them, a range up to ample power.
        target: The power to find a sample for.
        hourly_rate: A participant's pay for an hour, for the cost.
        fee: The recruiter's charge, as a share of pay and bonuses.
        lost: The share who are paid but excluded by rules that no model predicts.
        person_sd: The SD, in logits, of the ability that a person keeps.
        block_sd: The SD of the part that is new in each block. Either replaces the model's own differences.
        experiments: How many to simulate.
        out: A file or folder for the figure.
        seed: The same seed gives the same result.
        progress: Called with what is being done, how much is done, and how much there is.

    >>> found = power("frank2014-exp2", effect=0.2, participants=40, experiments=200)
    >>> found.samples[0].power > 0.8
    True
    """
    path = None if out is None else figure_path(out)
    options = PowerOptions(
        model=model,
        params=params or {},
        effect=effect,
        baseline=baseline,
        participants=each_of(participants),
        target=target,
        hourly_rate=hourly_rate,
        fee=fee,
        lost=lost,
        experiments=experiments,
        differences=given_differences(person_sd, block_sd),
        seed=seed,
    )
    found = estimate_power(load_study(study), options, progress or quietly)
    if path:
        from ..planning import figures

        figures.save(figures.power_figure(found), path)
    return found


def given_differences(person_sd: float | None, block_sd: float | None) -> Differences | None:
    return None if person_sd is None and block_sd is None else Differences.given(person_sd, block_sd)


def figure_path(out: Place) -> Path:
    path = Path(out)
    if path.is_dir() or not path.suffix:
        return path / "power.png"
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"A figure cannot be {path.name}. Name a .png, .svg or .pdf file, or a folder.")
    return path
