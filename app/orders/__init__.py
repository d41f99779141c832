"""Trial orders: generate, check, measure, read and write them.

A `Design` holds a researcher's keys, and `vocabulary` spells them out pair by pair. From there:

- `generator` draws an order. `feasibility` first refuses what arithmetic rules out. A `Blueprint` is the
  design as the search uses it; `dealing`, `spacing` and `rotation` make first drafts; `repair` swaps numbers
  in a `Draft` until its faults are gone; and `walk` makes swaps that keep a valid order valid.
- `checker` verifies the result, apart from the search.

`statistics` and `learnability` describe any order, and the `order_*` modules read and write order files.
"""

from ..episodes import Trial
from .checker import check_order
from .design import Design, Subset
from .generator import fresh_order, generate_order
from .learnability import rival_objects, tested_words, unpaired_words, untested_words
from .order import Order
from .order_file import parse_order, read_order, write_order
from .statistics import PairStatistics, co_occurrences, order_statistics
from .vocabulary import set_foils, subset_names
from .walk import neighbouring_order

__all__ = [
    "Design",
    "Order",
    "PairStatistics",
    "Subset",
    "Trial",
    "check_order",
    "co_occurrences",
    "fresh_order",
    "generate_order",
    "neighbouring_order",
    "order_statistics",
    "parse_order",
    "read_order",
    "rival_objects",
    "set_foils",
    "subset_names",
    "tested_words",
    "unpaired_words",
    "untested_words",
    "write_order",
]
