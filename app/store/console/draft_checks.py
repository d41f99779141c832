"""Loading a draft, which converts its stimuli and so is never done in a web worker."""

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ...editing.edits import read_values
from ...editing.gallery import STUDY_FILE, Template
from ...errors import InputError
from ...studies import LoadedStudy, load_study
from ...studies.mistakes import MISSING, Mistake, StudyError, mistakes_in
from ...tasks.base import Name
from ..database import Database
from ..studies import current_version, find_study, study_of
from ..tables import Version
from .drafts import ConflictError, note_published, reading_draft, start_draft
from .uploads import add_upload

MOST_MISTAKES = 50


@contextmanager
def unpacked_draft(database: Database, name: str, revision: int | None = None) -> Iterator[tuple[Path, int]]:
    """Its folder and its revision, which must be the one given."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, name).resolve()
        with reading_draft(database, name) as stored:
            stored.copy_to(folder)
            copied = stored.draft.revision
        # Read again, since a change may have come between two files.
        with reading_draft(database, name) as stored:
            if revision is not None and not revision == copied == stored.draft.revision:
                raise ConflictError(stored.draft)
        yield folder, copied


def load_draft(folder: Path) -> LoadedStudy:
    """It can name only its own files and the bundled stimuli."""
    try:
        loaded = load_study(str(folder / STUDY_FILE), confined=True)
    except InputError as error:
        found = error.mistakes if isinstance(error, StudyError) else [Mistake((), str(error))]
        mistakes = [each._replace(message=each.message.replace(f"{folder}{os.sep}", "")) for each in found]
    else:
        if loaded.study.name == folder.name:
            return loaded
        mistakes = [Mistake(("name",), f"This study is called '{folder.name}'. Remove this key.")]
    raise StudyError(mistakes, Path(STUDY_FILE), source="")


def create_study(database: Database, name: str, template: Template, account: str) -> None:
    try:
        TypeAdapter(Name).validate_python(name)
    except ValidationError as error:
        raise InputError(mistakes_in(error)[0].message) from None
    files = template.files()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, name).resolve()
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        add_upload(database, load_draft(folder), account, version_of=None)
    start_draft(database, name, account, files)


def check_draft(database: Database, name: str) -> dict[str, Any]:
    """Its mistakes or, if it has none, its length, its notes and what publishing it would change."""
    with unpacked_draft(database, name) as (folder, revision):
        found = {"revision": revision}
        try:
            loaded = load_draft(folder)
        except StudyError as error:
            values = read_values((folder / STUDY_FILE).read_text(encoding="utf-8-sig", errors="replace"))
            mistakes = [_for_a_form(each, values) for each in error.mistakes[:MOST_MISTAKES]]
            return found | {"mistakes": [each._asdict() for each in mistakes]}
    with database.reading() as session:
        offered = current_version(session, find_study(session, name))
        texts, definition = offered.texts, offered.definition
    study, before = loaded.study, study_of(database, offered.id)
    return found | {
        "mistakes": [],
        "minutes": study.minutes,
        "notes": list(loaded.notes()),
        "placeholders": study.placeholders,
        "version_on_offer": offered.number,
        "changed": before.keys_unlike(study),
        "is_new_design": before.design != study.design,
        "new_stimuli": sorted({each.name for key, each in loaded.stimuli.items() if key not in definition}),
        "differences": dict(_differences(texts, loaded.texts)),
    }


def _for_a_form(mistake: Mistake, values: Any) -> Mistake:
    """A form adds a setting empty, and what loading says of that is beside the point."""
    with suppress(LookupError, TypeError):
        if mistake.message == MISSING or reduce(getitem, mistake.keys, values) == "":
            return mistake._replace(message="Fill this in.")
    return mistake


def _differences(before: dict[str, str], after: dict[str, str]) -> Iterator[tuple[str, list[str]]]:
    """The lines of each text that differ, as in a unified diff. The first text is the study file."""
    before = {STUDY_FILE if place == 0 else path: text for place, (path, text) in enumerate(before.items())}
    for path in {**before, **after}:
        old, new = (texts.get(path, "").splitlines() for texts in (before, after))
        if lines := list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]:
            yield path, lines


def publish_draft(database: Database, name: str, revision: int, account: str) -> Version:
    """Offer it to new participants, if it is still at the revision whose changes were shown."""
    with unpacked_draft(database, name, revision) as (folder, _):
        version = add_upload(database, load_draft(folder), account, version_of=name)
    note_published(database, name, revision, version.number)
    return version
