"""Simulated participants, whose judgements are a learner's.

A `ModelParticipant` is one person: each block's plan asks them for its responses. `into_store` enrols and
records them with no server, and `over_http` makes the requests that a browser makes. Both give the same data.
"""

from ..models.differences import REALISTIC, Differences
from .into_store import simulate_into_store
from .over_http import simulate_over_http
from .participants import ModelParticipant

__all__ = ["REALISTIC", "Differences", "ModelParticipant", "simulate_into_store", "simulate_over_http"]
