"""Learners: theories of word learning, and what each predicts that a person will choose.

A `Learner` is named parameters and a rule: a `CompiledRule` (`driver`), as each module of `learners/` and
`reasoners/` has, or a `PlainRule` in NumPy. A rule meets an episode a trial at a time (`trial_loop`). It
answers each question, may observe what the person chose and was told (`scene`), and then learns.

From a response to its likelihood:

1. `pack` turns episodes into arrays (`packing` and `packer`, into the forms of `schedule`). Names become
   numbers (`numbering`), and a right answer gets in only as feedback (`outcomes`).
2. `choice_probabilities` runs a learner through them (`choices`). A simulated learner has a hidden state,
   which an exact filter or `particle_filter` infers from the person's earlier responses.
3. The question's response format, in `episodes.formats`, turns those into the probability of the response.

`Simulation` is the same loop with the learner's own responses, and `predictions` has the short cuts for a
trial order with a test. `differences` says how people's accuracies differ. Compiled rules compute with
`lanes`.
"""

from .catalogue import (
    DEFAULT_LEARNER,
    ITEM_PREDICTOR,
    PAPER_LEARNERS,
    find_learner,
    learner_names,
    reasoner_names,
)
from .choices import choice_probabilities, is_exact
from .learner import Learner, Parameter, Responding
from .packing import pack
from .plain_rule import PlainRule
from .predictions import predict_accuracy, simulate_responses, trajectory
from .schedule import PackedEpisodes
from .simulation import Simulation

__all__ = [
    "DEFAULT_LEARNER",
    "ITEM_PREDICTOR",
    "PAPER_LEARNERS",
    "Learner",
    "PackedEpisodes",
    "Parameter",
    "PlainRule",
    "Responding",
    "Simulation",
    "choice_probabilities",
    "find_learner",
    "is_exact",
    "learner_names",
    "pack",
    "predict_accuracy",
    "reasoner_names",
    "simulate_responses",
    "trajectory",
]
