"""Split 100 points among the options."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from ..response_format import Offer, Probability, ResponseFormat, Scored

Bets = tuple[int, ...]
"""The points on each option, in the order shown."""

POINTS = 100
# A bet that should be 67 then has a standard deviation of 23, as in Frank & Goodman (2014).
CONCENTRATION = 3.3
_LEAST_WEIGHT = 1e-12


class Bet(ResponseFormat[Bets]):
    """The player sends the points in the order shown. It is correct if the highest bet is on a right option.

    This is a word-learning question. The block of kind `betting` is another task, in `tasks/betting/`.

    A learner's bets scatter around its choice probabilities (Dirichlet-multinomial).
    """

    name = "bet"
    usual_seconds = 15
    in_methods = ("split a bet", "among")
    strings = {  # noqa: RUF012
        "bet_objects": "Bet 100 points on which object goes with the word",
        "bet_words": "Bet 100 points on which word goes with the object",
        "bet_hint": "Type the points, or choose an option to add 10.",
        "bet_points": "Points on option {number}",
        "bet_left": "Points left: {points}",
        "bet_over": "Points too many: {points}",
    }

    def from_player(self, sent: Any, options: Sequence[int]) -> Bets:
        if not isinstance(sent, list) or not all(type(points) is int for points in sent):
            raise ValueError("give whole numbers as bets")
        return _checked(tuple(sent), options)

    def as_player_sends(self, response: Bets, options: Sequence[int]) -> list[int]:
        return list(response)

    def write(self, response: Bets, offer: Offer) -> str:
        return " ".join(map(str, response))

    def read(self, cell: str, offer: Offer) -> Bets:
        if not all(points.isdecimal() and len(points) <= 3 for points in cell.split()):
            raise ValueError(f"'{cell}' is not a list of whole bets")
        return _checked(tuple(map(int, cell.split())), offer.options)

    def chosen(self, response: Bets, options: Sequence[int]) -> tuple[int, ...]:
        highest = max(response)
        return tuple(option for option, points in zip(options, response, strict=True) if points == highest)

    def is_correct(self, response: Bets, offer: Offer) -> bool:
        return set(self.chosen(response, offer.options)) <= set(offer.target)

    def chance(self, offer: Offer) -> float:
        return len(offer.right_options) / len(offer.options)

    def is_right_as_a_pick(self, offer: Offer) -> bool:
        return True

    def scored(self, response: Bets, options: Sequence[int]) -> Scored:
        return Scored(tuple(options), detail=response)

    def probability(self, choice_probabilities: Sequence[Probability], bets: Bets) -> Probability:
        # The points are placed one at a time, as in `draw`, in any of the orders that give these bets.
        probability, placed = 1.0, 0
        for choice_probability, points in zip(choice_probabilities, bets, strict=True):
            weight = CONCENTRATION * choice_probability + _LEAST_WEIGHT
            for already in range(points):
                next_point = (weight + already) / (CONCENTRATION + placed)
                probability = probability * next_point * (placed + 1) / (already + 1)
                placed += 1
        return probability

    def draw(self, choice_probabilities: Sequence[float], offer: Offer, random: Random) -> Bets:
        weights = [CONCENTRATION * each for each in choice_probabilities]
        bets: Counter[int] = Counter()
        for _ in range(POINTS):
            [place] = random.choices(range(len(weights)), weights)
            weights[place] += 1
            bets[place] += 1
        return tuple(bets[place] for place in range(len(weights)))


def _checked(bets: Bets, options: Sequence[int]) -> Bets:
    if len(bets) != len(options) or min(bets) < 0 or sum(bets) != POINTS:
        raise ValueError(f"give {len(options)} bets that add up to {POINTS}")
    return bets


FORMAT = Bet()
