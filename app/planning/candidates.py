"""The candidate models that recovery and design optimisation compare."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..models import DEFAULT_LEARNER, Learner, PackedEpisodes, choice_probabilities, find_learner
from ..models.differences import Differences
from ..models.learner import Floats
from ..studies import Study
from ..wording import suggestion
from .predictor import Predictor


class Candidate(NamedTuple):
    """A learner with the parameters that the researcher chose.

    A *point* is a set of parameter values, each as a share of the way along its search scale.
    """

    learner: Learner
    centre: Floats
    """The chosen parameters, as a point."""
    responding: Mapping[str, float]
    """The lapse and the spreads between people, which are the same at every point."""

    def values(self, points: Floats) -> Floats:
        """A row of parameter values for each point."""
        columns = [each.at(points[:, axis]) for axis, each in enumerate(self.learner.parameters)]
        return np.array(columns).reshape(len(columns), len(points)).T

    def predictor(self, point: Floats, differences: Differences | None = None) -> Predictor:
        names = [parameter.name for parameter in self.learner.parameters]
        own = dict(zip(names, self.values(point[None])[0].tolist(), strict=True))
        return Predictor(self.learner, {**self.responding, **own}, differences)

    def choice_probabilities(
        self, packed: PackedEpisodes, points: Floats, simulations: int, seed: int
    ) -> Floats:
        """Of the median person, with a row for each point and a column for each wanted option."""
        probabilities = choice_probabilities(
            self.learner,
            packed,
            self.values(points),
            lapse=self.learner.responding_with(self.responding).lapse,
            simulations=simulations if self.learner.rule.cost == 1 else max(2, simulations // 16),
            seed=seed,
        )
        return probabilities[:, packed.columns]

    def points_near(self, random: np.random.Generator, how_many: int, distance: float) -> Floats:
        low, high = np.maximum(self.centre - distance, 0), np.minimum(self.centre + distance, 1)
        return random.uniform(low, high, (how_many, len(self.centre)))


def candidate_models(models: Sequence[str | Learner], params: Mapping[str, float]) -> list[Candidate]:
    """Among several learners, a parameter is named as `learner.parameter`."""
    learners = [find_learner(model) if isinstance(model, str) else model for model in models]
    own: dict[str, dict[str, float]] = {learner.name.lower(): {} for learner in learners}
    if len(own) < len(learners):
        raise InputError("The same learner is named twice. Give different ones, or rename your own.")
    for key, value in params.items():
        whose, _, name = key.rpartition(".")
        if not whose and len(own) > 1:
            raise InputError(f"Say whose parameter '{name}' is, as in {learners[0].name}.{name}={value:g}.")
        whose = find_learner(whose).name if whose == "default" else whose
        if (whose := whose.lower() or next(iter(own))) not in own:
            raise InputError(f"'{whose}' is not among these learners. {suggestion(whose, own)}")
        own[whose][name] = value
    return [_candidate(learner, own[learner.name.lower()]) for learner in learners]


def _candidate(learner: Learner, params: Mapping[str, float]) -> Candidate:
    values = zip(learner.parameters, learner.values(params), strict=True)
    centre = np.array([parameter.share_of(value) for parameter, value in values])
    return Candidate(
        learner, centre, {name: params[name] for name in learner.response_parameters if name in params}
    )


def notes_on_children(
    study: Study, candidates: Sequence[Candidate], params: Mapping[str, float]
) -> list[str]:
    """Only the default predictor was fitted to children too."""
    others = [each.learner.name for each in candidates if each.learner.name != DEFAULT_LEARNER]
    if not study.children or params or not others:
        return []
    return [f"The defaults of {', '.join(others)} were fitted to adults. Set --param to suit children."]
