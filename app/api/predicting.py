"""A learner's performance after a trial order."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from ..models import DEFAULT_LEARNER, Learner, find_learner, predict_accuracy
from ..models.predictions import Offers
from ..orders import Order, read_order
from . import Place


def chosen_learner(model: str | Learner | None) -> Learner:
    return model if isinstance(model, Learner) else find_learner(model or DEFAULT_LEARNER)


def predict(
    order: Order | Place,
    model: str | Learner | None = None,
    params: Mapping[str, float] | None = None,
    *,
    choices: Offers | None = None,
    seed: int = 0,
) -> list[float]:
    """The chance of a right answer for each word in pair order, or for each (word, objects) of `choices`.

    A word whose object is never shown is not tested, and gets NaN.
    """
    trials = read_order(Path(order)) if isinstance(order, str | PathLike) else order
    return predict_accuracy(chosen_learner(model), params or {}, trials, choices, seed)
