"""Recovery of learners, and the search for trial orders."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ..analysis.old_fitting.likelihoods import Likelihood
from ..errors import InputError
from ..models import Learner
from ..orders import write_order
from ..planning.conditions import open_conditions
from ..planning.optimizing import Optimization, optimize_orders
from ..planning.recovery import Recovery, recover_learners
from ..progress import Progress, quietly
from ..simulation import Differences
from . import Place, each_of
from .designing import load_study


def recover(
    study: Place,
    *models: str | Learner | Iterable[str | Learner],
    params: Mapping[str, float] | None = None,
    participants: int | None = None,
    data_sets: int = 50,
    likelihood: Likelihood = "accuracy",
    person_sd: float | None = None,
    block_sd: float | None = None,
    out: Place | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Recovery:
    """Whether the study tells learners apart. The folder `out` gets `confusion.png` and `parameters.png`."""
    if out is not None and Path(out).suffix.lower() in (".png", ".svg", ".pdf"):
        raise InputError(f"There are two figures, so name a folder for them instead of {out}.")
    found = recover_learners(
        load_study(study),
        models=each_of(*models),
        params=params,
        participants=participants,
        data_sets=data_sets,
        likelihood=likelihood,
        differences=Differences.given(person_sd, block_sd),
        seed=seed,
        progress=progress or quietly,
    )
    if out is not None:
        from ..planning import figures

        figures.save(figures.confusion_figure(found), Path(out, "confusion.png"))
        figures.save(figures.parameters_figure(found), Path(out, "parameters.png"))
    return found


def optimize(
    study: Place,
    *models: str | Learner | Iterable[str | Learner],
    params: Mapping[str, float] | None = None,
    conditions: str | Iterable[str] = (),
    candidates: int | None = None,
    out: Place | None = None,
    overwrite: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Optimization:
    """The orders that teach one learner most, or best tell two apart. `out` gets `<condition>.txt`."""
    loaded, conditions = load_study(study), each_of(conditions)
    paths = {} if out is None else {n: Path(out, f"{n}.txt") for n in open_conditions(loaded, conditions)}
    if not overwrite and (taken := [path for path in paths.values() if path.exists()]):
        raise InputError(f"{taken[0]} exists. Choose another folder, or add --force.")
    found = optimize_orders(
        loaded,
        models=each_of(*models),
        params=params,
        conditions=conditions,
        candidates=candidates,
        seed=seed,
        progress=progress or quietly,
    )
    for each in found.conditions if paths else ():
        paths[each.condition].parent.mkdir(parents=True, exist_ok=True)
        write_order(each.order, paths[each.condition])
    return found
