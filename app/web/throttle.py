"""Rate limits by address. They live in each worker's memory, so that no address is ever stored."""

from collections import Counter
from dataclasses import dataclass
from math import ceil
from time import monotonic

from flask import current_app, request
from werkzeug.exceptions import TooManyRequests


@dataclass(frozen=True)
class Throttle:
    what: str
    most_per_minute: int

    def count(self) -> None:
        """Count this request, and refuse it if its address is over the limit for this minute."""
        minute, second = divmod(monotonic(), 60)
        minutes = current_app.extensions.setdefault("throttles", {})
        if (tally := minutes.get(minute)) is None:
            minutes.clear()
            tally = minutes.setdefault(minute, Counter())
        tally[self, request.remote_addr] += 1
        if tally[self, request.remote_addr] > self.most_per_minute:
            raise TooManyRequests(
                f"More than {self.most_per_minute} {self.what} came from your network in one minute. "
                "Please wait a minute and try again.",
                retry_after=ceil(60 - second),
            )
