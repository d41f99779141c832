"""Trial orders: generate, check, measure, read and write them."""

from ..episodes import Trial
from .checker import check_order
from .design import Design, Subset
from .generator import fresh_order, generate_order
from .learnability import rival_objects, tested_words, unpaired_words, untested_words
from .order import Order
from .order_file import parse_order, read_order, write_order
from .statistics import PairStatistics, co_occurrences, order_statistics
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
    "tested_words",
    "unpaired_words",
    "untested_words",
    "write_order",
]
