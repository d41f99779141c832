"""A folder of words or of pictures."""

from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from ..errors import InputError
from .formats import PICTURE, SOUND, Medium, stimulus_name
from .pictures import load_picture
from .sounds import load_narration, load_sound, load_word
from .stimulus import Stimulus

BUNDLED = Path(str(files("daxlab.stimuli")))
MOST_FILES = 5000
MOST_LOADED_MEGABYTES = 200


def load_words(folder: Path) -> list[Stimulus]:
    """Every sound in the folder, as `load_word` prepares it, sorted by name."""
    return _load_folder(folder, SOUND, load_word)


def load_narrations(folder: Path) -> list[Stimulus]:
    """Every sound in the folder, as `load_narration` prepares it, sorted by name."""
    return _load_folder(folder, SOUND, load_narration)


def load_pictures(folder: Path) -> list[Stimulus]:
    """Every picture in the folder, as `load_picture` prepares it, sorted by name."""
    return _load_folder(folder, PICTURE, load_picture)


def load_everything(folder: Path) -> list[Stimulus]:
    """The sounds and pictures in a folder and those inside it, named by their path from it."""
    found = [(path, load_picture) for path in _files(folder, PICTURE, "**/*")]
    found += [(path, load_sound) for path in _files(folder, SOUND, "**/*")]
    if not found:
        raise InputError(f"{folder} holds no sounds ({SOUND.formats}) or pictures ({PICTURE.formats}).")
    return [
        replace(load(path), name=(path.parent.relative_to(folder) / stimulus_name(path)).as_posix())
        for path, load in found
    ]


def _files(folder: Path, medium: Medium, pattern: str) -> list[Path]:
    """The folder's files of one medium, sorted by name, without hidden files and notes."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Check its name.")
    paths = [
        path
        for path in folder.glob(pattern)
        if medium.claims(path) and not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]
    if len(paths) > MOST_FILES:
        raise InputError(
            f"{folder} holds {len(paths):,} {medium.noun}s; the limit is {MOST_FILES:,}. "
            "Move out those that the study does not need."
        )
    return sorted(paths, key=lambda path: (stimulus_name(path), path.suffix))


def _load_folder(folder: Path, medium: Medium, load: Callable[[Path], Stimulus]) -> list[Stimulus]:
    paths = _files(folder, medium, "*")
    if not paths:
        raise InputError(f"{folder} holds no {medium.noun}s. Put {medium.formats} files directly in it.")
    _refuse_shared_names(paths)
    stimuli, sources, size = [], dict[str, Path](), 0
    for path in paths:
        stimulus = load(path)
        if (twin := sources.setdefault(stimulus.digest, path)) != path:
            raise InputError(
                f"{twin} and {path.name} are the same {medium.noun}, so nobody could tell them apart. "
                "Remove one."
            )
        size += len(stimulus.content)
        if size > MOST_LOADED_MEGABYTES * 1_000_000:
            raise InputError(
                f"The {medium.noun}s in {folder} come to more than the limit of {MOST_LOADED_MEGABYTES} MB. "
                "Move out those that the study does not need."
            )
        stimuli.append(stimulus)
    return stimuli


def _refuse_shared_names(paths: list[Path]) -> None:
    named: dict[str, Path] = {}
    for path in paths:
        name = stimulus_name(path)
        if (twin := named.setdefault(name.casefold(), path)) != path:
            raise InputError(f"{twin} and {path.name} would both be called '{name}'. Rename or remove one.")
