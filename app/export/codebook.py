"""The codebook, made from the tables' own declarations."""

from collections.abc import Iterable, Iterator, Sequence

from ..store.csv_lines import ESCAPING
from ..tasks.base import Column, Table
from .tidy import TidyStudy

CONVENTIONS = (
    "An empty cell is a missing value. Words and objects have names or pair numbers, which hold within one "
    "block; lists of them are separated by spaces. A word names the object of its own name or number, unless "
    "`target` says otherwise. No row is removed: to analyse, leave out rows whose `excluded` is 1 or whose "
    "`status` is not `finished`, and keep to one `mode` and one `design`."
)


def heading(study: str) -> str:
    return f"# Codebook of {study}\n"


def meaning(column: Column) -> str:
    return column.meaning + (" Free text." if column.free_text else "")


def describe_tables(tables: Iterable[tuple[Table, Sequence[Column]]], level: str = "##") -> str:
    """A Markdown section for each table."""
    lines = []
    for table, columns in tables:
        lines += [f"{level} {table.name}.csv", "", table.meaning, "", "| Column | Meaning |", "|---|---|"]
        lines += [f"| `{column.name}` | {meaning(column)} |" for column in columns]
        lines.append("")
    return "\n".join(lines)


def questions(tidy: TidyStudy) -> Iterator[tuple[str, str]]:
    """Each question's name and wording, which is given anew for versions that changed it."""
    asked: dict[tuple[str, str], dict[int, None]] = {}
    for version, study in tidy.versions.items():
        for block in study.block:
            for name, question in block.questions_asked().items():
                wording = tidy.secrets.hide(question.wording)
                asked.setdefault((name, wording), {})[version.number] = None
    for (name, wording), numbers in asked.items():
        in_all = len(numbers) == len(tidy.versions)
        yield name, wording if in_all else f"{wording} In version {', '.join(map(str, numbers))}."


def codebook(tidy: TidyStudy) -> str:
    tables = describe_tables((table, tidy.columns(table)) for table in tidy.tables.values())
    text = f"{heading(tidy.stored.name)}\nFiles are UTF-8 CSV. {CONVENTIONS} {ESCAPING}\n\n{tables}"
    asked = "".join(f"- `{name}`: {wording}\n" for name, wording in questions(tidy))
    return f"{text}\n## Questions\n\n{asked}" if asked else text
