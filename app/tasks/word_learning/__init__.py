"""Cross-situational training and its test (Kachergis, Yu & Shiffrin, 2017)."""

from .block import WordLearning
from .settings import Condition

__all__ = ["Condition", "WordLearning"]
