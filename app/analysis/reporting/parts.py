"""What a report is made of. All text in it is plain, and is escaped when the page is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from typing import Any

from matplotlib.figure import Figure

from .statistics.scores import Row, corrected

_HEADINGS = {
    **{key: key for key in ("n", "t", "df", "p", "d", "z", "r")},
    **{
        "se": "SE",
        "sd": "SD",
        "bic": "BIC",
        "f": "F",
        "log_likelihood": "ln L",
        "against_mean": "Other mean",
    },
    **{"low": "95% from", "high": "to", "age_years": "Age", "published_sd": "Paper SD"},
}
_LONGEST_NAME = 20  # Shorter texts are kept on one line.
_DIGITS = {
    "t": 2,
    "t_over_participants": 2,
    "z": 2,
    "f": 2,
    "d": 2,
    "bic": 1,
    "behind": 1,
    "behind_se": 1,
    "log_likelihood": 1,
    "held_out_ln_l": 1,
    "published_t": 2,
}


@dataclass(frozen=True)
class Notice:
    """Something that a reader must not miss."""

    text: str


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    figure: Figure
    small: bool = False


@dataclass(frozen=True)
class Table:
    """`key` names it in the JSON. The page leaves out `hidden` columns, and those that are empty."""

    key: str
    caption: str
    rows: Sequence[Row]
    digits: int = 2
    headings: Mapping[str, str] = field(default_factory=dict)
    hidden: Sequence[str] = ()
    on_page: bool = True
    """False for one that is too long to read, and so is only in the JSON."""

    @property
    def plain_rows(self) -> list[Row]:
        return [{key: value if _known(value) else None for key, value in row.items()} for row in self.rows]

    @property
    def styles(self) -> dict[str, str]:
        """The columns to show, each with its CSS classes."""
        keys = dict.fromkeys(key for row in self.rows for key in row if key not in self.hidden)
        return {key: self._style(key) for key in keys if any(_known(row.get(key)) for row in self.rows)}

    def heading(self, key: str) -> str:
        usual = key.replace("published_", "paper ").replace("published", "paper").replace("_", " ")
        return self.headings.get(key) or _HEADINGS.get(key) or usual.capitalize()

    def _style(self, key: str) -> str:
        lengths = [len(row[key]) for row in self.rows if isinstance(row.get(key), str)]
        style = "number" if not lengths else "names" if max(lengths) <= _LONGEST_NAME else "words"
        return f"{style} published" if key.startswith("published") else style

    def cell(self, row: Row, key: str) -> str:
        value = row.get(key)
        if not _known(value):
            return "\N{EN DASH}"
        if not isinstance(value, int | float):
            return str(value)
        if key in ("p", "p_alone"):
            return p_value(value)
        if isinstance(value, int) or (key == "df" and value.is_integer()):
            return number(value, 0)
        if key == "published":  # With as many digits as the paper gave.
            return number(value, 2 if round(value, 2) == value else 3)
        return number(value, 1 if key == "df" else _DIGITS.get(key, self.digits))


Part = str | Notice | Plot | Table


def corrected_table(
    key: str,
    caption: str,
    tests: Sequence[Row],
    *,
    digits: int = 2,
    headings: Mapping[str, str] | None = None,
    hidden: Sequence[str] = (),
    as_published: bool = False,
) -> Table:
    """A family of t-tests, corrected for their number. The papers' t is over participants alone."""
    by_item = any(row["t"] != row.get("t_over_participants", row["t"]) for row in tests if isfinite(row["t"]))
    if by_item:
        caption += " The tests allow for differences between the items that people shared."
    if len(tests) > 1:
        caption += " Each p is corrected for the table's tests by Holm's method."
    if not (as_published and by_item):
        hidden = [*hidden, "t_over_participants"]
    headings = {"t_over_participants": "t as published", **(headings or {})}
    return Table(key, caption, corrected(tests), digits, headings, hidden)


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


def _known(value: Any) -> bool:
    return isfinite(value) if isinstance(value, float) else value is not None


def number(value: float, digits: int = 2) -> str:
    return f"{value:z,.{digits}f}".replace("-", "\N{MINUS SIGN}")


def p_value(p: float) -> str:
    return "< .001" if p < 0.001 else f"{p:.3f}".removeprefix("0")
