"""A sound or picture, ready to be sent to a browser."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

# The most in one request, here and in static/player/downloads.js. Their names fill 2,000 characters.
MOST_IN_A_SET = 48


@dataclass(frozen=True)
class Stimulus:
    name: str
    content: bytes = field(repr=False)
    media_type: str
    seconds: float | None = None
    # What the researcher should know about how it differs from their file.
    changes: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def digest(self) -> str:
        """The stimulus's address, which says nothing about its name."""
        return sha256(self.content).hexdigest()[:32]
