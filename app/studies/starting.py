"""Starting a study file from another."""

import json
import os
import re
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError
from ..tasks.base import Name
from ..tasks.base.study_files import BUNDLED
from .loading import LoadedStudy
from .mistakes import mistakes_in

HEADING = "# `daxlab check {file}` validates this file, and `daxlab serve {file}` runs it.\n"


def start_study(target: Path, model: LoadedStudy) -> list[Path]:
    """Write the study file with its own copies of the texts; stimuli stay where they are."""
    try:
        name = TypeAdapter(Name).validate_python(target.stem)
    except ValidationError as error:
        raise InputError(mistakes_in(error)[0].message) from None
    (own_file, source), *texts = model.texts.items()
    copies: dict[Path, str] = {}
    renamed = {
        typed: Path(os.path.relpath(path, target.parent)).as_posix()
        for typed, path in model.paths.items()
        if typed != own_file and not typed.startswith(BUNDLED)
    }
    for typed, text in texts:
        # A text with pictures, or a table with recordings, stays beside them.
        names_files = "![" in text or re.search(r"(?i)spoken.prompt", text)
        if not names_files and (copy := target.with_name(f"{name}-{Path(typed).name}")) not in copies:
            copies[copy], renamed[typed] = text, copy.name
    source = re.sub(r"""(["'])(.*?)\1""", lambda quoted: _renamed(quoted, renamed), source)
    # The new study is named by its file.
    source = re.sub(rf"""(?m)^name\s*=\s*["']{re.escape(model.study.name)}["'].*\n""", "", source, count=1)
    files = {target: HEADING.format(file=target.name) + source, **copies}
    for path in files:
        if path.exists():
            raise InputError(f"{path} already exists. Choose another name.")
    target.parent.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
    return list(files)


def _renamed(quoted: re.Match[str], renamed: dict[str, str]) -> str:
    return json.dumps(renamed[quoted[2]], ensure_ascii=False) if quoted[2] in renamed else quoted[0]
