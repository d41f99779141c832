"""Each study's draft: a folder of files in the database, which its owners change one step at a time."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from ...editing.gallery import STUDY_FILE
from ...errors import InputError
from ..database import Database
from ..studies import current_version, find_study
from ..tables import now
from .draft_tables import Draft, DraftFile
from .uploads import MOST_DEPTH, MOST_FILES, MOST_UNPACKED_MEGABYTES, check_free_space


class ConflictError(InputError):
    """The draft has changed since the page that asks for this change last saw it."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(f"{draft.changed_by} has changed this draft in another window.")


class RepeatedChangeError(Exception):
    """This very change has been made already."""


def checked_path(typed: str) -> str:
    """A path that stays inside the draft's folder, on any system."""
    parts = normalize("NFC", typed).replace("\\", "/").split("/")
    for part in parts:
        if not re.fullmatch(r'[^\x00-\x1f<>:"|?*.][^\x00-\x1f<>:"|?*]*', part) or len(part.encode()) > 200:
            raise InputError(
                f"'{typed[:200]}' cannot be a file's name, which has no leading dot and none of <>:\"|?*"
            )
    if len(parts) > MOST_DEPTH:
        raise InputError(f"'{typed[:200]}' is more than {MOST_DEPTH} folders deep.")
    return "/".join(parts)


class Folder:
    """A draft's files, within one transaction."""

    def __init__(self, session: Session, draft: Draft) -> None:
        self._session, self.draft = session, draft
        self._own = DraftFile.study_id == draft.study_id

    def sizes(self) -> dict[str, int]:
        listing = select(DraftFile.path, func.length(DraftFile.content)).where(self._own)
        return {path: size for path, size in sorted(self._session.execute(listing))}  # noqa: C416

    def read(self, path: str) -> bytes | None:
        return self._session.scalar(select(DraftFile.content).where(self._own, DraftFile.path == path))

    @property
    def study_text(self) -> str:
        return (self.read(STUDY_FILE) or b"").decode("utf-8-sig", errors="replace")

    def write(self, files: Mapping[str, bytes]) -> None:
        files = {checked_path(path): content for path, content in files.items()}
        sizes = self.sizes() | {path: len(content) for path, content in files.items()}
        if len(sizes) > MOST_FILES or sum(sizes.values()) > MOST_UNPACKED_MEGABYTES * 1e6:
            raise InputError(f"A draft can hold {MOST_FILES:,} files and {MOST_UNPACKED_MEGABYTES} MB.")
        folders = {str(folder) for path in sizes for folder in PurePosixPath(path).parents}
        if both := folders & sizes.keys():
            raise InputError(f"'{min(both)}' cannot be both a file and a folder. Rename one.")
        check_free_space(sum(map(len, files.values())) / 1e6)
        for path, content in files.items():
            self._session.merge(DraftFile(study_id=self.draft.study_id, path=path, content=content))
        self._session.flush()

    def remove(self, path: str) -> None:
        """A file, or a folder with all that it holds."""
        if path == STUDY_FILE:
            raise InputError("The study file cannot be removed.")
        inside = DraftFile.path.in_([each for each in self.sizes() if f"{each}/".startswith(f"{path}/")])
        self._session.execute(delete(DraftFile).where(self._own, inside))

    def copy_to(self, folder: Path) -> None:
        for path in self.sizes():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(self.read(path) or b"")


def start_draft(
    database: Database,
    name: str,
    account: str,
    files: Mapping[str, bytes] | None = None,
    *,
    again: bool = False,
) -> None:
    """Unless the study has one and it is not wanted `again`. Without `files`, it has the version on offer's
    texts: that version's stimuli were converted, and so are not the files that the study names."""
    with database.writing() as session:
        stored = find_study(session, name, lock=True)
        if (earlier := session.get(Draft, stored.id)) and not again:
            return
        revision = earlier.revision + 1 if earlier else 0
        draft = Draft(study_id=stored.id, version_number=stored.version_number, changed_by=account)
        draft.revision = draft.published_revision = revision
        draft = session.merge(draft)
        session.flush()
        Folder(session, draft).write(files or _as_files(current_version(session, stored).texts))


def _as_files(texts: Mapping[str, str]) -> dict[str, bytes]:
    (_, source), *others = texts.items()
    files = {}
    for typed, text in others:
        with suppress(InputError):  # One that lay outside the study's folder is left for `check` to name.
            files[checked_path(typed.removeprefix("./"))] = text.encode()
    return files | {STUDY_FILE: source.encode()}


@contextmanager
def reading_draft(database: Database, name: str) -> Iterator[Folder]:
    with database.reading() as session:
        yield Folder(session, _draft_of(session, name))


@contextmanager
def changing_draft(database: Database, name: str, account: str, revision: int, key: str) -> Iterator[Folder]:
    """One change, by someone who last saw this `revision`. If it raises, nothing is changed."""
    with database.writing() as session:
        draft = _draft_of(session, name, lock=True)
        if draft.change_key == key:
            raise RepeatedChangeError
        if draft.revision != revision:
            raise ConflictError(draft)
        draft.revision, draft.change_key, draft.changed_by, draft.changed_at = (
            revision + 1,
            key,
            account,
            now(),
        )
        yield Folder(session, draft)


def has_unpublished_edits(database: Database, study_id: int) -> bool:
    with database.reading() as session:
        draft = session.get(Draft, study_id)
        return draft is not None and draft.revision != draft.published_revision


def note_published(database: Database, name: str, revision: int, version_number: int) -> None:
    with database.writing() as session:
        draft = _draft_of(session, name, lock=True)
        draft.published_revision, draft.version_number = revision, version_number


def _draft_of(session: Session, name: str, *, lock: bool = False) -> Draft:
    if not (draft := session.get(Draft, find_study(session, name, lock=lock).id)):
        raise InputError(f"{name} has no draft. Open it in the console's editor first.")
    return draft
