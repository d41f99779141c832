"""A study's progress, and its results so far."""

from collections import Counter, defaultdict

from flask import Blueprint, render_template, request
from sqlalchemy import select

from ...store.console.drop_outs import stopping_places
from ...store.console.forecasts import predicted_means
from ...store.console.progress import count_by_cell, count_by_mode
from ...store.console.results import mean_scores
from ...store.places import still_needed
from ...store.studies import count_erased, current_version, study_of
from ...store.tables import Version
from ...studies import Cell
from ..context import database
from .access import STUDY, opened
from .forecasts import forecast_of
from .plots import plots_of

blueprint = Blueprint("watching", __name__, url_prefix=STUDY)

MOST_CELLS_SHOWN = 200


@blueprint.get("")
def progress() -> str:
    study_id, mode = opened().stored.id, opened().mode
    with database().reading() as session:
        modes, cells = count_by_mode(session, study_id), count_by_cell(session, study_id, mode)
        erased = count_erased(session, study_id) if mode == "live" else 0
        stops = stopping_places(database(), session, study_id, mode)
        needed = still_needed(session, study_id, opened().study)
    cells.sort(key=lambda counted: [_in_order(level) for level in counted[0].values()])
    return render_template(
        "console/progress.html",
        modes=modes,
        states=sum((states for _, states in cells), Counter()),
        factors=_by_factor(cells),
        cells=cells[:MOST_CELLS_SHOWN],
        cell_count=len(cells),
        stops=stops,
        erased=erased,
        needed=needed,
    )


def _in_order(level: str) -> str:
    return level.zfill(10) if level.isdigit() else level


def _by_factor(cells: list[tuple[Cell, Counter[str]]]) -> dict[str, list[tuple[str, Counter[str]]]]:
    factors: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for factor, levels in opened().study.between.items():
        factors[factor].update({level: Counter() for level in levels})
    for cell, states in cells:
        for factor, level in cell.items():
            factors[factor][level].update(states)
    return {
        factor: sorted(levels.items(), key=lambda counted: _in_order(counted[0]))
        for factor, levels in factors.items()
    }


@blueprint.get("/results")
def results() -> str:
    """Versions are pooled only where their tasks are the same."""
    stored, mode = opened().stored, opened().mode
    with database().reading() as session:
        designs = defaultdict(list)
        for version in session.scalars(
            select(Version).filter_by(study_id=stored.id).order_by(Version.number)
        ):
            designs[version.design].append(version)
        if (design := request.args.get("design", "")) not in designs:
            design = current_version(session, stored).design
        people, means = mean_scores(
            database(), session, stored.id, mode, [version.id for version in designs[design]]
        )
        modes = count_by_mode(session, stored.id)
    shown = {"modes": modes, "people": people, "designs": designs, "design": design}
    newest = designs[design][-1]
    forecast = forecast_of(stored.name, newest)
    plots = plots_of(study_of(database(), newest.id), means, predicted_means(forecast))
    return render_template("console/results.html", plots=plots, forecast=forecast, **shown)
