"""Frank & Goodman (2014): a speaker prefers the words that pick out few objects, and a learner knows it.

A scene is a sequence of objects, each given as the features that are true of it.
"""

from collections.abc import Collection, Sequence

import numpy as np

from ..errors import InputError
from .learner import Floats, Parameter

NAME = "informative-speaker"
SUMMARY = "Takes a new word to mean the feature of its referent that fewest objects share."
SOURCE = "Frank & Goodman (2014)"
PARAMETERS = (
    Parameter("exponent", 0, 10, 1, "weight of informativeness; 0 is the literal learner"),
    Parameter("lapse", 0, 1, 0, "share of each answer that is split evenly"),
)

Scene = Sequence[Collection[str]]


def meaning_table(extensions: Floats, exponent: Floats | float, lapse: Floats | float) -> Floats:
    """`meaning_probabilities` along the last axis, for many scenes and parameter values at once."""
    informativeness = extensions**-exponent
    shares = informativeness / informativeness.sum(axis=-1, keepdims=True)
    probabilities: Floats = (1 - lapse) * shares + lapse / extensions.shape[-1]
    return probabilities


def meaning_probabilities(extensions: Sequence[int], exponent: float = 1, lapse: float = 0) -> list[float]:
    """How likely a new word is to mean each feature of its referent, given how many objects have each."""
    if min(extensions, default=0) < 1:
        raise InputError(
            "A referent needs a feature, and each of its features is true of at least one object."
        )
    probabilities: list[float] = meaning_table(np.array(extensions, float), exponent, lapse).tolist()
    return probabilities


def speaker(scene: Scene, referent: int, exponent: float = 1) -> dict[str, float]:
    """How likely a speaker is to name each feature of the object at this position."""
    return learner(scene, referent, exponent)


def listener(scene: Scene, feature: str, exponent: float = 1) -> list[float]:
    """How likely each object is to be meant by a speaker who names this feature."""
    chances = [
        speaker(scene, referent, exponent)[feature] if feature in features else 0.0
        for referent, features in enumerate(scene)
    ]
    if not any(chances):
        raise InputError(f"No object in the scene has the feature '{feature}'.")
    return [chance / sum(chances) for chance in chances]


def learner(scene: Scene, referent: int, exponent: float = 1, lapse: float = 0) -> dict[str, float]:
    """How likely a new word for the object at this position is to mean each of its features."""
    features = sorted(set(scene[referent]))
    extensions = [sum(feature in other for other in scene) for feature in features]
    return dict(zip(features, meaning_probabilities(extensions, exponent, lapse), strict=True))
