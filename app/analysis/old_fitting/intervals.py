"""A fit's 95% intervals. A simulated learner's are found several times over, and given only if they agree."""

from dataclasses import replace

import numpy as np

from ...models.learner import Floats, Parameter
from .emulator import emulated
from .estimate import Estimate, crowd
from .fit_result import Fit, FitOptions
from .objective import Integers, Objective
from .search import Step, stage
from .uncertainty import Profile, Resamples, agreed, bootstrap, profile, with_plausible_points

_REPEATS = 3


def with_intervals(
    fit: Fit, objective: Objective, found: Estimate, units: Integers, options: FitOptions, step: Step
) -> tuple[Fit, Resamples | None]:
    """The fit with the intervals that `options` ask for, and its resamples."""
    parameters, repeats = objective.parameters, _REPEATS if objective.simulated else 1
    stages = repeats * (bool(options.bootstrap) + options.profile * len(parameters))
    steps = (stage(step, done, stages) for done in range(stages))
    resamples, profiles = [], []
    for seed in range(options.seed, options.seed + repeats):
        exact, start = _exact(objective, found, options.people, seed)
        start = with_plausible_points(exact, start, seed)
        if options.bootstrap:
            resamples.append(bootstrap(exact, start, units, options.bootstrap, seed, next(steps)))
        if options.profile:
            profiles.append(
                [profile(exact, start, axis, units, next(steps)) for axis in range(len(parameters))]
            )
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
            for axis, each in enumerate(parameters)
        }
        fit = replace(fit, intervals={name: ends for name, ends in intervals.items() if ends})
    if profiles:
        curves = {}
        for parameter, repeated in zip(parameters, zip(*profiles, strict=True), strict=True):
            grids, losses, ends = zip(*repeated, strict=True)
            mean = np.mean([np.interp(grids[0], *curve) for curve in zip(grids, losses, strict=True)], axis=0)
            values, log_likelihoods = parameter.at(grids[0]).tolist(), (-mean).tolist()
            curves[parameter.name] = Profile(values, log_likelihoods, interval("profile", parameter, [*ends]))
        fit = replace(fit, profiles=curves)
    return replace(fit, withheld=withheld or None), next(iter(resamples), None)


def _exact(
    objective: Objective, found: Estimate, people: int | None, seed: int
) -> tuple[Objective, Estimate]:
    """Refitting needs a smooth loss, so a simulated learner's emulator stands in for it."""
    if not objective.simulated:
        return objective, found
    people = people or crowd(objective, 2_400_000, 256, 32_768)
    if not objective.model_dimensions:
        predictions = objective.predict(objective.values_at(found.point[None]), people, seed)[0]
        return objective.holding_predictions(predictions), found
    smooth, visited = emulated(
        objective, found.point, found.visited, people, np.random.default_rng([seed, 2])
    )
    return smooth, replace(found, visited=visited)
