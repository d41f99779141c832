"""What the commands do, as functions for notebooks. Each imports only the parts of daxlab that it needs."""

from __future__ import annotations

import csv
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from .errors import InputError

if TYPE_CHECKING:
    from .analysis.data import Data
    from .analysis.fit_result import Comparison, Unit
    from .analysis.fitting import Progress
    from .analysis.likelihoods import Likelihood
    from .analysis.report import Report
    from .analysis.report.evidence import Fits
    from .export import Layout
    from .models import Learner
    from .models.predictions import Offers
    from .orders import Order
    from .planning.optimizing import Optimization
    from .planning.power import Power
    from .planning.recovery import Recovery
    from .store.database import Database
    from .studies import Study

Place = str | PathLike[str]


class Simulated(NamedTuple):
    study: str
    learner: str
    participants: int
    seed: int


def load_study(study: Place) -> Study:
    """A study file or a bundled name, checked with its stimuli. `InputError` names any mistake's line."""
    from . import studies

    return studies.load_study(fspath(study)).study


def design(study: Place, *, seed: int | None = None, out: Place | None = None) -> dict[str, Order]:
    """A trial order for each condition. `out` gets them, their heat maps and `pair-statistics.csv`."""
    from .orders import generate_order
    from .tasks.word_learning import WordLearning

    orders: dict[str, Order] = {}
    for number, block in enumerate(load_study(study).block, 1):
        for name, condition in block.conditions.items() if isinstance(block, WordLearning) else ():
            fixed = seed is None or condition.order_file
            order = condition.known_order if fixed else generate_order(condition, seed or 0)
            orders[f"{name}.block-{number}" if name in orders else name] = order
    if not orders:
        raise InputError(f"{study} has no word-learning block, and so no trial orders.")
    if out is not None:
        _write_orders(orders, Path(out))
    return orders


def _write_orders(orders: dict[str, Order], out: Path) -> None:
    from .analysis.heat_map import heat_map
    from .orders import PairStatistics, order_statistics, read_order, write_order

    for name, order in orders.items():
        # A study may be using the file that is there.
        if (path := out / f"{name}.txt").exists() and read_order(path) != order:
            raise InputError(f"{path} holds another order. Remove it, or choose another folder.")
    out.mkdir(parents=True, exist_ok=True)
    with (out / "pair-statistics.csv").open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["condition", "pair", *PairStatistics._fields])
        for name, order in orders.items():
            write_order(order, out / f"{name}.txt")
            heat_map(order, name).savefig(out / f"{name}.png")
            for pair, statistics in sorted(order_statistics(order).items()):
                table.writerow([name, pair, *(round(value, 4) for value in statistics)])


def _learner(model: str | Learner | None) -> Learner:
    from .models import DEFAULT_LEARNER, Learner, find_learner

    return model if isinstance(model, Learner) else find_learner(model or DEFAULT_LEARNER)


def simulate(
    study: Place,
    participants: int = 20,
    *,
    seed: int | None = None,
    model: str | Learner | None = None,
    params: Mapping[str, float] | None = None,
    differences: bool = False,
    url: str | None = None,
    token: str | None = None,
    at_once: int = 1,
    progress: Progress | None = None,
) -> Simulated:
    """Add model participants to the database that the environment names, or through the server at `url`."""
    from .simulation import REALISTIC, ModelMind, simulate_into_store, simulate_over_http
    from .store.database import open_database
    from .store.links import sign_link
    from .studies import study_name

    if min(participants, at_once) < 1:
        raise InputError("participants and at_once must be at least 1.")
    name, learner = study_name(fspath(study)), _learner(model)
    learner.values(params or {})  # Refuses a bad parameter before anyone is enrolled.
    seed = secrets.randbelow(10**9) if seed is None else seed
    minds = ModelMind.many(participants, seed, learner, params or {}, REALISTIC if differences else None)
    finishing: Iterator[object]
    with ExitStack() as stack:
        if url and token:
            finishing = simulate_over_http(url, name, token, minds, at_once)
        else:
            database = open_database(create=not url)
            stack.callback(database.engine.dispose)
            if url:
                finishing = simulate_over_http(
                    url, name, sign_link(database, name, "simulated"), minds, at_once
                )
            else:
                finishing = simulate_into_store(database, _version_id(database, fspath(study)), minds)
        for done, _ in enumerate(finishing, 1):
            if progress:
                progress("Simulating", done, participants)
    return Simulated(name, learner.name, participants, seed)


def _version_id(database: Database, study: str) -> int:
    """A bare name means the version being served, if there is one."""
    from . import studies
    from .store.studies import add_version_to_simulate, current_version, find_study, study_names

    if study in study_names(database):
        with database.reading() as session:
            if (stored := find_study(session, study)).offered or not studies.find_study_file(study):
                return current_version(session, stored).id
    return add_version_to_simulate(database, studies.load_study(study)).id


def export_study(
    study: Place,
    out: Place,
    *,
    include: Sequence[Literal["test", "simulated"]] = (),
    layout: Layout | None = None,
    table: str | None = None,
    identities: bool = False,
) -> dict[str, int]:
    """Write the live runs, and any in `include`, to a folder, zip or workbook. Returns each table's rows."""
    from . import export
    from .store.database import open_database
    from .studies import study_name

    if not set(include) <= {"test", "simulated"}:
        raise InputError(f'include takes a list such as ["simulated"] or ["test"], not {include!r}.')
    database, name = open_database(create=False), study_name(fspath(study))
    try:
        return export.export_study(
            database, name, Path(out), ("live", *include), layout=layout, table=table, identities=identities
        )
    finally:
        database.engine.dispose()


