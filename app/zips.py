"""The files in a user's zip, under the names that they had before it was made."""

import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile, ZipInfo

BROKEN_ZIP = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)
_UTF8_FLAG = 0x800


def packed_files(archive: ZipFile) -> Iterator[tuple[PurePosixPath, ZipInfo]]:
    """Without folders, hidden files and what a Mac adds. A path may lead anywhere, so check it."""
    for member in archive.infolist():
        name = normalize("NFC", _utf8_name(member) or member.filename).replace("\\", "/")
        path = PurePosixPath(name)
        is_hidden = any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in path.parts)
        if not (is_hidden or name.endswith("/")):
            yield path, member


def has_uncertain_name(member: ZipInfo) -> bool:
    """Windows writes names in its country's code page without saying which. zipfile assumes America's."""
    return _utf8_name(member) is None


def _utf8_name(member: ZipInfo) -> str | None:
    """A Mac writes UTF-8 without the flag that says so."""
    try:
        return member.filename if member.flag_bits & _UTF8_FLAG else member.filename.encode("cp437").decode()
    except UnicodeEncodeError:
        return member.filename  # zipfile found the Unicode name that some programs add
    except UnicodeDecodeError:
        return None
