"""What every way of responding must say about itself.

A response takes three forms, and its format converts between them:

    the player's JSON  --from_player-->  the response  --write-->  a cell of trials.csv
                       <-as_player_sends               <--read--

Its likelihood takes two steps. `scored` runs once, and says which options' choice probabilities are needed.
`probability` then runs for every set of parameter values that a fit tries. `draw` must sample from that same
distribution, or simulated data will not recover their parameters.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from .names import Names

Response = Hashable
"""What a person did. Only its format looks inside."""

Probability = Any
"""A float, or a NumPy array of them for many responses and parameter values at once. So use arithmetic on
it, and never `if`, `max` or `math`."""

R = TypeVar("R", bound=Response)


class Offer(NamedTuple):
    """A question's options and right answers, against which a response is read and judged."""

    options: tuple[int, ...]
    """In the order shown."""
    target: tuple[int, ...]
    """The right objects or words, offered or not."""
    names: Names
    """What the options are called in tables."""

    @property
    def right_options(self) -> tuple[int, ...]:
        return tuple(option for option in self.options if option in self.target)


class Scored(NamedTuple):
    """What the likelihood of one response depends on. It has nothing to do with being right.

    Responses with the same `detail` and number of `options` are computed together, as arrays.
    """

    options: tuple[int, ...]
    """Those whose choice probabilities are needed."""
    detail: Hashable = None
    """Anything else that `ResponseFormat.probability` must know."""


class ResponseFormat(ABC, Generic[R]):
    """One way to respond, whose responses are of type `R`.

    A learner knows no formats. It gives each option a *choice probability*, that of being picked if only one
    could be, and the format turns those into the probability of a whole response. They add up to 1 over the
    options, so a lone option always has 1, whatever was learnt.
    """

    name: ClassVar[str]
    """What `respond` calls it in a study file, and the name of its module in the player."""
    strings: ClassVar[Mapping[str, str]] = {}
    """The texts that the player shows for it, by the keys under which a study may reword them."""
    usual_seconds: ClassVar[float]
    """How long people take, for a study's estimated length."""
    in_methods: ClassVar[tuple[str, str]]
    """For a report's Methods: what participants did, and the word that leads on to the options, if any."""
    judges_each_option: ClassVar[bool] = False
    """Whether each option gets a verdict of its own. Then one option is enough, and none need be right."""
    shows_options: ClassVar[bool] = True
    """Whether a response is made among the options, so that a right answer must be one of them."""
    dont_know_cell: ClassVar[str | None] = None
    """The cell that `write` gives when the person declines to guess, if they can."""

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

    # What it means.

    @abstractmethod
    def chosen(self, response: R, options: Sequence[int]) -> tuple[int, ...]:
        """The options to which the person committed, if any. Later trials and learners follow these."""

    @abstractmethod
    def is_correct(self, response: R, offer: Offer) -> bool:
        """Asked only if the question has a right answer. The player's `isCorrect` must agree."""

    @abstractmethod
    def chance(self, offer: Offer) -> float:
        """The probability that a guess is correct."""

    # For learners.

    def is_right_as_a_pick(self, offer: Offer) -> bool:
        """Whether the right options' summed choice probability may stand for that of a correct response.

        Only such responses count under the accuracy likelihood.
        """
        return False

    @abstractmethod
    def scored(self, response: R, options: Sequence[int]) -> Scored | None:
        """What `probability` will need. None for a response with no likelihood, such as "don't know"."""

    @abstractmethod
    def probability(self, choice_probabilities: Sequence[Probability], detail: Any) -> Probability:
        """The likelihood of a response. Over all the responses that have one, it adds up to 1.

        Args:
            choice_probabilities: of each of the `options` that `scored` gave, in that order. They already
                allow for the person's lapses and choice exponent.
            detail: as `scored` gave it.
        """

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
