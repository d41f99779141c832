"""The means that the default models expect of a study."""

from collections import defaultdict
from statistics import fmean

from ..progress import Progress
from ..store.console.forecasts import Predicted, Prediction
from ..studies import Study
from ..studies.scoring import mean_scores
from .predictions import Models, affordable_participants, draw_until, predict_participants

_STEPS, _MOST_PARTICIPANTS = 40_000, 400


def forecast(study: Study, seed: int, progress: Progress) -> Prediction:
    """Means over simulated participants, in the cells that the console plots."""
    models = Models.for_measure()
    how_many = affordable_participants(study, models, _STEPS, _MOST_PARTICIPANTS)
    participants = draw_until([], how_many, predict_participants(study, models, seed), progress)
    cells: dict[Predicted, list[float]] = defaultdict(list)
    for participant in participants:
        known = [each for each in participant.trials if each.model]
        model_of = {each.trial.measure: each.model or "" for each in known}
        for measure, condition, level, value, split in mean_scores(each.trial for each in known):
            cells[Predicted(measure, condition, level, 0, model_of[measure], split)].append(value)

    conditions = [name for block in study.block for name in block.condition_names()]
    means = [cell._replace(value=fmean(values)) for cell, values in cells.items()]
    stages = list(dict.fromkeys(dict(each.split).get("stage") for each in means))

    def place(cell: Predicted) -> tuple[object, ...]:
        """Stages come as they were played, and other parts by name."""
        parts = [(key, stages.index(name) if key == "stage" else name) for key, name in cell.split]
        return conditions.index(cell.condition), cell.measure, parts, cell.level or 0

    means.sort(key=place)
    unknown = {
        each.trial.columns["condition"] for one in participants for each in one.trials if not each.model
    }
    notes = [f"No model knows the task of {name}, so it has no forecast." for name in sorted(unknown)]
    return Prediction(means=means, notes=notes)
