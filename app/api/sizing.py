"""How many participants a study needs."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import InputError
from ..models import Learner
from ..planning.power import Power, estimate_power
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
    """The planned test's power by sample size. `effect=0` is no true effect. `out` gets the figure.

    `baseline` is the mean accuracy that you expect, which a children's study of word learning needs.
    The cost is pay at `hourly_rate` and bonuses, and the recruiter's `fee` as a share of those.
    """
    path = None if out is None else figure_path(out)
    found = estimate_power(
        load_study(study),
        model=model,
        params=params,
        effect=effect,
        baseline=baseline,
        participants=each_of(participants),
        target=target,
        hourly_rate=hourly_rate,
        fee=fee,
        lost=lost,
        experiments=experiments,
        differences=Differences.given(person_sd, block_sd),
        seed=seed,
        progress=progress or quietly,
    )
    if path:
        from ..planning import figures

        figures.save(figures.power_figure(found), path)
    return found


def figure_path(out: Place) -> Path:
    path = Path(out)
    if path.is_dir() or not path.suffix:
        return path / "power.png"
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"A figure cannot be {path.name}. Name a .png, .svg or .pdf file, or a folder.")
    return path
