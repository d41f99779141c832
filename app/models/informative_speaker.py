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
EXPONENT = Parameter("exponent", 0, 10, 1, "weight of informativeness; 0 is the literal learner")
PARAMETERS = (EXPONENT, Parameter("lapse", 0, 1, 0, "share of each answer that is split evenly"))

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
    """How likely a speaker is to name each feature of the object at position `referent`, from 0.

    >>> speaker([{"face"}, {"face"}, {"face", "hat"}], 2)
    {'face': 0.25, 'hat': 0.75}
    """
    return learner(scene, referent, exponent)


def listener(
    scene: Scene, feature: str, exponent: float = 1, prior: Sequence[float] | None = None
) -> list[float]:
    """How likely each object is to be meant by a speaker who names this feature.

    `prior` weighs each object as a referent, such as by people's bets on a word that they did not hear. By
    default all are alike.

    >>> listener([{"face"}, {"face"}, {"hat"}], "face", prior=[60, 20, 20])
    [0.75, 0.25, 0.0]
    """
    weights = [1.0] * len(scene) if prior is None else list(prior)
    if len(weights) != len(scene) or not all(0 <= weight < np.inf for weight in weights):
        raise InputError(f"The prior needs a number of 0 or more for each of the {len(scene)} objects.")
    if not any(feature in features for features in scene):
        raise InputError(f"No object in the scene has the feature '{feature}'.")
    for referent, features in enumerate(scene):
        weights[referent] *= speaker(scene, referent, exponent)[feature] if feature in features else 0.0
    if not any(weights):
        raise InputError(f"The prior rules out every object that has the feature '{feature}'.")
    return [weight / sum(weights) for weight in weights]


def learner(scene: Scene, referent: int, exponent: float = 1, lapse: float = 0) -> dict[str, float]:
    """How likely a new word for the object at this position is to mean each of its features.

    >>> learner([{"face"}, {"face"}, {"face", "hat"}], 2, lapse=0.5)
    {'face': 0.375, 'hat': 0.625}
    """
    features = sorted(set(scene[referent]))
    extensions = [sum(feature in other for other in scene) for feature in features]
    return dict(zip(features, meaning_probabilities(extensions, exponent, lapse), strict=True))
