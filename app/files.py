"""Reading users' files, with errors that name the file."""

from pathlib import Path

from .errors import InputError


def read_bytes(path: Path, most_megabytes: int) -> bytes:
    try:
        if path.stat().st_size > most_megabytes * 1_000_000:
            raise InputError(f"{path} is larger than the limit of {most_megabytes} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path, most_megabytes: int) -> str:
    return as_text(str(path), read_bytes(path, most_megabytes), "Save the file as UTF-8.")


def as_text(name: str, content: bytes, fix: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8 text. {fix}") from None
