"""The rules that exclude bets and people, whether their rows come from a run's log or from a table."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from operator import and_
from typing import Any

AT_CHANCE = "at or below chance in every block"
ROUNDING_ERROR = 1e-9
# Two thirds cut off after two decimals, as in 33.33 and 66.66, still count.
_BET_TOLERANCE = 0.02

_ARABIC_SIGNS = str.maketrans("\u066b\u066a", ".%")
_AMOUNT = re.compile(
    r"""[$£€]?\s*
    (?: (?P<decimal>\d+(?:[.,]\d*)? | [.,]\d+ | \d(?:[.,]\d+)? e[+-]0[0-2])
      | (?:(?P<whole>\d+)[\s-]+)? (?P<above>\d+) \s*[/\u2044]\s* (?P<below>\d+) )
    \s*(?:[$£€%] | dollars? | usd)?""",
    re.VERBOSE | re.IGNORECASE,
)


def read_amount(typed: str) -> float | None:
    """50 for "$50", 33.33 for "33 1/3", 0 for an empty box, and None for what is no amount."""
    # "33⅓" would otherwise decompose to "331/3".
    text = unicodedata.normalize("NFKC", re.sub("([¼-¾⅐-⅞])", r" \1", typed)).strip().translate(_ARABIC_SIGNS)
    if not text:
        return 0
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    if found["decimal"]:
        amount = float(found["decimal"].replace(",", "."))
    elif int(found["below"]):
        amount = int(found["whole"] or 0) + int(found["above"]) / int(found["below"])
    else:
        return None
    return int(amount) if amount.is_integer() else round(amount, 6)


def bet_exclusion(
    bets: Sequence[float | None], counts: Sequence[float | None] | None, extensions: Sequence[int]
) -> str:
    """Why a betting trial is dropped, or "". A bet of None was no amount, and `counts` of None not asked."""
    total = sum(bet or 0 for bet in bets)
    if None in bets or abs(total - 100) > _BET_TOLERANCE + ROUNDING_ERROR:
        return "the bets do not add up to 100"
    if counts is not None and list(counts) != list(extensions):
        return "a count is wrong or missing"
    return ""


def is_at_chance(responses: Iterable[tuple[Hashable, Any, Any]]) -> Any:
    """Whether someone is at or below chance in every block, from each response's block, score and chance.

    Scores and chance levels may be NumPy arrays over many participants, and then so is the result.

    >>> is_at_chance([(1, 1, 0.5), (1, 0, 0.5), (2, 0, 0.25)])
    True
    """
    above_chance: dict[Hashable, Any] = {}
    for block, score, chance in responses:
        above_chance[block] = above_chance.get(block, 0) + (score - chance)
    if not above_chance:
        return False
    return reduce(and_, (margin < ROUNDING_ERROR for margin in above_chance.values()))
