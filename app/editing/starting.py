"""Starting a study file from another."""

import os
import re
import shutil
import tomllib
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError
from ..studies.loading import EXAMPLES_FOLDER, LoadedStudy
from ..studies.mistakes import mistakes_in
from ..tasks.base import Name
from ..tasks.base.study_files import BUNDLED
from .edits import Edit, edited
from .forms import file_names_in

HEADING = "# `daxlab check {file}` validates this file, and `daxlab serve {file}` runs it.\n"


def start_study(target: Path, model: LoadedStudy) -> list[Path]:
    """Write the study file with its own copies of the texts. Stimuli stay in place, except an example's."""
    try:
        name = TypeAdapter(Name).validate_python(target.stem)
    except ValidationError as error:
        raise InputError(mistakes_in(error)[0].message) from None
    (own_file, source), *texts = model.texts.items()
    copies: dict[Path, str] = {}
    staying = {
        typed: path
        for typed, path in model.paths.items()
        if typed != own_file and not typed.startswith(BUNDLED)
    }
    renamed = {
        typed: Path(os.path.relpath(path, target.parent)).as_posix() for typed, path in staying.items()
    }
    for typed, text in texts:
        # A text with pictures, or a table with recordings, stays beside them.
        names_files = "![" in text or re.search(r"(?i)spoken.prompt", text)
        if not names_files and (copy := target.with_name(f"{name}-{Path(typed).name}")) not in copies:
            copies[copy], renamed[typed] = text, copy.name
            staying.pop(typed, None)
    # An example's files belong to the installation, which an upgrade replaces and a server may lack.
    is_example = model.paths[own_file].resolve().is_relative_to(EXAMPLES_FOLDER.resolve())
    taken, folder = staying if is_example else {}, target.with_name(f"{name}-files")
    renamed |= {typed: f"{folder.name}/{typed}" for typed in taken}
    source = _with_new_names(source, renamed)
    files = {target: HEADING.format(file=target.name) + source, **copies}
    written = [*files, folder] if taken else list(files)
    for path in written:
        if path.exists():
            raise InputError(f"{path} already exists. Choose another name.")
    target.parent.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
    for typed, path in taken.items():
        _copy(path, folder / typed)
    return written


def _with_new_names(source: str, renamed: dict[str, str]) -> str:
    values = tomllib.loads(source)
    for keys, typed in file_names_in(values):
        if typed in renamed:
            source = edited(source, Edit(action="set", keys=keys, value=renamed[typed]))
    # The new study is named by its file.
    if "name" in values:
        source = edited(source, Edit(action="remove", keys=["name"]))
    return source


def _copy(source: Path, target: Path) -> None:
    """Without the permissions, since an installation may be read-only."""
    if source.is_dir():
        for each in source.iterdir():
            _copy(each, target / each.name)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
