"""The means that the default models expect of a study."""

from collections import defaultdict
from statistics import fmean

from ..planned import Measure
from ..progress import Progress
from ..store.console.forecasts import Predicted
from ..studies import Study
from .expectations import SCALES, Models, adults_notes, affordable_people, draw_until, expected_trials

_LEVELS = {"accuracy": "frequency", "choice": "age_years"}


def gaps(study: Study) -> list[str]:
    """What a forecast leaves out, and why."""
    return adults_notes(study, "So their word learning has no forecast.")


def forecast(study: Study, seed: int, progress: Progress) -> list[Predicted]:
    """Means over imagined participants, in the cells that the console plots. See `gaps` for what it lacks."""
    models = Models.chosen(None, {}, "accuracy")
    cells: dict[tuple[Measure, str, int | None], list[float]] = defaultdict(list)
    people = affordable_people(study, models, 40_000, 200)
    for trials in draw_until([], people, expected_trials(study, models, seed), progress):
        for measure, _, columns, mean, _ in trials:
            if not (study.children and measure == "accuracy"):
                cells[measure, columns["condition"], columns.get(_LEVELS.get(measure, ""))].append(mean)
    conditions = [name for block in study.block for name in getattr(block, "conditions", ())]
    return [
        Predicted(*key, SCALES[key[0]] * fmean(cells[key]), models.name(key[0]))
        for key in sorted(cells, key=lambda key: (conditions.index(key[1]), key[0], key[2] or 0))
    ]
