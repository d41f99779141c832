"""Reading a study file, with everything that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import InputError
from ..materials import Stimulus
from ..settings import SettingError
from ..tasks.base.study_files import StudyFiles
from ..wording import suggestion
from .mistakes import Mistake, StudyError, mistakes_in
from .preparation import prepare
from .study import Study

BUNDLED_FOLDER = Path(str(files(__package__) / "bundled"))
EXAMPLES_FOLDER = Path(str(files("daxlab.examples")))


@dataclass(frozen=True)
class LoadedStudy:
    """`texts` has the study file first, then the Markdown, order files and CSV tables that it names.

    Both it and `paths` are keyed by what the study file calls them.
    """

    study: Study
    stimuli: dict[str, Stimulus]
    texts: dict[str, str]
    paths: dict[str, Path]
    # What was unclear about the zip that it came in.
    doubts: tuple[str, ...] = ()

    def notes(self) -> Iterator[str]:
        """What loading did to the stimuli, and what the blocks leave in doubt."""
        yield from self.doubts
        for stimulus in self.stimuli.values():
            if stimulus.changes:
                yield f"'{stimulus.name}': {'; '.join(stimulus.changes)}."
        for block in self.study.block:
            yield from block.notes()


def bundled_studies() -> list[str]:
    return sorted(path.stem for path in BUNDLED_FOLDER.glob("*.toml"))


def shipped_studies() -> dict[str, Path]:
    """The files of the bundled studies and of the examples, by the names that find them from any folder.

    An example's name keeps its folder, since `retention` or `feedback` may well be a lab's own study.
    """
    examples = {path.stem: path for path in EXAMPLES_FOLDER.glob("*.toml")}
    examples |= {path.parent.name: path for path in EXAMPLES_FOLDER.glob("*/study.toml")}
    bundled = {name: BUNDLED_FOLDER / f"{name}.toml" for name in bundled_studies()}
    return bundled | {f"examples/{name}": examples[name] for name in sorted(examples)}


def find_study_file(name_or_path: str) -> Path | None:
    """A file, the same with `.toml` added, the `study.toml` in a folder, or else a shipped study."""
    own = (Path(name_or_path), Path(f"{name_or_path}.toml"), Path(name_or_path, "study.toml"))
    # An example may be typed as its path in a clone.
    name = re.sub(r"^(examples/[^/]+?)(/|\.toml|/study\.toml)$", r"\1", name_or_path)
    return next(filter(Path.is_file, own), None) or shipped_studies().get(name)


def study_name(name_or_path: str) -> str:
    """The name under which a study file is stored. Anything else is taken to be a name already."""
    path = find_study_file(name_or_path)
    return str(_parse(path, StudyFiles(path.parent))["name"]) if path else name_or_path


def _parse(path: Path, study_files: StudyFiles) -> dict[str, Any]:
    name = path.resolve().parent.name if path.name == "study.toml" else path.stem
    return {"name": re.sub(r"[^\w.-]+", "-", name).strip(".-"), **study_files.toml(path.name)}


def load_study(name_or_path: str, *, confined: bool = False) -> LoadedStudy:
    """A `confined` study may name only bundled stimuli and files inside its own folder."""
    if not (path := find_study_file(name_or_path)):
        names, example = shipped_studies(), f"examples/{Path(name_or_path).stem}"
        hint = suggestion(example if example in names else name_or_path, names)
        raise InputError(f"'{name_or_path}' is neither a study file nor a bundled study. {hint}")
    study_files = StudyFiles(path.parent, confined)
    table = _parse(path, study_files)
    source = study_files.texts[path.name]
    try:
        study = prepare(Study.model_validate(table, context=study_files))
    except ValidationError as error:
        raise StudyError(mistakes_in(error), path, source) from None
    except SettingError as error:
        raise StudyError([Mistake(error.keys, str(error))], path, source) from None
    return LoadedStudy(study, study_files.stimuli, study_files.texts, study_files.paths)
