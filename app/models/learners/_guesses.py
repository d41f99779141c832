"""What the learners with one guess a word share. A guess is its object's number plus 1, and 0 is none."""

from ..lane_math import compiled
from ..lanes import Lanes, where
from ..schedule import Indices


@compiled
def if_among(guess: Lanes, objects: Indices) -> Lanes:
    """The guess if its object is one of these, else none."""
    found = guess < 0.0
    for shown in objects:
        found |= guess == shown + 1.0
    return where(found, guess, 0.0)
