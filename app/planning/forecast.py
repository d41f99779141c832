"""The means that the default models expect of a study."""

from collections import defaultdict
from statistics import fmean

from ..planned import Measure
from ..progress import Progress
from ..store.console.forecasts import Predicted
from ..studies import Study
from ..studies.scoring import in_study
from ..tasks.base import ScoredTrial, Split
from .expectations import SCALES, Models, adults_notes, affordable_people, draw_until, expected_trials

_LEVELS = {"accuracy": "frequency", "choice": "age_years"}


def gaps(study: Study) -> list[str]:
    """What a forecast leaves out, and why."""
    return adults_notes(study, "So their word learning has no forecast.")


def forecast(study: Study, seed: int, progress: Progress) -> list[Predicted]:
    """Means over imagined participants, in the cells that the console plots. See `gaps` for what it lacks."""
    models = Models.chosen(None, {}, "accuracy")
    cells: dict[tuple[Measure, str, Split, int | None], list[float]] = defaultdict(list)
    people = affordable_people(study, models, 40_000, 200)
    for trials in draw_until([], people, expected_trials(study, models, seed), progress):
        blocks = study.block_of_each_plan(study.levels_in(trials[0].columns)) if trials else []
        for measure, place, columns, mean, _ in trials:
            if not (study.children and measure == "accuracy"):
                condition, level = columns["condition"], columns.get(_LEVELS.get(measure, ""))
                cell = columns | {
                    "stage": "test",
                    "phase": "test",
                    "cue": "",
                    "word": str(columns.get("word")),
                }
                split = in_study(study, blocks[place], [ScoredTrial(measure, 0, 0, cell)], {})[0].split
                cells[measure, condition, split, level].append(mean)
    conditions = [name for block in study.block for name in getattr(block, "conditions", ())]
    means = [
        Predicted(measure, condition, level, SCALES[measure] * fmean(values), models.name(measure), split)
        for (measure, condition, split, level), values in cells.items()
    ]
    return sorted(
        means, key=lambda mean: (conditions.index(mean.condition), mean.measure, mean.split, mean.level or 0)
    )
