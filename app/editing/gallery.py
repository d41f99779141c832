"""The studies from which a new one can start: those that are bundled, and the examples."""

import re
import tomllib
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ..studies.loading import shipped_studies
from .edits import Edit, edited

STUDY_FILE = "study.toml"
_PICTURE = "picture.webp"


class Template(NamedTuple):
    name: str
    description: str
    """The first paragraph of the comment that begins its file."""
    is_replication: bool
    path: Path
    picture: Path

    def files(self) -> dict[str, bytes]:
        """A folder that holds the study, by each file's path in it."""
        source, folder = self.path.read_text(encoding="utf-8"), self.path.parent
        if self.path.name == STUDY_FILE:
            paths = [path for path in folder.rglob("*") if path.is_file() and path != self.picture]
        else:
            quoted = re.findall(r'"([\w./-]+)"', source)
            paths = [folder / name for name in quoted if (folder / name).is_file()]
        contents = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        if "name" in tomllib.loads(source):
            source = edited(source, Edit(action="remove", keys=["name"]))
        return contents | {STUDY_FILE: source.encode()}


@cache
def gallery() -> dict[str, Template]:
    paths = shipped_studies().values()
    templates = sorted(map(_template, paths), key=lambda each: (each.name != "demo", each.name))
    return {each.name: each for each in templates}


def _template(path: Path) -> Template:
    source, has_own_folder = path.read_text(encoding="utf-8"), path.name == STUDY_FILE
    comment = takewhile(lambda line: line.startswith("# "), source.splitlines())
    return Template(
        name=path.parent.name if has_own_folder else path.stem,
        description=" ".join(line.removeprefix("# ") for line in comment),
        is_replication="replicates" in tomllib.loads(source),
        path=path,
        picture=path.parent / (_PICTURE if has_own_folder else f"pictures/{path.stem}.webp"),
    )
