"""Select every option that applies."""

from collections.abc import Sequence
from math import prod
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

Selection = tuple[int, ...]
"""The selected options, sorted."""

NONE = "none"


class Select(ResponseFormat[Selection]):
    """The player sends a list of positions. It is correct if it has every right option and no other."""

    name = "select"
    usual_seconds = 10
    in_methods = ("selected all that applied", "among")
    judges_each_option = True
    dont_know_cell = NONE
    strings = {  # noqa: RUF012
        "select_objects": "Select every object that goes with the word",
        "select_words": "Select every word that goes with the object",
    }

    def from_player(self, sent: Any, options: Sequence[int]) -> Selection:
        return tuple(sorted(options_at(sent, options)))

    def as_player_sends(self, response: Selection, options: Sequence[int]) -> list[int]:
        return positions_of(response, options)

    def write(self, response: Selection, offer: Offer) -> str:
        return offer.names.write(response) or NONE

    def read(self, cell: str, offer: Offer) -> Selection:
        return () if cell.lower() == NONE else tuple(sorted(options_named(cell, offer)))

    def chosen(self, response: Selection, options: Sequence[int]) -> tuple[int, ...]:
        return response

    def is_correct(self, response: Selection, offer: Offer) -> bool:
        return set(response) == set(offer.right_options)

    def chance(self, offer: Offer) -> float:
        return 0.5 ** len(offer.options)

    def scored(self, response: Selection, options: Sequence[int]) -> Scored:
        passed_over = (option for option in options if option not in response)
        return Scored((*response, *passed_over), detail=len(response))

    def probability(self, choice_probabilities: Sequence[Probability], selected: int) -> Probability:
        import numpy as np  # Not needed for serving.

        best, worst = np.max(choice_probabilities, axis=0), np.min(choice_probabilities, axis=0)
        each = _selection_probabilities(choice_probabilities, best, worst)
        return prod(each[:selected]) * prod(1 - passed_over for passed_over in each[selected:])

    def draw(self, choice_probabilities: Sequence[float], offer: Offer, random: Random) -> Selection:
        best, worst = max(choice_probabilities), min(choice_probabilities)
        each = zip(offer.options, _selection_probabilities(choice_probabilities, best, worst), strict=True)
        return tuple(sorted(option for option, probability in each if random.random() < probability))


def _selection_probabilities(
    choice_probabilities: Sequence[Probability], best: Probability, worst: Probability
) -> list[Probability]:
    """Options are selected independently, each by its choice probability relative to the best option's.

    That is drawn towards a half as far as the worst option is as good as the best, so that a learner that
    cannot tell them apart tosses a coin for each.
    """
    discrimination = 1 - worst / best
    return [0.5 + discrimination * (each / best - 0.5) for each in choice_probabilities]


FORMAT = Select()
