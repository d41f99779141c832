"""Studies, their versions and their stimuli."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.orm import Session

from ..errors import InputError
from ..studies import LoadedStudy, Study, as_written, read_study, write_study
from ..wording import suggestion
from .database import Database
from .tables import Erased, Run, StoredStimulus, StoredStudy, StudyStatus, Version, now

TRY_OUT = "took part while the consent had placeholder text"


class UnknownStudyError(InputError):
    pass


def add_study(
    database: Database, loaded: LoadedStudy, status: StudyStatus = "open", *, force: bool = False
) -> Version:
    """Serve a study's file, and return the version that new participants get. A new study takes `status`.

    An uploaded version gives way only by `force`, or a restart would undo the upload.
    """
    with database.writing() as session:
        for earlier in loaded.study.not_after:
            try:
                find_study(session, earlier)
            except UnknownStudyError as error:
                raise InputError(f"{loaded.study.name}, not_after: {error}") from None
        claim_name(database, session, loaded.study.name)
        stored = find_study(session, loaded.study.name, lock=True)
        if stored.uploaded and not force:
            current = current_version(session, stored)
            if not _holds(current, loaded.study):
                return current
        return offer_version(database, session, loaded, status, uploaded=False)


def offer_version(
    database: Database, session: Session, loaded: LoadedStudy, status: StudyStatus, *, uploaded: bool
) -> Version:
    stored, version = _store_version(database, session, loaded)
    if not stored.offered:
        stored.status, stored.offered = status, True
    elif not loaded.study.placeholders and _study_in(current_version(session, stored)).placeholders:
        _set_try_outs_aside(session, stored)
    stored.version_number, stored.uploaded = version.number, uploaded
    _note_opening(stored)
    return version


def _set_try_outs_aside(session: Session, stored: StoredStudy) -> None:
    """Whoever agreed to placeholder text was trying the study out: not a participant, and no real opening."""
    versions = versions_of(session, stored.id)
    unfinished = {version.number: version.id for version in versions if _study_in(version).placeholders}
    live = update(Run).filter_by(study_id=stored.id, mode="live", exclusion="")
    session.execute(
        live.where(Run.version_id.in_(unfinished.values())).values(exclusion=TRY_OUT, place_until=0)
    )
    if stored.opened_version in unfinished:
        stored.opened_version = stored.opened_at = None


def count_try_outs(session: Session, study_id: int) -> int:
    return session.scalars(select(func.count(Run.id)).filter_by(study_id=study_id, exclusion=TRY_OUT)).one()


def count_erased(session: Session, study_id: int) -> int:
    """Live participants who withdrew, or whom a researcher erased."""
    return session.scalars(select(func.count()).where(Erased.study_id == study_id)).one()


def _note_opening(stored: StoredStudy) -> None:
    if stored.status == "open" and stored.opened_version is None:
        stored.opened_version, stored.opened_at = stored.version_number, now()


def add_version_to_simulate(database: Database, loaded: LoadedStudy) -> Version:
    """Store this version without changing what participants get."""
    with database.writing() as session:
        stored, version = _store_version(database, session, loaded)
        if not stored.offered:
            stored.version_number = version.number
    return version


def claim_name(database: Database, session: Session, name: str) -> bool:
    """Start a study of this name, and say whether it is new."""
    new = {"name": name, "status": "draft", "offered": False, "version_number": 1}
    return bool(session.scalar(database.insert_if_new(StoredStudy).values(new).returning(StoredStudy.id)))


def _store_version(database: Database, session: Session, loaded: LoadedStudy) -> tuple[StoredStudy, Version]:
    study = loaded.study
    claim_name(database, session, study.name)
    stored = find_study(session, study.name, lock=True)
    earlier = versions_of(session, stored.id)
    for version in reversed(earlier):
        if _holds(version, study):
            return stored, version
    number = earlier[-1].number + 1 if earlier else 1
    version = Version(study_id=stored.id, number=number, digest=_digest(study))
    version.design = _design_name(earlier, study)
    version.definition, version.texts = write_study(study), loaded.texts
    session.add(version)
    for key, stimulus in sorted(loaded.stimuli.items()):
        row = {"digest": key, "media_type": stimulus.media_type, "content": stimulus.content}
        session.connection().execute(database.insert_if_new(StoredStimulus), row)
    return stored, version


def _digest(study: Study) -> str:
    return sha256(write_study(study).encode()).hexdigest()


def _holds(version: Version, study: Study) -> bool:
    """Compared as this release reads the version, since its digest lacks any key that was added later."""
    return as_written(_study_in(version)) == as_written(study)


def _design_name(earlier: Sequence[Version], study: Study) -> str:
    """An earlier version's if its design is equal, so that no upgrade parts data that can be pooled."""
    own = study.design
    for name, version in {version.design: version for version in earlier}.items():
        if _study_in(version).design == own:
            return name
    return own


def _study_in(version: Version) -> Study:
    return read_study(version.definition)


_NAMED = select(StoredStudy).filter_by(name=bindparam("name"))
_NAMED_AND_LOCKED = _NAMED.with_for_update(key_share=True)
_NUMBERED = select(Version).filter_by(study_id=bindparam("study"), number=bindparam("number"))


def find_study(session: Session, name: str, *, lock: bool = False) -> StoredStudy:
    found: StoredStudy | None = session.scalar(_NAMED_AND_LOCKED if lock else _NAMED, {"name": name})
    if not found:
        hint = suggestion(name, session.scalars(select(StoredStudy.name).order_by(StoredStudy.name)))
        raise UnknownStudyError(f"The database has no study called '{name}'. {hint}")
    return found


def study_names(database: Database) -> list[str]:
    with database.reading() as session:
        return list(session.scalars(select(StoredStudy.name).order_by(StoredStudy.name)))


def versions_of(session: Session, study_id: int) -> Sequence[Version]:
    """Oldest first."""
    return session.scalars(select(Version).filter_by(study_id=study_id).order_by(Version.number)).all()


def current_version(session: Session, study: StoredStudy) -> Version:
    return session.scalars(_NUMBERED, {"study": study.id, "number": study.version_number}).one()


def set_status(database: Database, name: str, status: StudyStatus) -> None:
    with database.writing() as session:
        stored = find_study(session, name, lock=True)
        stored.status, stored.offered = status, True
        _note_opening(stored)


@lru_cache(maxsize=64)
def study_of(database: Database, version_id: int) -> Study:
    with database.reading() as session:
        return _study_in(session.get_one(Version, version_id))


def stored_study(database: Database, name: str, number: int) -> Study:
    with database.reading() as session:
        found = session.scalar(
            select(Version.id).filter_by(study_id=find_study(session, name).id, number=number)
        )
    if found is None:
        raise InputError(f"{name} has no version {number}.")
    return study_of(database, found)


def find_stimulus(database: Database, digest: str) -> tuple[str, bytes] | None:
    """Its media type and content."""
    query = select(StoredStimulus.media_type, StoredStimulus.content).filter_by(digest=digest)
    with database.engine.connect() as connection:
        found = connection.execute(query).first()
    return (found.media_type, found.content) if found else None


def describe_stimuli(database: Database, digests: Sequence[str]) -> list[tuple[str, int]]:
    """The media type and size of each that is stored, in any order."""
    query = select(StoredStimulus.media_type, func.length(StoredStimulus.content))
    with database.engine.connect() as connection:
        return [*connection.execute(query.where(StoredStimulus.digest.in_(digests)))]
