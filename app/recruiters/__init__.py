"""How a participant arrives, and how they are sent back.

`arrival` has the mechanism: a `Recruiter` reads an `Arrival` from the entry link, and gives an `Exit` for
each `Outcome`. `services` declares each recruiter over that.
"""

from .arrival import Arrival, Exit, LinkError, Outcome, Recruiter
from .services import RECRUITERS, Recruiters

__all__ = ["RECRUITERS", "Arrival", "Exit", "LinkError", "Outcome", "Recruiter", "Recruiters"]
