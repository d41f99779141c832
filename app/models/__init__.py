"""Learners: what each predicts for a trial order, and how to write another."""

from .catalogue import DEFAULT_LEARNER, PAPER_LEARNERS, find_learner, learner_names
from .learner import Learner, Parameter
from .plain_rule import PlainRule
from .predictions import predict_accuracy, simulate_responses, trajectory

__all__ = [
    "DEFAULT_LEARNER",
    "PAPER_LEARNERS",
    "Learner",
    "Parameter",
    "PlainRule",
    "find_learner",
    "learner_names",
    "predict_accuracy",
    "simulate_responses",
    "trajectory",
]
