"""Finding the deepest of an exact loss's valleys."""

import numpy as np

from .descent import descend
from .objective import Objective
from .search import ISLAND_SIZE, Step, Visited, evolve, scatter, stage

_MOST_TO_EVOLVE = 4
_ROWS_IN_A_SAMPLE = 1400


def suits_descent(objective: Objective) -> bool:
    """Whether it has too many parameters to evolve quickly, and so has to be smooth."""
    return not objective.simulated and objective.model_dimensions > _MOST_TO_EVOLVE


def explore(objective: Objective, random: np.random.Generator, step: Step) -> Visited:
    if not suits_descent(objective):
        return _evolve_and_descend(objective, random, step)
    if (some := objective.narrowed(_ROWS_IN_A_SAMPLE)) is objective:
        return _descend_and_hop(objective, random, step)
    # Whatever a sample of the people finds plausible is ranked on all, and the best few descend again.
    plausible = _descend_and_hop(some, random, stage(step, 0, 2)).within(12)
    points = random.permutation(plausible)[:96].clip(0.05, 0.95)
    ranked = Visited(points, objective.losses(1, 0)(points))
    starts = ranked.lowest_apart(4 if objective.trials < 20_000 else 3, 0.4)
    return Visited.of([ranked, descend(objective, starts, stage(step, 1, 2), race=True)[0]])


def _evolve_and_descend(objective: Objective, random: np.random.Generator, step: Step) -> Visited:
    """Islands find valleys and descents finish, unless they disagree: jagged ground needs more evolving."""
    dimensions, losses = len(objective.parameters), objective.losses(1, 0)
    # Many different orders average the jagged surface of each one smooth, and then few islands will do.
    affordable = 200_000 // (objective.trials * dimensions**2)
    start = scatter(random, int(np.clip(affordable, 3, 24)), ISLAND_SIZE, dimensions)
    evolved, champions = evolve(losses, start, random, 50 * dimensions, 1, stage(step, 0, 3))
    descended, ends = descend(objective, champions.points, stage(step, 1, 3), race=True)
    visited = Visited.of([evolved, descended])
    if 2 <= len(ends.within(0.01)) == len(ends.within(1)):
        return visited
    # Some islands comb the best ground so far. With few orders, whose jags are sharpest, more start afresh.
    combing = random.choice(visited.within(1.5), (int(np.clip(affordable // 3, 2, 8)), 24))
    start = np.vstack([combing, scatter(random, min(affordable // 12, 32), 24, dimensions)])
    start[0, 0] = visited.best
    return Visited.of([visited, evolve(losses, start, random, 50 * dimensions, 0.002, stage(step, 2, 3))[0]])


def _descend_and_hop(objective: Objective, random: np.random.Generator, step: Step) -> Visited:
    """Descents from the best of many scattered points, then from the winner with most of it drawn afresh.

    None starts at the learner's defaults, which may have been fitted to a held-out fold.
    """
    dimensions, losses = len(objective.parameters), objective.losses(1, 0)
    starts = int(np.clip(30_000 / objective.trials, 6, 32))
    restarts, rounds = max(3, starts // 3), 3
    points = scatter(random, 1, 32 * starts, dimensions)[0]
    scattered = Visited(points, losses(points))
    descended, _ = descend(objective, scattered.lowest(starts), stage(step, 0, rounds), race=True)
    visited = Visited.of([scattered, descended])
    for done in range(1, rounds):
        points = scatter(random, 1, 8 * restarts, dimensions)[0]
        points = np.where(random.random(points.shape) < 0.6, points, visited.best.clip(0.1, 0.9))
        hops = Visited(points, losses(points))
        rivals = np.vstack([visited.best, hops.lowest(restarts)])
        descended, _ = descend(objective, rivals, stage(step, done, rounds), race=True)
        visited = Visited.of([visited, hops, descended])
    return visited
