"""What an export may replace: an earlier one of the same study, from the same database."""

import csv
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from ..errors import InputError
from ..studies.run_tables import IDENTITIES, PARTICIPANT, PARTICIPANTS
from ..tasks import TABLES
from ..wording import count
from .codebook import heading
from .demographics import DEMOGRAPHICS
from .psych_ds import DESCRIPTION, data_file
from .tidy import TidyStudy

# The participants come first, since only their table tells live runs from rehearsals.
_TABLES = (PARTICIPANTS.name, IDENTITIES.name, DEMOGRAPHICS, *TABLES)


def earlier_tables(out: Path, name: str, layout: str) -> list[Path]:
    """The tables of an earlier export of this study in this layout. Any others are refused."""
    plain = [path for table in _TABLES if (path := out / f"{table}.csv").exists()]
    shared = [out / file for file in (DESCRIPTION, *(data_file(name, table) for table in _TABLES))]
    shared = [path for path in shared if path.exists()]
    own, others = (plain, shared) if layout == "csv" else (shared, plain)
    codebook = out / "codebook.md"
    same_study = codebook.exists() and codebook.read_bytes().startswith(heading(name).encode())
    if others or (own and not same_study):
        problem = f"{out} already holds tables that are not an export of {name} as {layout}."
        raise InputError(f"{problem} Choose another folder.")
    return own


def refuse_to_lose_data(tidy: TidyStudy, out: Path) -> None:
    """A download from the server must outlive an export from the computer that the study was piloted on."""
    if not out.exists() or (out.is_file() and not out.stat().st_size):
        return
    with ExitStack() as opened:
        try:
            rows = _rows(out, tidy.stored.name, opened)
            header = list(next(rows, ()))
            runs = (dict(zip(header, row, strict=False)) for row in rows)
            live = {run.get(PARTICIPANT.name) for run in runs if run.get("mode", "live") == "live"}
        except (zipfile.BadZipFile, csv.Error, KeyError):
            header = ["unreadable"]
    if header[:1] != [PARTICIPANT.name]:
        if header or out.is_file():
            raise InputError(
                f"{out} is not an export as daxlab wrote it, and would be lost. Choose another name."
            )
    elif strangers := tidy.strangers({str(each) for each in live if each}):
        raise InputError(
            f"{out} holds the data of {count(strangers, 'participant')} that this database lacks, and they "
            "would be lost. Choose another name, or export where the study was served."
        )


def _rows(out: Path, study: str, opened: ExitStack) -> Iterator[Sequence[object]]:
    """The first table of an export, streamed, since it may be too large for the usual reader."""
    ending = out.suffix.lower() if out.is_file() else ""
    if ending == ".xlsx":
        import openpyxl

        book = opened.enter_context(closing(openpyxl.load_workbook(out, read_only=True)))
        return book.worksheets[0].iter_rows(values_only=True)
    home = zipfile.Path(opened.enter_context(zipfile.ZipFile(out))) if ending == ".zip" else out
    inside = (home / file for table in _TABLES for file in (f"{table}.csv", data_file(study, table)))
    if not (first := out if ending == ".csv" else next((each for each in inside if each.is_file()), None)):
        return iter(())
    return csv.reader(opened.enter_context(first.open(encoding="utf-8-sig", errors="replace")))
