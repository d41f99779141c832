"""A loss as a search sees it: a function of points in the unit cube, with an axis for each free parameter."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...models.lanes import WIDTH
from ...models.learner import Floats, Parameter
from .loss import Flags, Loss, numbered

OnProgress = Callable[[float], None]
"""Told the share of the work that is done."""

_DIFFERENCE_STEP = 1e-7
_TERMS_AT_ONCE = 1_000_000


def unwatched(share: float) -> None:
    """Progress that nobody follows."""


def part_of(on_progress: OnProgress, done: int, parts: int) -> OnProgress:
    """Reports the progress of one of several equal parts of the work."""
    return lambda share: on_progress((done + share) / parts)


@dataclass(frozen=True)
class Visited:
    """Points, and the loss at each."""

    points: Floats
    losses: Floats

    @classmethod
    def of(cls, parts: Sequence["Visited"]) -> "Visited":
        return cls(np.concatenate([p.points for p in parts]), np.concatenate([p.losses for p in parts]))

    @property
    def best(self) -> Floats:
        point: Floats = self.points[self.losses.argmin()]
        return point

    def lowest(self, count: int) -> Floats:
        points: Floats = self.points[self.losses.argsort()[:count]]
        return points

    def within(self, margin: float) -> Floats:
        """The points whose loss is at most `margin` above the least."""
        return self.points.compress(self.losses <= self.losses.min() + margin, axis=0)

    def lowest_apart(self, count: int, distance: float, margin: float = np.inf) -> Floats:
        """The best points within `margin` that lie more than `distance` from each other."""
        chosen: list[Floats] = []
        left = self.lowest(len(self.within(margin)))
        while len(left) and len(chosen) < count:
            chosen.append(left[0])
            left = left[np.linalg.norm(left - left[0], axis=1) > distance]
        return np.array(chosen)


class Derivatives(NamedTuple):
    """The loss at some points, its gradient, and an approximation to its Hessian."""

    losses: Floats
    gradients: Floats
    curvatures: Floats


@dataclass(frozen=True)
class Objective:
    """Each axis runs from a parameter's low bound to its high one, on that parameter's scale."""

    loss: Loss
    fixed: Mapping[str, float] = field(default_factory=dict)
    """The parameters that are held, and so have no axis."""
    row_weights: Floats | Flags | float = 1.0
    _last_terms: dict[bytes, Floats] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def free(self) -> tuple[Parameter, ...]:
        return tuple(each for each in self.loss.parameters if each.name not in self.fixed)

    @cached_property
    def weights(self) -> Floats:
        return self.loss.weights(self.row_weights)

    @property
    def dimensions(self) -> int:
        return len(self.free)

    @property
    def spread_axes(self) -> Flags:
        return np.array([each in self.loss.spreads for each in self.free], bool)

    def holding(self, params: Mapping[str, float]) -> "Objective":
        return replace(self, fixed={**self.fixed, **params})

    def on(self, loss: Loss) -> "Objective":
        """With the same axes, on another loss."""
        return Objective(loss, self.fixed)

    def subsample(self, cost: int) -> "Objective | None":
        """On a random few of the participants, at about this cost. None if that would save little."""
        loss = self.loss
        if "participant" not in loss.rows.columns or loss.cost < 2 * cost:
            return None
        participant = numbered(loss.rows["participant"])
        shuffled = np.random.default_rng(0).permutation(participant.max() + 1)
        some = loss.of_rows(shuffled[participant] <= len(shuffled) * cost // loss.cost)
        return self.on(some) if 2 * some.cost < loss.cost else None

    # Between points and parameter values.

    def values_at(self, points: Floats) -> Floats:
        """A row for each point, and a column for each of the loss's parameters, free or fixed."""
        values, axes = np.empty((len(points), len(self.loss.parameters))), iter(points.T)
        for column, parameter in zip(values.T, self.loss.parameters, strict=True):
            is_fixed = parameter.name in self.fixed
            column[:] = self.fixed[parameter.name] if is_fixed else parameter.at(next(axes))
        return values

    def points_of(self, values: Floats) -> Floats:
        """The inverse of `values_at`."""
        return np.column_stack([each.share_of(self.loss.column(values, each)) for each in self.free])

    def params_at(self, point: Floats) -> dict[str, float]:
        names = [each.name for each in self.loss.parameters]
        return dict(zip(names, self.values_at(point[None])[0].tolist(), strict=True))

    def point_of(self, params: Mapping[str, float]) -> Floats:
        """Parameters that are not given are at their defaults."""
        return np.array([each.share_of(np.array(params.get(each.name, each.default))) for each in self.free])

    def start_at(self, params: Mapping[str, float]) -> Floats:
        """As `point_of`, but a default on a bound moves inwards. At a spread of 0, the loss has no slope."""
        point, given = self.point_of(params), np.array([each.name in params for each in self.free], bool)
        return np.where(given | (point != point.round()), point, point.clip(0.15, 0.85))

    # The loss. Every point meets the same random numbers, so that differences between them are less noisy.

    def terms_at(self, points: Floats, simulations: int = 1, seed: int = 0) -> Floats:
        values = self.values_at(points)
        return self.loss.terms(self.loss.predict(values, simulations, seed), values)

    def terms_in_batches(self, points: Floats, simulations: int = 1, seed: int = 0) -> Iterator[Floats]:
        size = WIDTH * max(1, _TERMS_AT_ONCE // (WIDTH * self.loss.rows.height))
        for first in range(0, len(points), size):
            yield self.terms_at(points[first : first + size], simulations, seed)

    def losses(self, points: Floats, simulations: int = 1, seed: int = 0) -> Floats:
        """The loss at each point."""
        return self.weighted_losses(points, self.weights[None], simulations, seed)[:, 0]

    def weighted_losses(self, points: Floats, weights: Floats, simulations: int = 1, seed: int = 0) -> Floats:
        """A row for each point, and a column for each row of `weights`, such as each resample's."""
        totals = [terms @ weights.T for terms in self.terms_in_batches(points, simulations, seed)]
        return self.loss.from_total(np.concatenate(totals), weights.sum(axis=1))

    def derivatives(self, points: Floats, weights: Floats | None = None) -> Derivatives:
        """By forward differences, all taken in one call of the model. Each point may have its own weights.

        The curvature is Gauss-Newton's for squared errors. Otherwise it is the outer product of the terms'
        gradients (BHHH: Berndt, Hall, Hall & Hausman 1974).
        """
        weights = np.tile(self.weights, (len(points), 1)) if weights is None else weights
        size = max(1, 4 * _TERMS_AT_ONCE // (self.loss.rows.height * (self.dimensions + 1)))
        batches = [
            self._derivatives(points[first : first + size], weights[first : first + size])
            for first in range(0, len(points), size)
        ]
        return Derivatives(*map(np.concatenate, zip(*batches, strict=True)))

    def terms_around(self, points: Floats) -> tuple[Floats, Floats]:
        """The terms at each point's `forward_differences`, and the steps.

        The last single point's are kept, since the next step often begins where the last one ended.
        """
        probes, steps = forward_differences(points)
        if (terms := self._last_terms.get(points.tobytes())) is None:
            self.forget_terms()
            terms = self.terms_at(probes.reshape(-1, self.dimensions)).reshape(*probes.shape[:2], -1)
            if len(points) == 1:
                self._last_terms[points.tobytes()] = terms
        return terms, steps

    def forget_terms(self) -> None:
        self._last_terms.clear()

    def _derivatives(self, points: Floats, weights: Floats) -> Derivatives:
        terms, steps = self.terms_around(points)
        totals, rows = (terms[:, 0] * weights).sum(axis=1), np.maximum(weights.sum(axis=1), 1)
        if self.loss.squared:
            errors = np.sqrt(terms)
            slopes = (errors[:, 1:] - errors[:, :1]) / steps[..., None]
            precision = rows / np.maximum(totals, 1e-12 * rows)
            weights = weights * precision[:, None]
            gradients = slopes @ (weights * errors[:, 0])[..., None]
        else:
            slopes = terms[:, 1:] - terms[:, :1]
            slopes /= steps[..., None]
            gradients = slopes @ weights[..., None]
        slopes *= np.sqrt(weights)[:, None]
        return Derivatives(self.loss.from_total(totals, rows), gradients[..., 0], slopes @ slopes.mT)


def forward_differences(points: Floats) -> tuple[Floats, Floats]:
    """Each point followed by a neighbour along every axis, and the steps to those, which lead inwards."""
    steps = np.where(points > 0.5, -_DIFFERENCE_STEP, _DIFFERENCE_STEP)
    neighbours = points[:, None] + steps[..., None] * np.eye(points.shape[1])
    return np.concatenate([points[:, None], neighbours], axis=1), steps
