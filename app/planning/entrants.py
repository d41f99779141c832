"""The learners that planning compares, each with the parameters that the researcher chose."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..models import Learner, find_learner
from ..models.learner import Floats
from ..wording import suggestion


class Entrant(NamedTuple):
    """`centre` is its chosen parameters, as a point of the unit cube that searches move in."""

    learner: Learner
    centre: Floats

    def values(self, points: Floats) -> Floats:
        columns = [each.at(points[:, axis]) for axis, each in enumerate(self.learner.parameters)]
        return np.array(columns).reshape(len(columns), len(points)).T

    def near(self, random: np.random.Generator, how_many: int, reach: float) -> Floats:
        low, high = np.maximum(self.centre - reach, 0), np.minimum(self.centre + reach, 1)
        return random.uniform(low, high, (how_many, len(self.centre)))


def entrants(models: Sequence[str | Learner], params: Mapping[str, float]) -> list[Entrant]:
    """Among several learners, a parameter is named as `learner.parameter`."""
    learners = [find_learner(model) if isinstance(model, str) else model for model in models]
    own: dict[str, dict[str, float]] = {learner.name.lower(): {} for learner in learners}
    if len(own) < len(learners):
        raise InputError("The same learner is named twice. Give different ones, or rename your own.")
    for key, value in params.items():
        whose, _, name = key.rpartition(".")
        if not whose and len(own) > 1:
            raise InputError(f"Say whose parameter '{name}' is, as in {learners[0].name}.{name}={value:g}.")
        if (whose := whose.lower() or next(iter(own))) not in own:
            raise InputError(f"'{whose}' is not among these learners. {suggestion(whose, own)}")
        own[whose][name] = value
    chosen = []
    for learner in learners:
        values = zip(learner.parameters, learner.values(own[learner.name.lower()]), strict=True)
        chosen.append(Entrant(learner, np.array([p.share_of(v) for p, v in values])))
    return chosen
