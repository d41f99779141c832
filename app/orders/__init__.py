"""Trial orders: generate, check, measure, read and write them."""

from .order import Order, Trial

__all__ = ["Order", "Trial"]
