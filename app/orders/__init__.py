"""Trial orders: generate, check, measure, read and write them."""

from .order import Order, Trial
from .order_file import parse_order, read_order, write_order

__all__ = ["Order", "Trial", "parse_order", "read_order", "write_order"]
