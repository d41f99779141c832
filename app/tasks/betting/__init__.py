"""Bets on what a new word means (Frank & Goodman, 2014, Experiment 1).

`block` has the study file's keys, and draws a participant's `plan` from its `items`. Bets within word
learning are something else: a response format, in `episodes/formats/bet.py`.
"""

from .block import Betting

__all__ = ["Betting"]
