"""Bets as people type them."""

import re
import unicodedata

_AMOUNT = re.compile(
    r"""[$£€]?\s*
    (?: (?P<decimal>\d+(?:[.,]\d*)? | [.,]\d+)
      | (?:(?P<whole>\d+)[\s-]+)? (?P<above>\d+) \s*[/\u2044]\s* (?P<below>\d+) )
    \s*(?:[$£€%] | dollars? | usd)?""",
    re.VERBOSE | re.IGNORECASE,
)


def read_amount(typed: str) -> float | None:
    """50 for "$50", 33.33 for "33 1/3", 0 for an empty box, and None for what is no amount."""
    # "33⅓" would otherwise decompose to "331/3".
    text = unicodedata.normalize("NFKC", re.sub("([¼-¾⅐-⅞])", r" \1", typed)).strip()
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
