"""What every way of responding must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from .names import Names

Response = Hashable
"""What a person did. Only its format looks inside."""

Probability = Any
"""A float, or a NumPy array of them for many responses and parameter values at once."""

R = TypeVar("R", bound=Response)


class Offer(NamedTuple):
    """What a response is judged against."""

    options: tuple[int, ...]
    """In the order shown."""
    target: tuple[int, ...]
    """The right objects or words, offered or not."""
    names: Names

    @property
    def right_options(self) -> tuple[int, ...]:
        return tuple(option for option in self.options if option in self.target)


class Scored(NamedTuple):
    """What the probability of one response depends on. Responses that differ only in which options they
    name are computed together."""

    options: tuple[int, ...]
    """Those whose choice probabilities are needed."""
    detail: Hashable = None
    """Anything else that `ResponseFormat.probability` must know."""


class ResponseFormat(ABC, Generic[R]):
    """One way to respond, whose responses are of type `R`.

    A learner knows no formats. It gives each option a *choice probability*, that of being picked if only one
    could be, and the format turns those into the probability of a whole response.
    """

    name: ClassVar[str]
    """What `respond` calls it in a study file, and the name of its module in the player."""
    strings: ClassVar[Mapping[str, str]] = {}
    """The texts that the player shows for it, by the keys under which a study may reword them."""
    usual_seconds: ClassVar[float]
    """How long people take, for a study's estimated length."""
    shows_options: ClassVar[bool] = True
    """Whether a response is made among the options, so that a right answer must be one of them."""

    # Between the player and the server. The player knows options only by their positions, from 1.

    @abstractmethod
    def from_player(self, sent: Any, options: Sequence[int]) -> R:
        """The response that the player reports as this JSON value. Raises ValueError for a bad one."""

    @abstractmethod
    def as_player_sends(self, response: R, options: Sequence[int]) -> Any:
        """The inverse of `from_player`, for simulated participants."""

    # In tables.

    @abstractmethod
    def write(self, response: R, offer: Offer) -> str:
        """The `response` cell of `trials.csv`."""

    @abstractmethod
    def read(self, cell: str, offer: Offer) -> R:
        """The inverse of `write`. Raises ValueError for a bad cell, with a phrase that says why."""

    # Scoring.

    @abstractmethod
    def chosen(self, response: R, options: Sequence[int]) -> tuple[int, ...]:
        """The options to which the person committed, if any. Later trials and learners follow these."""

    @abstractmethod
    def is_correct(self, response: R, offer: Offer) -> bool: ...

    @abstractmethod
    def chance(self, offer: Offer) -> float:
        """The probability that a guess is correct."""

    # For learners.

    @abstractmethod
    def scored(self, response: R, options: Sequence[int]) -> Scored | None:
        """None for a response that has no likelihood, such as "don't know"."""

    @abstractmethod
    def probability(self, choice_probabilities: Sequence[Probability], detail: Any) -> Probability:
        """Of a response, from the choice probability of each option that `scored` lists, and its detail."""

    @abstractmethod
    def draw(self, choice_probabilities: Sequence[float], offer: Offer, random: Random) -> R:
        """A learner's response, given the choice probability of every option."""


def options_at(positions: Any, options: Sequence[int]) -> tuple[int, ...]:
    """The options at a list of different positions that the player sent."""
    if not isinstance(positions, list) or not all(type(each) is int for each in positions):
        raise ValueError("give whole numbers as positions")
    if not all(1 <= position <= len(options) for position in positions):
        raise ValueError(f"this trial offers {len(options)} options")
    if len(set(positions)) < len(positions):
        raise ValueError("a position comes twice")
    return tuple(options[position - 1] for position in positions)


def positions_of(picked: Sequence[int], options: Sequence[int]) -> list[int]:
    return [options.index(option) + 1 for option in picked]


def options_named(cell: str, offer: Offer) -> tuple[int, ...]:
    """The different options that a table's cell lists."""
    picked = offer.names.read(cell)
    for option in picked:
        if option not in offer.options:
            offered = offer.names.write(offer.options)
            raise ValueError(f"{offer.names.of(option)} was not offered; the choices were {offered}")
    if len(set(picked)) < len(picked):
        raise ValueError(f"'{cell}' names an option twice")
    return picked
