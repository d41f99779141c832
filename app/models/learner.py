"""What a learner is: named parameters and a rule."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np

from ..errors import InputError
from ..wording import suggestion
from .rule import Floats, Rule

__all__ = ["EXPONENT_BLOCK_SD", "EXPONENT_SD", "LAPSE", "Floats", "Learner", "Parameter", "Responding"]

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


LAPSE = Parameter(
    "lapse", 0, 1, 0, "probability of an even guess in place of the learner's choice", "near-low"
)
EXPONENT_SD = Parameter(
    "exponent_sd", 0, 2, 0, "standard deviation of the log choice exponent that a person keeps"
)
EXPONENT_BLOCK_SD = Parameter("exponent_block_sd", 0, 2, 0, "the same, of the part that is new in each block")


class Responding(NamedTuple):
    """What lies between any learner's choice probabilities p and a person's choice among n options.

    They choose with probability (1 - lapse) p^b / sum(p^b) + lapse / n. The log of their choice exponent b is
    normal around 0, with a part that they keep and a part that is new in each block.
    """

    lapse: float = 0.0
    exponent_sd: float = 0.0
    exponent_block_sd: float = 0.0

    @property
    def total_exponent_sd(self) -> float:
        return math.hypot(self.exponent_sd, self.exponent_block_sd)


@dataclass(frozen=True)
class Learner:
    """A theory of word learning.

    >>> from daxlab.models import PlainRule
    >>> def count(strength, words, objects, gain):
    ...     strength[np.ix_(words, objects)] += gain
    >>> Learner("counting", (Parameter("gain", 0, 2, 1),), PlainRule(count)).values({"gain": 0.5})
    array([0.5])
    """

    name: str
    parameters: tuple[Parameter, ...]
    """The rule's own, in the order in which it takes them."""
    rule: Rule
    summary: str = ""
    source: str = ""
    responding: Responding = Responding()  # noqa: RUF009
    """The defaults of the parameters that every learner has."""

    def __post_init__(self) -> None:
        if len({parameter.name for parameter in self.parameters}) < len(self.parameters):
            raise InputError(f"{self.name} has two parameters with the same name.")

    @cached_property
    def response_parameters(self) -> dict[str, Parameter]:
        """The lapse and the exponent's spreads, with this learner's defaults. Its own names come first."""
        own = {parameter.name for parameter in self.parameters}
        return {
            parameter.name: replace(parameter, default=default)
            for parameter, default in zip(
                (LAPSE, EXPONENT_SD, EXPONENT_BLOCK_SD), self.responding, strict=True
            )
            if parameter.name not in own
        }

    def values(self, params: Mapping[str, float]) -> Floats:
        """The rule's parameters in order, with defaults for those not given. All of `params` is checked.

        A fit's `params` may be passed whole. The spreads of ability change no mean, and are passed over.
        """
        known = {parameter.name: parameter for parameter in self.parameters} | self.response_parameters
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
        return np.array([params.get(each.name, each.default) for each in self.parameters], np.float64)

    def responding_with(self, params: Mapping[str, float]) -> Responding:
        """The lapse and the exponent's spreads in `params`, with defaults for those not given."""
        shared = self.response_parameters.items()
        return Responding(**{name: float(params.get(name, each.default)) for name, each in shared})