def predict(
    order: Order | Place,
    model: str | Learner | None = None,
    params: Mapping[str, float] | None = None,
    *,
    choices: Offers | None = None,
    seed: int = 0,
) -> list[float]:
    """The chance of a right answer for each word in pair order, or for each (word, objects) of `choices`."""
    from .models import predict_accuracy
    from .orders import read_order

    trials = read_order(Path(order)) if isinstance(order, str | PathLike) else order
    return predict_accuracy(_learner(model), params or {}, trials, choices, seed)


def load_data(
    path: Place, orders: Place | None = None, *, version: int | None = None, pool_designs: bool = False
) -> Data:
    """An export or one table, as Polars data frames without the excluded rows."""
    from .analysis import data

    folder, number = None if orders is None else Path(orders), None if version is None else str(version)
    return data.load_data(Path(path), folder, number, pool_designs)


def _loaded(data: Data | Place) -> Data:
    return load_data(data) if isinstance(data, str | PathLike) else data


def fit(
    data: Data | Place,
    *models: str | Learner,
    likelihood: Likelihood = "accuracy",
    hierarchical: bool = False,
    by: Unit | None = None,
    cv: bool = False,
    cv_over: Unit | None = None,
    bootstrap: int = 0,
    profile: bool = False,
    people: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Comparison]:
    """A comparison for each table of the data, with its best fit first."""
    from .analysis.fit_result import FitOptions
    from .analysis.fitting import fit_models

    options = FitOptions(
        likelihood=likelihood,
        hierarchical=hierarchical,
        by=by,
        cv=cv,
        cv_over=cv_over,
        bootstrap=bootstrap,
        profile=profile,
        people=people,
        seed=seed,
    )
    return fit_models(_loaded(data), models, options, progress)


def report(
    data: Data | Place,
    out: Place | None = None,
    *,
    fits: Fits = "quick",
    seed: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Every analysis of the data, which a notebook displays. `out` gets the HTML page."""
    from .analysis.report import build_report

    built = build_report(_loaded(data), fits, seed, progress)
    if out is not None:
        built.save(Path(out))
    return built


def power(
    study: Place,
    *,
    model: str | Learner | None = None,
    params: Mapping[str, float] | None = None,
    effect: float | None = None,
    participants: Sequence[int] = (),
    target: float = 0.8,
    hourly_rate: float | None = None,
    lost: float = 0.0,
    person_sd: float | None = None,
    block_sd: float | None = None,
    experiments: int = 4000,
    out: Place | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Power:
    """The planned test's power by sample size. `effect=0` is no true effect. `out` gets the figure."""
    from .planning.power import estimate_power
    from .simulation import Differences

    path = None if out is None else Path(out)
    if path and (path.is_dir() or not path.suffix):
        path /= "power.png"
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"A figure cannot be {path.name}. Name a .png, .svg or .pdf file, or a folder.")
    found = estimate_power(
        load_study(study),
        model=model,
        params=params,
        effect=effect,
        participants=participants,
        target=target,
        hourly_rate=hourly_rate,
        lost=lost,
        experiments=experiments,
        differences=Differences.given(person_sd, block_sd),
        seed=seed,
        progress=progress or _quietly,
    )
    if path:
        from .planning import figures

        figures.save(figures.power_figure(found), path)
    return found


def recover(
    study: Place,
    *models: str | Learner,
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
    from .planning.recovery import recover_learners
    from .simulation import Differences

    found = recover_learners(
        load_study(study),
        models=models,
        params=params,
        participants=participants,
        data_sets=data_sets,
        likelihood=likelihood,
        differences=Differences.given(person_sd, block_sd),
        seed=seed,
        progress=progress or _quietly,
    )
    if out is not None:
        from .planning import figures

        figures.save(figures.confusion_figure(found), Path(out, "confusion.png"))
        figures.save(figures.parameters_figure(found), Path(out, "parameters.png"))
    return found


def optimize(
    study: Place,
    *models: str | Learner,
    params: Mapping[str, float] | None = None,
    conditions: Sequence[str] = (),
    candidates: int | None = None,
    out: Place | None = None,
    overwrite: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Optimization:
    """The orders that teach one learner most, or best tell two apart. `out` gets `<condition>.txt`."""
    from .orders import write_order
    from .planning.optimizing import open_conditions, optimize_orders

    loaded = load_study(study)
    paths = {} if out is None else {n: Path(out, f"{n}.txt") for n in open_conditions(loaded, conditions)}
    if not overwrite and (taken := [path for path in paths.values() if path.exists()]):
        raise InputError(f"{taken[0]} exists. Choose another folder, or add --force.")
    found = optimize_orders(
        loaded,
        models=models,
        params=params,
        conditions=conditions,
        candidates=candidates,
        seed=seed,
        progress=progress or _quietly,
    )
    for each in found.conditions if paths else ():
        paths[each.condition].parent.mkdir(parents=True, exist_ok=True)
        write_order(each.order, paths[each.condition])
    return found


def _quietly(label: str, done: float, total: float) -> None:
    """Progress that nobody watches."""
