"""Pick one option, or say "don't know"."""

from collections.abc import Sequence
from random import Random
from typing import Any

from ..response_format import Offer, Probability, ResponseFormat, Scored, options_at, options_named

Choice = tuple[int, ...]
"""The one chosen option, or none for "don't know"."""

UNKNOWN = "unknown"


class Choose(ResponseFormat[Choice]):
    """The player sends a position or "unknown". "Don't know" is not correct, and has no likelihood."""

    name = "choose"
    usual_seconds = 3.5
    in_methods = ("chose", "among")
    dont_know_cell = UNKNOWN
    strings = {  # noqa: RUF012
        "test_prompt": "Which object goes with the word?",
        "choose_word": "Which word goes with the object?",
        "dont_know": "Don't know",
    }

    def from_player(self, sent: Any, options: Sequence[int]) -> Choice:
        return () if sent == UNKNOWN else options_at([sent], options)

    def as_player_sends(self, response: Choice, options: Sequence[int]) -> int | str:
        return options.index(response[0]) + 1 if response else UNKNOWN

    def write(self, response: Choice, offer: Offer) -> str:
        return offer.names.write(response) or UNKNOWN

    def read(self, cell: str, offer: Offer) -> Choice:
        if cell.lower() == UNKNOWN:
            return ()
        if len(picked := options_named(cell, offer)) != 1:
            raise ValueError(f"'{cell}' is not one choice")
        return picked

    def chosen(self, response: Choice, options: Sequence[int]) -> tuple[int, ...]:
        return response

    def is_correct(self, response: Choice, offer: Offer) -> bool:
        return any(option in offer.target for option in response)

    def chance(self, offer: Offer) -> float:
        return len(offer.right_options) / len(offer.options)

    def is_right_as_a_pick(self, offer: Offer) -> bool:
        return True

    def scored(self, response: Choice, options: Sequence[int]) -> Scored | None:
        return Scored(response) if response else None

    def probability(self, choice_probabilities: Sequence[Probability], detail: None) -> Probability:
        return choice_probabilities[0]

    def draw(self, choice_probabilities: Sequence[float], offer: Offer, random: Random) -> Choice:
        return tuple(random.choices(offer.options, choice_probabilities))


FORMAT = Choose()
