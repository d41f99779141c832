"""Learners: what each predicts for a trial order, and how to write another."""

from .catalogue import DEFAULT_LEARNER, PAPER_LEARNERS, find_learner, learner_names
from .choices import choice_probabilities, is_exact
from .learner import Learner, Parameter, Responding
from .packing import pack
from .plain_rule import PlainRule
from .predictions import predict_accuracy, simulate_responses, trajectory
from .schedule import PackedEpisodes
from .simulation import Simulation

__all__ = [
    "DEFAULT_LEARNER",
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
    "simulate_responses",
    "trajectory",
]
