"""Bets on what a new word means (Frank & Goodman, 2014, Experiment 1)."""

from .block import Betting

__all__ = ["Betting"]
