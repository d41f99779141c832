"""Minimising a loss over the unit cube, a whole population of points to each call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...models.learner import Floats

Loss = Callable[[Floats], Floats]
Step = Callable[[float], None]
"""Told the share of the work that is done."""

ISLAND_SIZE = 16
_SLABS = 4


def stage(step: Step, done: int, stages: int) -> Step:
    """Tells `step` about one of several equal stages."""
    return lambda share: step((done + share) / stages)


@dataclass(frozen=True)
class Visited:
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

    def lowest_apart(self, count: int, distance: float, margin: float = np.inf) -> Floats:
        """The best points within `margin` that lie more than `distance` from each other."""
        chosen: list[Floats] = []
        left = self.lowest(len(self.within(margin)))
        while len(left) and len(chosen) < count:
            chosen.append(left[0])
            left = left[np.linalg.norm(left - left[0], axis=1) > distance]
        return np.array(chosen)

    def within(self, margin: float) -> Floats:
        return self.points.compress(self.losses <= self.losses.min() + margin, axis=0)


def scatter(random: np.random.Generator, islands: int, size: int, dimensions: int) -> Floats:
    """A Latin hypercube for each island."""
    ranks = random.random((islands, size, dimensions)).argsort(axis=1)
    return (ranks + random.random(ranks.shape)) / size


def slabs(dimensions: int) -> Floats:
    """Fences for an island in each quarter of each axis, so that a wide valley cannot lure them all."""
    fences = _whole_cube(_SLABS * dimensions, dimensions)
    for island in range(_SLABS * dimensions):
        axis, slab = divmod(island, _SLABS)
        fences[:, island, 0, axis] = slab / _SLABS, (slab + 1) / _SLABS
    return fences


def _whole_cube(islands: int, dimensions: int) -> Floats:
    return np.stack([np.zeros((islands, 1, dimensions)), np.ones((islands, 1, dimensions))])


def evolve(
    loss: Loss,
    population: Floats,
    random: np.random.Generator,
    generations: int,
    tolerance: float,
    step: Step,
    fences: Floats | None = None,
) -> tuple[Visited, Visited]:
    """Differential evolution on islands that never mix, so that each may find a different optimum.

    An axis on which an island's points agree stays fixed. Gives all the points tried, and each
    island's best. An island stops once its better half agree to within `tolerance`, or
    to within a sliver of the distance by which it trails the best. `fences` are each island's low and
    high corner.
    """
    islands, size, dimensions = population.shape
    fences = _whole_cube(islands, dimensions) if fences is None else fences
    points = [population.reshape(islands * size, dimensions).copy()]
    losses = [loss(points[0])]
    scores = losses[0].reshape(islands, size).copy()
    for generation in range(generations):
        ranked = np.sort(scores, axis=1)
        spread, behind = ranked[:, size // 2] - ranked[:, 0], ranked[:, 0] - scores.min()
        active = np.flatnonzero(spread > np.maximum(tolerance, behind * tolerance**0.5 / 30))
        if not len(active):
            break
        step(max(generation / generations, 1 - len(active) / islands))
        parents = population[active]
        children = _offspring(parents, scores[active], fences[:, active], random)
        points.append(children.reshape(-1, dimensions))
        losses.append(loss(points[-1]))
        results = losses[-1].reshape(len(active), size)
        better = results <= scores[active]
        population[active] = np.where(better[..., None], children, parents)
        scores[active] = np.minimum(results, scores[active])
    champions = Visited(population[np.arange(islands), scores.argmin(axis=1)], scores.min(axis=1))
    return Visited(np.concatenate(points), np.concatenate(losses)), champions


def _offspring(parents: Floats, scores: Floats, fences: Floats, random: np.random.Generator) -> Floats:
    """Current-to-pbest (Zhang & Sanderson 2009): towards one of the best, plus a difference of two others."""
    islands, size, _ = parents.shape
    island = np.arange(islands)[:, None]
    leader = scores.argsort(axis=1)[island, random.integers(max(2, size // 4), size=(islands, size))]
    first = random.integers(size, size=(islands, size))
    second = (first + random.integers(1, size, size=(islands, size))) % size
    direction = parents[island, leader] - parents + parents[island, first] - parents[island, second]
    moves = random.uniform(0.4, 1.0, (islands, size, 1)) * direction * (random.random(parents.shape) < 0.9)
    children = parents + moves
    # Going only part of the way to a bound keeps an island from collapsing onto it.
    inside = children.clip(fences[0], fences[1])
    fenced: Floats = np.where(inside == children, children, (parents + inside) / 2)
    return fenced


def refit(
    losses: Loss, start: Floats, random: np.random.Generator, rounds: int, size: int, step: Step
) -> Visited:
    """The best point and least loss of many like problems, for which `losses` gives a column each.

    Every point proposed for one problem is scored for all, so they cost little more than one.
    """
    table = losses(start)
    best, least = start[table.argmin(axis=0)], table.min(axis=0)
    for done in range(rounds if start.shape[1] else 0):
        step(done / rounds)
        own, first, second = best[random.integers(len(best), size=(3, size))]
        direction = first - second + random.normal(0, 0.03, own.shape)
        points = np.clip(own + 10 ** random.uniform(-1.5, 0, (size, 1)) * direction, 0, 1)
        table = losses(points)
        better = table.min(axis=0) < least
        best[better], least[better] = points[table.argmin(axis=0)[better]], table.min(axis=0)[better]
    return Visited(best, least)
