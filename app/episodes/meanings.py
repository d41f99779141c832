"""Which objects each word names."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Meanings:
    """A word names the object of its own number, unless `listed` gives it none, one or several.

    >>> Meanings({1: (2, 3)}).of(1), Meanings().of(1)
    ((2, 3), (1,))
    """

    listed: Mapping[int, tuple[int, ...]] = field(default_factory=dict)

    def of(self, word: int) -> tuple[int, ...]:
        """The objects that this word names."""
        return self.listed.get(word, (word,))

    def words_for(self, shown: int) -> tuple[int, ...]:
        """The words that name this object."""
        return tuple(word for word in sorted({shown, *self.listed}) if shown in self.of(word))
