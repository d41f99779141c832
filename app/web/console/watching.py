"""A study's progress, and its results so far."""

from collections import Counter, defaultdict
from typing import get_args

from flask import Blueprint, render_template, request

from ...exclusion_rules import AT_CHANCE
from ...store.console.designs import default_design, default_mode, designs_of
from ...store.console.drop_outs import stopping_places
from ...store.console.forecasts import prediction_in
from ...store.console.progress import count_by_cell, count_by_mode
from ...store.console.results import count_exclusions, mean_scores, views_of
from ...store.places import still_needed
from ...store.studies import count_erased
from ...store.tables import Mode
from ...studies import Cell
from ...studies.breakdowns import SCORE, USUAL, View
from ...studies.views import Views
from ..context import database
from .access import STUDY, opened
from .forecasts import forecast_of
from .plots import factor_title, outcome_title, plots_of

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
    """Of one design in one mode. Until the researcher chooses a design, the page opens where the data are."""
    stored, mode = opened().stored, opened().mode
    with database().reading() as session:
        designs = designs_of(session, stored)
        design = next((each for each in designs if each.name == request.args.get("design")), None)
        if not design:
            mode = default_mode(designs, mode)
            design = default_design(designs, mode)
        views = views_of(database(), design.newest.id)
        view = _asked_for(views)
        means = mean_scores(database(), session, design, mode, view)
        modes = count_by_mode(session, stored.id)
        exclusions = count_exclusions(session, design, mode)
    forecast = forecast_of(stored.name, design.newest)
    prediction = prediction_in(forecast)
    return render_template(
        "console/results.html",
        mode=mode,
        modes=modes,
        design=design,
        designs=designs,
        default_designs={each: default_design(designs, each) for each in get_args(Mode)},
        exclusions=exclusions,
        at_chance=exclusions[AT_CHANCE],
        forecast=forecast,
        forecast_notes=prediction.notes,
        view=view,
        outcomes={name: outcome_title(views, name) for name in views.outcomes},
        factors={USUAL: "Condition"} | {name: factor_title(name) for name in views.factors},
        plots=plots_of(views, view, means, prediction.means),
    )


def _asked_for(views: Views) -> View:
    """A link may come from another design, so what this one cannot show falls back on the usual."""
    outcome, by = request.args.get("show", SCORE), request.args.get("by", USUAL)
    if outcome not in views.outcomes:
        outcome = next(iter(views.outcomes), SCORE)
    return View(outcome, by if by in views.factors else USUAL)
