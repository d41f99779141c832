"""What a learner is: named parameters and a rule."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol, get_args

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..wording import suggestion
from .schedule import Schedule

Floats = NDArray[np.floating[Any]]
Scale = Literal["linear", "log", "near-low", "near-high"]
FITTED_SPREADS = ("ability_sd", "block_sd")


@dataclass(frozen=True)
class Parameter:
    """`scale` spreads the search: evenly, by ratios (`log`), or densely `near-low` or `near-high`."""

    name: str
    low: float
    high: float
    default: float
    meaning: str = ""
    scale: Scale = "linear"

    def __post_init__(self) -> None:
        if not (-np.inf < self.low <= self.default <= self.high < np.inf and self.low < self.high):
            raise InputError(f"Parameter '{self.name}' needs finite bounds with low <= default <= high.")
        if self.scale not in get_args(Scale):
            raise InputError(f"There is no scale '{self.scale}'. {suggestion(self.scale, get_args(Scale))}")
        if self.scale == "log" and self.low <= 0:
            raise InputError(f"Parameter '{self.name}' is on a log scale, so its low bound must be above 0.")

    def at(self, share: Floats) -> Floats:
        """The values that lie these shares of the way from the low bound to the high one."""
        if self.scale == "log":
            values = self.low ** (1 - share) * self.high**share
        else:
            left = {"linear": 1 - share, "near-low": 1 - share**2, "near-high": (1 - share) ** 3}[self.scale]
            values = self.low * left + self.high * (1 - left)
        return np.clip(values, self.low, self.high)

    def share_of(self, values: Floats) -> Floats:
        """The inverse of `at`."""
        if self.scale == "log":
            return np.asarray(np.log(values / self.low) / np.log(self.high / self.low))
        way = np.clip((values - self.low) / (self.high - self.low), 0, 1)
        return np.asarray(
            {"linear": way, "near-low": np.sqrt(way), "near-high": 1 - np.cbrt(1 - way)}[self.scale]
        )


class Rule(Protocol):
    @property
    def simulated(self) -> bool:
        """Whether it draws random numbers, so that a prediction is a mean over simulated people."""

    @property
    def cost(self) -> int:
        """A trial's rough time, against a compiled rule's. Budgets of work allow for it."""

    def probabilities(self, schedule: Schedule, values: Floats, people: int, seed: int) -> Floats:
        """A row for each row of parameter values, and a column for each scored object.

        Every row meets the same random numbers, so that differences between rows are not noise.
        """


@dataclass(frozen=True)
class Learner:
    name: str
    parameters: tuple[Parameter, ...]
    rule: Rule
    summary: str = ""
    source: str = ""

    def __post_init__(self) -> None:
        if len({parameter.name for parameter in self.parameters}) < len(self.parameters):
            raise InputError(f"{self.name} has two parameters with the same name.")

    def values(self, params: Mapping[str, float]) -> Floats:
        """The parameters in order, checked, with defaults for those not given.

        A fit's `params` may be passed whole. How much its people differ changes no mean, and is passed over.
        """
        known = {parameter.name: parameter for parameter in self.parameters}
        for name, value in params.items():
            if name in FITTED_SPREADS and name not in known:
                continue
            if name not in known:
                raise InputError(f"{self.name} has no parameter '{name}'. {suggestion(name, known)}")
            if not known[name].low <= value <= known[name].high:
                raise InputError(
                    f"{self.name} needs {name} between {known[name].low:g} and {known[name].high:g}, "
                    f"not {value:g}."
                )
        return np.array([params.get(name, known[name].default) for name in known], np.float64)
