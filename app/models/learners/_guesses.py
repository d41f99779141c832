"""What the learners with one guess a word share. A guess is its object's number plus 1, and 0 is none."""

from ..lane_math import Random, compiled, uniform
from ..lanes import Lanes, where
from ..schedule import Indices


@compiled
def if_among(guess: Lanes, objects: Indices) -> Lanes:
    """The guess if its object is one of these, else none."""
    found: Lanes = 0.0
    for shown in objects:
        found += where(guess == shown + 1.0, guess, 0.0)
    return found


@compiled
def any_of(objects: Indices, random: Random) -> Lanes:
    """A guess drawn evenly from these objects."""
    point = uniform(random) * len(objects)
    guess: Lanes = 0.0
    for position in range(len(objects)):
        guess = where(point >= position, objects[position] + 1.0, guess)
    return guess
