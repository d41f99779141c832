"""What a trial order is."""

from typing import NamedTuple


class Trial(NamedTuple):
    """The words heard and the objects shown, as pair numbers from 1. Word n names object n."""

    words: tuple[int, ...]
    objects: tuple[int, ...]


Order = tuple[Trial, ...]
