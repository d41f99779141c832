"""How many simulations, or particles, each step of a simulated learner's fit can afford."""

import numpy as np

from .loss import Loss


def affordable(loss: Loss, work: float, least: int, most: int) -> int:
    """`work` is counted in trials, as `Loss.cost` is."""
    if not loss.squared:  # Few responses feel little of the simulation's noise.
        most = max(least, most * min(loss.rows.height, 2000) // 2000)
    if loss.cost > 100 * loss.rows.height:  # A slow rule, or very long training.
        least //= 8
    elif loss.filtered and loss.cost > 100_000:  # The noise averages out over so many participants.
        least //= 2
    return int(np.clip(work / loss.cost, least, most))


def for_coarse_search(loss: Loss) -> int:
    return affordable(loss, 75_000, 64, 512)


def for_refining(loss: Loss, dimensions: int) -> int:
    return affordable(loss, 900_000 / dimensions, 128, 4096)


def for_one_prediction(loss: Loss) -> int:
    return affordable(loss, 2_400_000, 256, 16_384)


def for_intervals(loss: Loss) -> int:
    return affordable(loss, 2_400_000, 256, 32_768)


def most_for_a_score(loss: Loss) -> int:
    if loss.filtered:
        return affordable(loss, 80_000_000, 512, 32_768)
    return affordable(loss, 300_000_000, 8192, 4_000_000)
