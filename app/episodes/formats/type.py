"""Type a guess."""

import unicodedata
from collections.abc import Sequence
from random import Random
from typing import Any

from ..response_format import Offer, Probability, ResponseFormat

MOST_CHARACTERS = 200


class Type(ResponseFormat[str]):
    """The player sends the text. It is correct if it is a right answer's name, whatever its letter case,
    spaces and punctuation.

    Nobody can list the texts that might be typed, so a text has no likelihood, and a chance level of 0.
    """

    name = "type"
    usual_seconds = 8
    in_methods = ("typed an answer", "")
    shows_options = False
    strings = {  # noqa: RUF012
        "type_meaning": "What do you think the word means?",
        "type_word": "What is the word for this?",
    }

    def from_player(self, sent: Any, options: Sequence[int]) -> str:
        if not isinstance(sent, str) or not sent.strip() or len(sent) > MOST_CHARACTERS:
            raise ValueError(f"give a text of 1 to {MOST_CHARACTERS} characters")
        return sent.strip()

    def as_player_sends(self, response: str, options: Sequence[int]) -> str:
        return response

    def write(self, response: str, offer: Offer) -> str:
        return response

    def read(self, cell: str, offer: Offer) -> str:
        return cell

    def chosen(self, response: str, options: Sequence[int]) -> tuple[int, ...]:
        return ()

    def is_correct(self, response: str, offer: Offer) -> bool:
        return _letters(response) in {_letters(offer.names.of(right)) for right in offer.target}

    def chance(self, offer: Offer) -> float:
        return 0

    def scored(self, response: str, options: Sequence[int]) -> None:
        return None

    def probability(self, choice_probabilities: Sequence[Probability], detail: Any) -> Probability:
        raise NotImplementedError("`scored` lists no typed response.")

    def draw(self, choice_probabilities: Sequence[float], offer: Offer, random: Random) -> str:
        [option] = random.choices(offer.options, choice_probabilities)
        return offer.names.of(option)


def _letters(text: str) -> str:
    """Without spaces and punctuation. Marks stay, since many scripts write vowels with them."""
    # JavaScript has no `casefold`, and the player's feedback must agree with this.
    folded = unicodedata.normalize("NFKC", text).lower().upper()
    return "".join(each for each in folded if unicodedata.category(each)[0] not in "PZC")


FORMAT = Type()
