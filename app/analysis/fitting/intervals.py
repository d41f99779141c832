"""A fit's 95% intervals. A simulated learner's are found several times over, and given only if they agree."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...models.learner import Floats, Parameter
from . import simulations
from .bootstrap import Resamples, bootstrap
from .emulator import emulate_widely
from .estimate import Estimate, holding_spreads
from .likelihood_ratio import with_plausible_points
from .loss import FixedPredictions, Integers
from .objective import Objective, OnProgress, Visited, part_of
from .profiles import profile
from .results import Fit, FitOptions, Profile

_REPEATS = 3
_PLAUSIBLE = 8
# Of an interval's width, and of the parameter's whole scale.
_MOST_RELATIVE_DISAGREEMENT, _NEGLIGIBLE_DISAGREEMENT = 0.25, 0.01


def with_intervals(
    fit: Fit,
    objective: Objective,
    found: Estimate,
    units: Integers,
    options: FitOptions,
    on_progress: OnProgress,
) -> tuple[Fit, Resamples | None]:
    """The fit with the intervals that `options` ask for, and its resamples."""
    repeats, axes = _REPEATS if objective.loss.simulated else 1, range(objective.dimensions)
    jobs = repeats * ((1 if options.bootstrap else 0) + (len(axes) if options.profile else 0))
    watchers = (part_of(on_progress, done, jobs) for done in range(jobs))
    resamples, curves = [], []
    for seed in range(options.seed, options.seed + repeats):
        smooth, visited = _smooth(objective, found, options.people, seed)
        given = smooth, found.point, with_plausible_points(smooth, visited, seed) if axes else visited, units
        if options.bootstrap:
            resamples.append(
                bootstrap(*given, resamples=options.bootstrap, seed=seed, on_progress=next(watchers))
            )
        if options.profile:
            curves.append([profile(*given, axis=axis, on_progress=next(watchers)) for axis in axes])
    withheld = []

    def interval(method: str, parameter: Parameter, repeated: list[Floats]) -> tuple[float, float] | None:
        if (ends := agreed(repeated)) is None:
            withheld.append(f"the {method} interval of {parameter.name}")
            return None
        low, high = parameter.at(ends).tolist()
        return min(low, fit.params[parameter.name]), max(high, fit.params[parameter.name])

    if resamples:
        intervals = {
            each.name: interval("bootstrap", each, [repeat.ends[axis] for repeat in resamples])
            for axis, each in enumerate(objective.free)
        }
        fit = replace(fit, intervals={name: ends for name, ends in intervals.items() if ends})
    if curves:
        profiles = {}
        for parameter, repeated in zip(objective.free, zip(*curves, strict=True), strict=True):
            grid = repeated[0].grid
            mean = np.mean([np.interp(grid, curve.grid, curve.losses) for curve in repeated], axis=0)
            ends = interval("profile", parameter, [curve.ends for curve in repeated])
            profiles[parameter.name] = Profile(parameter.at(grid).tolist(), (-mean).tolist(), ends)
        fit = replace(fit, profiles=profiles)
    return replace(fit, withheld=withheld or None), next(iter(resamples), None)


def _smooth(objective: Objective, found: Estimate, count: int | None, seed: int) -> tuple[Objective, Visited]:
    """Refitting needs a smooth loss, so a simulated learner's emulator stands in for it."""
    loss, own = objective.loss, ~objective.spread_axes
    if not loss.simulated:
        return objective, found.visited
    count = count or simulations.for_intervals(loss)
    if not own.any():
        predictions = loss.predict(objective.values_at(found.point[None]), count, seed)[0]
        return objective.on(FixedPredictions(loss, predictions)), found.visited
    random, best = np.random.default_rng([seed, 2]), found.point[own]
    offsets = random.normal(size=(256, len(best))) * np.geomspace(0.005, 0.7, 256)[:, None]
    candidates = (best + offsets).clip(0, 1)

    def plausible(rough: Objective) -> Floats:
        """The farther ones are preferred, since intervals end there."""
        points = Visited(candidates, rough.losses(candidates)).within(_PLAUSIBLE)
        distances = np.linalg.norm(points - best, axis=1) + 1e-3
        return random.choice(points, len(candidates), p=distances / distances.sum())

    searched = random.permutation(found.visited.within(_PLAUSIBLE))[: 4 * len(best), own]
    of_learner = holding_spreads(objective, found.point)
    emulator = emulate_widely(of_learner, plausible, count, random, known=np.vstack([best, searched]))
    points = np.tile(found.point, (len(candidates), 1))
    points[:, own] = candidates
    smooth = objective.on(emulator)
    return smooth, Visited(points, smooth.losses(points))


def agreed(repeats: Sequence[Floats]) -> Floats | None:
    """The median ends of an interval that was found with several seeds, unless the seeds disagree."""
    ends: Floats = np.median(repeats, axis=0)
    allowed = max(_MOST_RELATIVE_DISAGREEMENT * (ends[1] - ends[0]), _NEGLIGIBLE_DISAGREEMENT)
    return ends if np.ptp(repeats, axis=0).max() <= allowed else None
