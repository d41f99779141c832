"""Codes that people copy by hand."""

from ..recruiters import Outcome
from .database import Database

# No vowels, so no words, and nothing that is easily mistaken for something else.
_CHARACTERS = "BCDFGHJKMNPQRSTVWXZ23456789"


def readable_code(randomness: bytes) -> str:
    return "".join(_CHARACTERS[byte % len(_CHARACTERS)] for byte in randomness)


def shared_code(database: Database, study: str, outcome: Outcome, session: int = 1) -> str:
    """The code that a study gives everyone with this outcome, unless its file names one."""
    later = [str(session)] if session > 1 else []
    return "C" + readable_code(database.keyed_hash("code", study, outcome, *later)[:7])
