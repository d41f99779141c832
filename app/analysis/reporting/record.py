"""The study as it was run, from the JSON that an export holds beside its tables."""

import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import polars as pl
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json, to_json

from ...errors import InputError
from ...files import read_bytes
from ...studies import Study, read_study
from ...tables import MOST_MEGABYTES, check_unpacked_size, tables_in
from ...tasks import KINDS
from ...zips import BROKEN_ZIP, packed_files

_FILE = re.compile(r"(?:^|/)(?:study|materials)/(?:version-(\d{1,9})/resolved|history)\.json$")
Model = TypeVar("Model", bound=BaseModel)


class History(BaseModel):
    opened_version: int | None = None
    opened_at: datetime | None = None
    current_version: int | None = None
    erased: int = 0


@dataclass(frozen=True)
class Record:
    versions: dict[int, Study] = field(default_factory=dict)
    history: History = field(default_factory=History)


def read_record(export: Path) -> Record:
    """Empty unless `export` has the study, or is a table in a folder that has."""
    if export.suffix.lower() == ".xlsx" and (read_sheet := tables_in(export).get("study")):
        parts = read_sheet(["file", "text"]).frame.group_by("file").agg(pl.col("text").str.join())
        files = {f"{export}/{file}": text.encode() for file, text in parts.rows()}
    elif zipfile.is_zipfile(export):
        with zipfile.ZipFile(export) as archive:
            members = _members_of_top_study(archive)
            check_unpacked_size(f"{export}/study", members.values())
            try:
                files = {f"{export}/{name}": archive.read(member) for name, member in members.items()}
            except BROKEN_ZIP as error:
                raise InputError(f"{export} cannot be unpacked: {error}.") from None
    else:
        home = export if export.is_dir() else export.parent
        paths = (path for folder in ("study", "materials") for path in (home / folder).rglob("*.json"))
        files = {
            path.as_posix(): read_bytes(path, MOST_MEGABYTES)
            for path in paths
            if _FILE.search(path.as_posix())
        }
    versions, history = {}, History()
    for name, content in files.items():
        if (found := _FILE.search(name)) and found[1]:
            versions[int(found[1])] = _parsed(_study, name, content)
        elif found:
            history = _parsed(History.model_validate_json, name, content)
    return Record(versions, history)


def _members_of_top_study(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """An older export may lie in a folder inside this one."""
    found = [(match, member) for path, member in packed_files(archive) if (match := _FILE.search(str(path)))]
    top = min((match.start() for match, _ in found), default=0)
    return {match.string: member for match, member in found if match.start() == top}


def _study(content: bytes) -> Study:
    """Without the blocks of any kind that this installation lacks, so that the rest can be reported."""
    stored = from_json(content)
    if isinstance(stored, dict) and isinstance(blocks := stored.get("block"), list):
        stored["block"] = [block for block in blocks if block["kind"] in KINDS]
    return read_study(to_json(stored))


def _parsed(read: Callable[[bytes], Model], name: str, content: bytes) -> Model:
    try:
        return read(content)
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc'])) or 'its text'}: {first['msg']}"
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        problem = f"its text: {error}"
    raise InputError(f"{name} is not as daxlab wrote it ({problem}). Export again.")
