"""Stimulus sets: load, check, draw and speak them."""

from .stimulus import Stimulus

__all__ = ["Stimulus"]
