"""Where an export goes: a folder, a file or a stream. One that fails or is killed leaves nothing behind."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Literal

from ..errors import InputError
from ..store.database import Database
from ..store.scratch import scratch_folder
from ..store.tables import Mode
from ..studies.run_tables import IDENTITIES
from .demographics import DEMOGRAPHICS
from .earlier import earlier_tables, refuse_to_lose_data
from .folder import usual_files
from .packing import write_folder, write_zip
from .psych_ds import psych_ds_files
from .tidy import TidyStudy

Layout = Literal["csv", "psych-ds", "xlsx"]
_FILES = {"csv": usual_files, "psych-ds": psych_ds_files}
# These are as private outside the database as in it.
_PRIVATE = {IDENTITIES.name, DEMOGRAPHICS}
_OWNER_ONLY = 0o600


def export_study(
    database: Database,
    name: str,
    out: Path | IO[bytes],
    modes: Sequence[Mode] = ("live",),
    *,
    layout: Layout | None = None,
    table: str | None = None,
    identities: bool = False,
    demographics: bool = False,
) -> Counter[str]:
    """Write the study's runs in these modes, and return each table's number of rows.

    `out` is a folder, a `.zip`, an `.xlsx` or, for one `table`, a `.csv`. An earlier export there is
    replaced. A stream gets a zip, the workbook, or the one table.
    """
    kind = _kind_of_destination(out, layout, table)
    layout = layout or "csv"
    if identities and layout == "psych-ds":
        raise InputError(
            "Psych-DS is for sharing, and never has the recruiters' ids. Ask for one or the other."
        )
    with database.reading() as session:
        tidy = TidyStudy(
            database, session, name, modes, identities=identities, demographics=demographics, table=table
        )
        try:
            if not isinstance(out, Path):
                return _to_stream(tidy, out, kind, layout)
            return _to_folder(tidy, out, layout) if kind == "folder" else _to_file(tidy, out, kind, layout)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = out if isinstance(out, Path) else "The export"
            raise InputError(f"{place} could not be written: {error.strerror}.") from None


def _kind_of_destination(out: Path | IO[bytes], layout: Layout | None, table: str | None) -> str:
    if not isinstance(out, Path):
        return ".xlsx" if layout == "xlsx" else ".csv" if table and layout != "psych-ds" else ".zip"
    kind = out.suffix.lower() if out.suffix.lower() in (".zip", ".xlsx", ".csv") else "folder"
    if out.exists() and out.is_dir() != (kind == "folder"):
        raise InputError(f"{out} is a {'folder' if out.is_dir() else 'file'} already. Choose another name.")
    fitting = {".xlsx": ["xlsx"], ".csv": ["csv"]}.get(kind, ["csv", "psych-ds"])
    if layout and layout not in fitting:
        fix = "a name that ends in .xlsx" if layout == "xlsx" else "a folder or a .zip"
        raise InputError(f"The format {layout} cannot be written to {out}. Give --out {fix}.")
    if kind == ".csv" and not table:
        raise InputError(f"{out} can hold one table. Name it with --table, or give --out a folder or a .zip.")
    return kind


def _to_stream(
    tidy: TidyStudy, stream: IO[bytes], kind: str, layout: Layout, beside: Path | None = None
) -> Counter[str]:
    if kind == ".csv":
        return tidy.write_csv({tidy.chosen[0]: stream})
    if kind == ".zip":
        return write_zip(tidy, _FILES[layout](tidy), stream, beside)
    from .workbook import write_workbook

    return write_workbook(tidy, stream, beside)


def _to_file(tidy: TidyStudy, out: Path, kind: str, layout: Layout) -> Counter[str]:
    refuse_to_lose_data(tidy, out)
    out.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(out.parent) as scratch:
        unfinished = scratch / out.name
        with unfinished.open("wb") as stream:
            counts = _to_stream(tidy, stream, kind, layout, scratch)
        if counts.keys() & _PRIVATE:
            unfinished.chmod(_OWNER_ONLY)
        unfinished.replace(out)
    return counts


def _to_folder(tidy: TidyStudy, out: Path, layout: Layout) -> Counter[str]:
    earlier = earlier_tables(out, tidy.stored.name, layout)
    refuse_to_lose_data(tidy, out)
    out.mkdir(parents=True, exist_ok=True)
    with scratch_folder(out) as scratch:
        counts = write_folder(tidy, _FILES[layout](tidy), scratch)
        if len(tidy.chosen) == len(tidy.tables):
            # Or ids that were asked for once would be passed on with an export that did not ask.
            for path in earlier:
                path.unlink()
        for path in list(filter(Path.is_file, scratch.rglob("*"))):
            target = out / path.relative_to(scratch)
            target.parent.mkdir(parents=True, exist_ok=True)
            if path.stem in _PRIVATE:
                path.chmod(_OWNER_ONLY)
            path.replace(target)
    return counts
