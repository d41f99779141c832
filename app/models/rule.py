"""What the package needs of a rule, whether it is compiled or plain."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..episodes import Episode
from .schedule import Arrays, Indices

Floats = NDArray[np.floating[Any]]

# Gauss-Hermite quadrature, for a mean over people whose choice exponents differ.
NORMAL_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(5)
NORMAL_WEIGHTS = _WEIGHTS / _WEIGHTS.sum()


class Workload(NamedTuple):
    """Batches of learners to take through episodes. A batch has `rule.width` lanes, which run at once."""

    values: Floats
    """By batch, parameter and lane."""
    lapse: Floats
    """By batch and lane, as is `exponent_sd`."""
    exponent_sd: Floats
    episodes: Indices
    """Which rows of `Arrays.episodes` each batch meets."""
    seeds: NDArray[np.uint64]
    """By batch and place in `episodes`."""
    sums: Floats
    """By batch, column and lane: where choice probabilities are added up, without the lapse."""
    drew: NDArray[np.bool_]
    """By place in `episodes`: set if the rule drew a random number there."""
    first_column: int = 0
    """The column with which `sums` starts."""
    repeats: int = 1
    """How many times each batch meets each episode, afresh."""
    first_event: int = 0
    end_event: int = 2**31 - 1

    @staticmethod
    def of_simulations(
        rule: "Rule",
        *,
        values: Floats,
        lapses: Floats,
        episodes: Indices,
        seeds: NDArray[np.uint64],
        columns: range,
    ) -> "Workload":
        """A batch for each row of `values`, whose lanes differ only in their random numbers."""
        return Workload(
            values=values[:, :, None].astype(float).repeat(rule.width, axis=2),
            lapse=lapses[:, None].repeat(rule.width, axis=1),
            exponent_sd=np.zeros((len(values), rule.width)),
            episodes=episodes,
            seeds=np.ascontiguousarray(seeds),
            sums=np.zeros((len(values), len(columns), rule.width)),
            drew=np.zeros(len(episodes), bool),
            first_column=columns.start,
        )


@dataclass
class Saved:
    """The memories of a workload's batches, kept so that a later one can go on with the same episode."""

    state: Any = None


class Rule(Protocol):
    @property
    def simulated(self) -> bool:
        """Whether it draws random numbers, so that a prediction is a mean over simulations."""

    @property
    def observe(self) -> Callable[..., None] | None:
        """The step that takes in the person's choice and feedback, if it has one."""

    @property
    def follows_responses(self) -> bool:
        """Whether what the person did earlier can change its choice probabilities."""

    @property
    def exact(self) -> "ExactFilter | None": ...

    @property
    def cost(self) -> int:
        """A trial's rough time, against a compiled rule's. Budgets of work allow for it."""

    @property
    def width(self) -> int:
        """The lanes in a batch."""

    def run(self, arrays: Arrays, work: Workload, saved: Saved | None = None) -> None:
        """Add to `work.sums`. Starts from what is `saved`, if anything is, and leaves its memories there."""


class ExactFilter(NamedTuple):
    """The forward algorithm for a simulated rule: a deterministic rule whose memory is the probability of
    each state that the simulated one could be in."""

    rule: Rule
    exact_questions: Callable[[Episode], int]
    """For how many of an episode's first questions it is exact. A particle filter takes the rest."""
