"""How a participant arrives, and how they are sent back."""

from .arrival import Arrival, Exit, LinkError, Outcome, Recruiter
from .services import Recruiters

__all__ = ["Arrival", "Exit", "LinkError", "Outcome", "Recruiter", "Recruiters"]
