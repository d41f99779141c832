"""Writing a layout's files, into a folder or as a zip. The tables fill side by side, in one pass."""

import shutil
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from time import localtime
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from .folder import Files
from .tidy import TidyStudy

BUFFER_BYTES = 2**18


def write_folder(tidy: TidyStudy, files: Files, folder: Path) -> Counter[str]:
    for name in (*files.texts, *files.tables.values()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, text in files.texts.items():
        (folder / name).write_bytes(text.encode())
    with ExitStack() as stack:
        paths = {table: folder / name for table, name in files.tables.items()}
        return tidy.write_csv(
            {table: stack.enter_context(path.open("wb", BUFFER_BYTES)) for table, path in paths.items()}
        )


def write_zip(tidy: TidyStudy, files: Files, stream: IO[bytes], scratch: Path | None) -> Counter[str]:
    with ExitStack() as stack:
        # Files without names, which go even if the process is killed.
        waiting = {
            table: stack.enter_context(TemporaryFile("w+b", BUFFER_BYTES, dir=scratch))
            for table in files.tables
        }
        counts = tidy.write_csv(waiting)
        archive = stack.enter_context(ZipFile(stream, "w"))
        for name, text in files.texts.items():
            archive.writestr(zip_entry(name), text)
        for table, file in waiting.items():
            entry = zip_entry(files.tables[table])
            entry.file_size = file.tell()
            file.seek(0)
            with archive.open(entry, "w") as packed:
                shutil.copyfileobj(file, packed, BUFFER_BYTES)
    return counts


def zip_entry(name: str) -> ZipInfo:
    entry = ZipInfo(name, localtime()[:6])
    entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o100644 << 16
    # The usual level takes longer than all the rest of the export. Python 3.13 makes this one public.
    entry._compresslevel = 1  # type: ignore[attr-defined]
    return entry
