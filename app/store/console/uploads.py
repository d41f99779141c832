"""Adding a study, or a version of one, from a zip that an account uploaded."""

import os
import shutil
import stat
import zipfile
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from unicodedata import normalize

from sqlalchemy.orm import Session

from ...errors import InputError
from ...materials import BUNDLED
from ...studies import LoadedStudy, Study, load_study
from ...wording import some_of, suggestion
from ...zips import BROKEN_ZIP, has_uncertain_name, packed_files
from ..database import Database, data_folder
from ..studies import claim_name, current_version, find_study, offer_version, study_of
from ..tables import Version
from .accounts import find_account
from .members import studies_of
from .tables import Member

MOST_MEGABYTES = 100
MOST_UNPACKED_MEGABYTES = 200
MOST_FILES = 5000
MOST_DEPTH = 8
# Left free for participants' answers.
SPARE_MEGABYTES = 500
# The code pages of America and of Western Europe agree on these letters.
_WESTERN_LETTERS = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜáíóúñÑß"
_RENAME = "Rename it in plain letters, or zip the folder with a program that writes names as UTF-8."


def load_upload(upload: Path, name: str | None = None) -> LoadedStudy:
    """A zipped folder, or a study file alone. A `study.toml` in no folder is `name`, or named by the zip."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, name or normalize("NFC", upload.stem)).resolve()
        folder.mkdir()
        is_alone = upload.suffix.lower() == ".toml"
        try:
            if is_alone:
                shutil.copy(upload, folder / normalize("NFC", upload.name))
            doubts = () if is_alone else _unpack(upload, folder)
            return replace(load_study(str(_study_file(upload, folder)), confined=True), doubts=doubts)
        except InputError as error:
            message = str(error).replace(f"{folder}{os.sep}", "").replace(str(folder), upload.name)
            message = message.replace(f"{BUNDLED}{os.sep}", "bundled:").replace(str(BUNDLED), "bundled:")
            if is_alone and "does not exist" in message:
                message += "\nThis study needs other files, so zip its folder and upload that."
            raise InputError(message) from None


def _unpack(upload: Path, folder: Path) -> tuple[str, ...]:
    """Returns what the researcher should check."""
    uncertain = []
    try:
        with zipfile.ZipFile(upload) as archive:
            _check_size(upload, archive.infolist(), folder)
            for path, member in packed_files(archive):
                _check_file(path, member)
                if has_uncertain_name(member):
                    uncertain.append(path)
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                # zipfile reads no more than the size that a member declares.
                with archive.open(member) as packed, (folder / path).open("xb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except BROKEN_ZIP:
        raise InputError(f"{upload.name} is not a readable zip. Zip the study's folder again.") from None
    except OSError as error:
        where = f" at {error.filename}" if error.filename else ""
        raise InputError(f"{upload.name} cannot be unpacked{where}: {error.strerror}.") from None
    doubt = f"The zip does not say how its names are spelled. They were read as {some_of(uncertain)}."
    return (f"{doubt} If one is wrong: {_RENAME}",) if uncertain else ()


def _check_size(upload: Path, members: list[zipfile.ZipInfo], folder: Path) -> None:
    if len(members) > MOST_FILES:
        raise InputError(f"{upload.name} holds more than the limit of {MOST_FILES:,} files.")
    megabytes = sum(member.file_size for member in members) / 1e6
    if megabytes > MOST_UNPACKED_MEGABYTES:
        raise InputError(f"{upload.name} unpacks to more than the limit of {MOST_UNPACKED_MEGABYTES} MB.")
    check_free_space(megabytes, folder)


def check_free_space(megabytes: float, *folders: Path) -> None:
    """In the data folder, and in these."""
    for place in filter(Path.exists, (*folders, data_folder())):
        if shutil.disk_usage(place).free / 1e6 < SPARE_MEGABYTES + 3 * megabytes:
            raise InputError("The server's disk is too full for this upload. Ask whoever runs the server.")


def _check_file(path: PurePosixPath, member: zipfile.ZipInfo) -> None:
    file = f"The zip's '{str(path)[:200]}'"
    if path.is_absolute() or ".." in path.parts or ":" in str(path):
        raise InputError(f"{file} leads outside its folder. Zip the folder itself.")
    if len(path.parts) > MOST_DEPTH:
        raise InputError(f"{file} is more than {MOST_DEPTH} folders deep.")
    # Other methods cannot be unpacked a little at a time.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{file} has a password or unusual compression. Use neither.")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise InputError(f"{file} is only a link. Put the file itself in the folder.")
    if has_uncertain_name(member) and not all(
        each.isascii() or each in _WESTERN_LETTERS for each in str(path)
    ):
        raise InputError(f"{file} has a name in an alphabet that the zip does not state. {_RENAME}")


def _study_file(upload: Path, folder: Path) -> Path:
    """The one nearest the top, since a folder of stimuli may hold other TOML files."""
    found = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".toml" and path.is_file())
    if not found:
        raise InputError(f"{upload.name} holds no study file, whose name would end in .toml.")
    depth = min(len(path.parts) for path in found)
    nearest = [path for path in found if len(path.parts) == depth]
    nearest = [path for path in nearest if path.name == "study.toml"] or nearest
    if len(nearest) > 1:
        names = ", ".join(path.relative_to(folder).as_posix() for path in nearest[:5])
        raise InputError(
            f"{upload.name} holds several study files: {names}. Keep one, or call it study.toml."
        )
    return nearest[0]


def add_upload(database: Database, loaded: LoadedStudy, account: str, version_of: str | None) -> Version:
    """A new study starts as the account's draft. A new version leaves the status as it is."""
    name = loaded.study.name
    if version_of not in (None, name):
        raise InputError(
            f"This study is called '{name}'. Put name = \"{version_of}\" at the top of its file."
        )
    with database.writing() as session:
        account_id = find_account(session, account).id
        owned = [study for study, role in studies_of(session, account_id).items() if role == "owner"]
        if name in owned and not version_of:
            raise InputError(f"You already have a study called '{name}'. Upload a new version from its page.")
        _check_not_after(database, session, loaded.study, owned)
        if name not in owned:
            if version_of or not claim_name(database, session, name):
                raise InputError(
                    f"The name '{name}' is taken. Put another name = \"…\" at the top of the file."
                )
            session.add(Member(account_id=account_id, study_id=find_study(session, name).id, role="owner"))
        return offer_version(database, session, loaded, "draft", uploaded=True)


def _check_not_after(database: Database, session: Session, study: Study, owned: list[str]) -> None:
    """Being turned away shows who took part in a study, so only that study's owner may ask for it."""
    allowed = list(owned)
    if study.name in owned:
        current = current_version(session, find_study(session, study.name))
        allowed += study_of(database, current.id).not_after
    for earlier in study.not_after:
        if earlier not in allowed:
            raise InputError(f"not_after: you own no study called '{earlier}'. {suggestion(earlier, owned)}")
