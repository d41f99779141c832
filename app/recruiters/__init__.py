"""How a participant arrives, and how they are sent back."""

from .arrival import Arrival, Exit, LinkError, Outcome, Recruiter
from .services import RECRUITERS, Recruiters

__all__ = ["RECRUITERS", "Arrival", "Exit", "LinkError", "Outcome", "Recruiter", "Recruiters"]
