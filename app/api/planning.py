"""Recovery of learners, and the search for trial orders."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ..analysis.fitting import FitOptions
from ..analysis.fitting.results import Likelihood
from ..errors import InputError
from ..models import Learner
from ..orders import write_order
from ..planning.conditions import generated_stages
from ..planning.optimizing import Optimization, optimize_orders
from ..planning.recovery import Recovery, recover_learners
from ..progress import Progress, quietly
from . import Place, each_of
from .designing import load_study
from .sizing import given_differences


def recover(
    study: Place,
    *models: str | Learner | Iterable[str | Learner],
    params: Mapping[str, float] | None = None,
    participants: int | None = None,
    data_sets: int = 20,
    likelihood: Likelihood | None = None,
    pooled: bool = False,
    person_sd: float | None = None,
    block_sd: float | None = None,
    out: Place | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Recovery:
    """Whether the study's data would tell learners apart, and give back their parameters.

    Args:
        study: A study file, or a bundled study's name.
        models: Names, `.py` files or `Learner`s. Without any, the paper's three and the default predictor.
        params: What the true parameters lie around, as `{"associative.chi": 0.3}`.
        participants: In each data set. Without it, the study's planned number, or 60.
        data_sets: How many each learner generates.
        likelihood: As for `fit`: "choice" or "accuracy".
        pooled: As for `fit`: treat everyone alike, which is quicker.
        person_sd: The SD, in logits, of the ability that a person keeps.
        block_sd: The SD of the part that is new in each block. Either replaces a learner's own differences.
        out: A folder for `confusion.png` and `parameters.png`.
        seed: The same seed gives the same result.
        progress: Called with what is being done, how much is done, and how much there is.

    >>> recover("demo", "incremental", "co-occurrence", participants=8, data_sets=3).models
    ['incremental', 'co-occurrence']
    """
    if out is not None and Path(out).suffix.lower() in (".png", ".svg", ".pdf"):
        raise InputError(f"There are two figures, so name a folder for them instead of {out}.")
    found = recover_learners(
        load_study(study),
        models=each_of(*models),
        params=params,
        participants=participants,
        data_sets=data_sets,
        fit_options=FitOptions(likelihood=likelihood, hierarchical=False if pooled else None, seed=seed),
        differences=given_differences(person_sd, block_sd),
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
    """The trial orders that teach one learner most, or best tell two apart.

    Args:
        study: A study file, or a bundled study's name.
        models: One learner or two. Without any, the default predictor.
        params: Their parameters. With two learners, name them as `{"associative.chi": 0.3}`.
        conditions: Search only these. Without it, every condition or stage that has a design.
        candidates: How many orders to try for each. Without it, up to 80 for each of its trials.
        out: A folder for `<condition>.txt`.
        overwrite: Replace order files that are already there.
        seed: The same seed gives the same result.
        progress: Called with what is being done, how much is done, and how much there is.

    >>> [best] = optimize("demo", "associative", candidates=200).conditions
    >>> best.value > best.usual
    True
    """
    loaded, conditions = load_study(study), each_of(conditions)
    paths = {} if out is None else {n: Path(out, f"{n}.txt") for n in generated_stages(loaded, conditions)}
    if not overwrite and (taken := [path for path in paths.values() if path.exists()]):
        raise InputError(f"{taken[0]} exists. Choose another folder, or add --force.")
    found = optimize_orders(
        loaded,
        models=each_of(*models),
        params=params,
        conditions=conditions,
        orders_to_try=candidates,
        seed=seed,
        progress=progress or quietly,
    )
    for each in found.conditions if paths else ():
        paths[each.condition].parent.mkdir(parents=True, exist_ok=True)
        write_order(each.order, paths[each.condition])
    return found
