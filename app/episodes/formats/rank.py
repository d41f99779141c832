"""Put the options in order, the best first."""

from collections.abc import Sequence
from math import comb
from random import Random
from typing import Any

from ..response_format import (
    Offer,
    Probability,
    ResponseFormat,
    Scored,
    options_at,
    options_named,
    positions_of,
)

Ranking = tuple[int, ...]

# Options that a learner rules out are ranked at random among themselves.
_LEAST_WEIGHT = 1e-12


class Rank(ResponseFormat[Ranking]):
    """The player sends every position. It is correct if the right options come first, in any order.

    A learner ranks by choosing again and again among the options that are left (Plackett-Luce).
    """

    name = "rank"
    usual_seconds = 8
    in_methods = ("made a ranking", "of")
    strings = {  # noqa: RUF012
        "rank_objects": "Rank the objects by how well they go with the word",
        "rank_words": "Rank the words by how well they go with the object",
        "rank_hint": "Choose the best first. Choose one again to undo it.",
        "rank_place": "Ranked {place}",
    }

    def from_player(self, sent: Any, options: Sequence[int]) -> Ranking:
        return _complete(options_at(sent, options), options)

    def as_player_sends(self, response: Ranking, options: Sequence[int]) -> list[int]:
        return positions_of(response, options)

    def write(self, response: Ranking, offer: Offer) -> str:
        return offer.names.write(response)

    def read(self, cell: str, offer: Offer) -> Ranking:
        return _complete(options_named(cell, offer), offer.options)

    def chosen(self, response: Ranking, options: Sequence[int]) -> tuple[int, ...]:
        return response[:1]

    def is_correct(self, response: Ranking, offer: Offer) -> bool:
        right = set(offer.right_options)
        return bool(right) and set(response[: len(right)]) == right

    def chance(self, offer: Offer) -> float:
        right = len(offer.right_options)
        return 1 / comb(len(offer.options), right) if right else 0

    def is_right_as_a_pick(self, offer: Offer) -> bool:
        return len(offer.right_options) in (1, len(offer.options))

    def scored(self, response: Ranking, options: Sequence[int]) -> Scored:
        return Scored(response)

    def probability(self, choice_probabilities: Sequence[Probability], detail: None) -> Probability:
        probability, remaining = 1.0, 0.0
        for choice_probability in reversed(choice_probabilities):
            weight = choice_probability + _LEAST_WEIGHT
            remaining = remaining + weight
            probability = probability * weight / remaining
        return probability

    def draw(self, choice_probabilities: Sequence[float], offer: Offer, random: Random) -> Ranking:
        # Ordering by exponential waiting times is the same as choosing in turn.
        waits = [random.expovariate(weight + _LEAST_WEIGHT) for weight in choice_probabilities]
        return tuple(option for _, option in sorted(zip(waits, offer.options, strict=True)))


def _complete(ranking: Ranking, options: Sequence[int]) -> Ranking:
    if len(ranking) != len(options):
        raise ValueError(f"a ranking needs all {len(options)} options")
    return ranking


FORMAT = Rank()
