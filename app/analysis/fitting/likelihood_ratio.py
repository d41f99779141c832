"""What the bootstrap and the profile share: which points the data leave plausible."""

import numpy as np
from scipy.special import stdtrit

from ...models.learner import Floats
from .loss import Integers
from .objective import Objective, Visited

_CHAINS, _CHAIN_STEPS, _TEMPERATURE = 48, 50, 1.5
_MOST_WORK_FOR_CHAINS = 30_000_000


def critical_t(units: int) -> float:
    """For a two-sided 95% interval."""
    return float(stdtrit(max(units - 1, 1), 0.975))


def likelihood_roots(objective: Objective, points: Floats, best: Floats, units: Integers) -> Floats:
    """The root of each point's likelihood-ratio statistic against the best.

    Under a true model, a rise in loss has twice its size as its variance over units. If units vary more than
    that, as people do in a pooled fit, the statistic is divided by the excess: a design effect.
    """
    loss = objective.loss
    by_unit = np.array(
        [
            np.bincount(units, loss.row_losses(loss.row_terms(terms)))
            for batch in objective.terms_in_batches(np.vstack([best, points]))
            for terms in batch
        ]
    )
    rises = by_unit[1:] - by_unit[0]
    totals, count = rises.sum(axis=1).clip(0), rises.shape[1]
    variances = count * rises.var(axis=1, ddof=1) if count > 1 else np.zeros(len(rises))
    design_effects = np.maximum(variances / np.maximum(2 * totals, 1e-12), 1)
    return np.asarray(np.sqrt(2 * totals / design_effects))


def with_plausible_points(objective: Objective, visited: Visited, seed: int) -> Visited:
    """A search stays near the best optimum. Intervals need the others too, and the ridges between.

    They are sampled by differential-evolution Markov chains (ter Braak 2006), on a tempered likelihood.
    """
    random, tried = np.random.default_rng([seed, 3]), [visited]
    points = np.resize(visited.lowest_apart(_CHAINS, 0.03, margin=15), (_CHAINS, objective.dimensions))
    losses = objective.losses(points)
    # Large data are smooth, and need few steps.
    for _ in range(min(_CHAIN_STEPS, _MOST_WORK_FOR_CHAINS // (_CHAINS * objective.loss.cost))):
        jitter = random.normal(0, 0.03, points.shape)
        direction = random.permutation(points) - random.permutation(points) + jitter
        proposed = np.clip(points + 10 ** random.uniform(-1.3, 0, (_CHAINS, 1)) * direction, 0, 1)
        tried.append(Visited(proposed, objective.losses(proposed)))
        accepted = tried[-1].losses < losses + random.exponential(_TEMPERATURE, _CHAINS)
        points[accepted], losses[accepted] = proposed[accepted], tried[-1].losses[accepted]
    return Visited.of(tried)
