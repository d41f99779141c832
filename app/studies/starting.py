"""Starting a study file from another."""

import json
import os
import re
import shutil
import tomllib
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError
from ..tasks.base import Name
from ..tasks.base.study_files import BUNDLED
from .loading import EXAMPLES_FOLDER, LoadedStudy
from .mistakes import mistakes_in

HEADING = "# `daxlab check {file}` validates this file, and `daxlab serve {file}` runs it.\n"
# These keys never name a file, though `over = "words"` may stand beside a folder called `words`.
_QUOTED = re.compile(r"""(?P<key>\b(?:names?|over|stage|condition)\s*=\s*)?(["'])(?P<text>.*?)\2""")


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
    source = _QUOTED.sub(lambda quoted: _renamed(quoted, renamed), source)
    # The new study is named by its file. A stage or a block may have the old study's name too.
    if "name" in tomllib.loads(source):
        own_name = rf"""(?m)^name\s*=\s*["']{re.escape(model.study.name)}["'].*\n"""
        source = re.sub(own_name, "", source, count=1)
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


def _copy(source: Path, target: Path) -> None:
    """Without the permissions, since an installation may be read-only."""
    if source.is_dir():
        for each in source.iterdir():
            _copy(each, target / each.name)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def _renamed(quoted: re.Match[str], renamed: dict[str, str]) -> str:
    if quoted["key"] or quoted["text"] not in renamed:
        return quoted[0]
    return json.dumps(renamed[quoted["text"]], ensure_ascii=False)
