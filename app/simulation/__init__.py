"""Model participants, who take part straight into the store or over HTTP."""

from ..models.differences import REALISTIC, Differences
from .into_store import simulate_into_store
from .over_http import simulate_over_http
from .participants import ModelParticipant

__all__ = ["REALISTIC", "Differences", "ModelParticipant", "simulate_into_store", "simulate_over_http"]

ModelMind = ModelParticipant  # OLD
