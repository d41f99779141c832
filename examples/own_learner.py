"""A learner of one's own: `daxlab fit DATA --model examples/own_learner.py --model associative`."""

import numpy as np

from daxlab.models import Learner, Parameter, PlainRule


def learn(strength: np.ndarray, words: np.ndarray, objects: np.ndarray, bias: float, alpha: float) -> None:
    """Each word shares one unit of attention among the objects, favouring those it already goes with."""
    strength *= alpha
    present = np.ix_(words, objects)
    attention = (1 + strength[present]) ** bias
    strength[present] += attention / attention.sum(axis=1, keepdims=True)


LEARNER = Learner(
    name="rich-get-richer",
    parameters=(
        Parameter("bias", low=0, high=10, default=2, meaning="pull of attention to strong pairings"),
        Parameter("alpha", low=0.5, high=1, default=0.98, meaning="share kept each trial", scale="near-high"),
    ),
    rule=PlainRule(learn),
)
