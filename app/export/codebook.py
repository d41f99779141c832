"""The codebook, made from the tables' own declarations."""

from collections.abc import Iterable, Sequence

from ..tasks.base import Column, Table
from .csv_table import ESCAPING

CONVENTIONS = (
    "Files are UTF-8 CSV, and an empty cell is a missing value. Word n names object n; these pair numbers "
    f"hold within one block, and lists of them are separated by spaces. {ESCAPING}"
)


def describe_tables(tables: Iterable[tuple[Table, Sequence[Column]]]) -> str:
    """A Markdown section for each table."""
    lines = []
    for table, columns in tables:
        lines += [f"## {table.name}.csv", "", table.meaning, "", "| Column | Meaning |", "|---|---|"]
        lines += [f"| `{c.name}` | {c.meaning}{' Free text.' if c.free_text else ''} |" for c in columns]
        lines.append("")
    return "\n".join(lines)


def codebook(study: str, tables: Iterable[tuple[Table, Sequence[Column]]]) -> str:
    return f"# Codebook of {study}\n\n{CONVENTIONS}\n\n{describe_tables(tables)}"
