"""A learner's performance after a trial order."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from ..models import DEFAULT_LEARNER, ITEM_PREDICTOR, Learner, find_learner, predict_accuracy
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
    """The probability of a right answer for each word after training, in the order of the pair numbers.

    Args:
        order: The training trials, or the path of an order file.
        model: A learner, its name or its file. By default `guess-weigh-watch`, the best at this.
        params: Its parameters, with defaults for those not given.
        choices: Test trials, each a word and the objects offered, in place of each word with all the objects.
            Without it, a word whose object is never shown gets NaN.
        seed: For a simulated learner.

    >>> daxlab.predict("order.txt", "associative", {"chi": 0.3}, choices=[(1, [1, 2, 3])])  # doctest: +SKIP
    """
    trials = read_order(Path(order)) if isinstance(order, str | PathLike) else order
    return predict_accuracy(chosen_learner(model or ITEM_PREDICTOR), params or {}, trials, choices, seed)
