"""An export as a folder: the tables, the codebook, and each version of the study as it was run."""

import json
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..store.database import Database
from ..store.tables import Mode
from ..tasks import TABLES
from .codebook import codebook
from .csv_table import CsvTable
from .participants import PARTICIPANTS
from .tidy import TidyStudy


def export_study(
    database: Database, name: str, out: Path, modes: Sequence[Mode] = ("live",), *, identities: bool = False
) -> Counter[str]:
    """Write the export into `out`, replacing an earlier one of the same study. Returns each table's rows."""
    with database.reading() as session:
        tidy = TidyStudy(database, session, name, modes, identities=identities)
        _refuse_other_data(out, name)
        out.mkdir(parents=True, exist_ok=True)
        # An export that fails half way must not pass for a whole one.
        with TemporaryDirectory(dir=out, prefix=".unfinished-") as scratch:
            counts = _write_tables(tidy, Path(scratch))
            _write_descriptions(tidy, Path(scratch))
            shutil.copytree(scratch, out, dirs_exist_ok=True, copy_function=shutil.move)
    return counts


def _refuse_other_data(out: Path, name: str) -> None:
    has_tables = any((out / f"{table}.csv").exists() for table in (PARTICIPANTS.name, *TABLES))
    described = out / "codebook.md"
    if has_tables and not (
        described.exists() and described.read_bytes().startswith(f"# Codebook of {name}\n".encode())
    ):
        raise InputError(
            f"{out} already holds tables that are not an export of {name}. Choose another folder."
        )


def _write_tables(tidy: TidyStudy, folder: Path) -> Counter[str]:
    counts = Counter(dict.fromkeys(tidy.tables, 0))
    with ExitStack() as stack:
        files = {
            name: CsvTable(
                stack.enter_context((folder / f"{name}.csv").open("w", encoding="utf-8", newline="")),
                tidy.columns(table),
            )
            for name, table in tidy.tables.items()
        }
        for name, rows in tidy.rows():
            files[name].write(rows)
            counts[name] += len(rows)
    return counts


def _write_descriptions(tidy: TidyStudy, folder: Path) -> None:
    tables = [(table, tidy.columns(table)) for table in tidy.tables.values()]
    texts = {"codebook.md": codebook(tidy.stored.name, tables)}
    for version, study in tidy.versions.items():
        home = f"study/version-{version.number}"
        texts[f"{home}/resolved.json"] = json.dumps(study.model_dump(mode="json"), ensure_ascii=False)
        for typed, text in version.texts.items():
            # A study may name files above its own folder; their copies stay inside the export.
            parts = PurePosixPath(typed.replace("\\", "/").replace(":", "/")).parts
            texts["/".join([home, *(part for part in parts if part.strip("./"))])] = text
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
