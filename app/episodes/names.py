"""The names by which people know an episode's words and objects."""

from collections.abc import Iterable, Mapping


class Names:
    """One numbering for words and objects alike, so that a word and an object of one name share a number.

    A number that has no name, as in a generated order, is its own name.

    >>> names = Names.numbering(["mip", "2", "tove"])
    >>> names.number("2"), names.number("mip"), names.of(4)
    (2, 3, 'tove')
    """

    def __init__(self, by_number: Mapping[int, str] | None = None) -> None:
        self.by_number = dict(by_number or {})
        self._by_name = {name: number for number, name in self.by_number.items()}

    @classmethod
    def numbering(cls, names: Iterable[str]) -> "Names":
        """Names that are pair numbers keep them. The others are numbered after those, as they come."""
        distinct = dict.fromkeys(names)
        highest = max((int(name) for name in distinct if _is_pair_number(name)), default=0)
        others = (name for name in distinct if not _is_pair_number(name))
        return cls(dict(enumerate(others, highest + 1)))

    def of(self, number: int) -> str:
        return self.by_number.get(number) or str(number)

    def number(self, name: str) -> int:
        """Raises ValueError for a name that was not numbered."""
        if name in self._by_name:
            return self._by_name[name]
        if not _is_pair_number(name) or int(name) in self.by_number:
            raise ValueError(f"there is no word or object called '{name}'")
        return int(name)

    def write(self, numbers: Iterable[int]) -> str:
        """A list as a table's cell holds it."""
        return " ".join(map(self.of if self.by_number else str, numbers))

    def read(self, cell: str) -> tuple[int, ...]:
        return tuple(map(self.number, cell.split()))


def _is_pair_number(name: str) -> bool:
    return name.isascii() and name.isdigit() and len(name) < 10
