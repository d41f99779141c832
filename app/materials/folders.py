"""A folder of sounds, pictures or videos, with all of its problems reported at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from ..errors import InputError
from ..wording import count
from .formats import PICTURE, SOUND, VIDEO, Medium, stimulus_name
from .pictures import load_picture
from .sounds import load_narration, load_sound, load_word
from .stimulus import Stimulus

BUNDLED = Path(str(files("daxlab.stimuli")))
MOST_FILES = 5000
MOST_LOADED_MEGABYTES = 200
MOST_PROBLEMS_SHOWN = 100

Loader = Callable[[Path], Stimulus]


def load_words(folder: Path) -> list[Stimulus]:
    """Every sound in the folder, as `load_word` prepares it, sorted by name."""
    return _load_folder(folder, SOUND, load_word)


def load_narrations(folder: Path) -> list[Stimulus]:
    """Every sound in the folder, as `load_narration` prepares it, sorted by name."""
    return _load_folder(folder, SOUND, load_narration)


def load_pictures(folder: Path) -> list[Stimulus]:
    """Every picture in the folder, as `load_picture` prepares it, sorted by name."""
    return _load_folder(folder, PICTURE, load_picture)


def load_objects(folder: Path) -> list[Stimulus]:
    """Every picture and video in the folder, sorted by name."""
    return _load_files(folder, _object_files(folder, "*"), PICTURE, load_object)


def load_object(path: Path) -> Stimulus:
    """A picture or a video, whichever the file's ending says."""
    if not VIDEO.claims(path):
        return load_picture(path)
    from .video import load_video

    return load_video(path)


def has_sounds(folder: Path) -> bool:
    return bool(_files(folder, SOUND, "*"))


def has_objects(folder: Path) -> bool:
    return bool(_object_files(folder, "*"))


def subfolders(folder: Path) -> list[Path]:
    """Sorted by name, without hidden ones."""
    return sorted(path for path in folder.glob("[!.]*") if path.is_dir())


def load_everything(folder: Path) -> list[Stimulus]:
    """The sounds, pictures and videos in a folder and those inside it, named by their path from it."""
    objects = _object_files(folder, "**/*")
    sounds = sorted(set(_files(folder, SOUND, "**/*")) - set(objects))
    found: list[tuple[Path, Loader]] = [(path, load_object) for path in objects]
    found += [(path, load_sound) for path in sounds]
    if not found:
        raise InputError(f"{folder} holds no sounds ({SOUND.formats}) or pictures ({PICTURE.formats}).")
    problems: list[str] = []
    stimuli = [
        replace(stimulus, name=(path.parent.relative_to(folder) / stimulus.name).as_posix())
        for path, stimulus in _load_each(found, problems)
    ]
    _refuse(folder, problems)
    return stimuli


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
    return _by_name(paths)


def _by_name(paths: list[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: (stimulus_name(path), path.suffix))


def _object_files(folder: Path, pattern: str) -> list[Path]:
    videos = [path for path in _files(folder, VIDEO, pattern) if not _is_webm_sound(path)]
    return _by_name(_files(folder, PICTURE, pattern) + videos)


def _is_webm_sound(path: Path) -> bool:
    if path.suffix.lower() != ".webm":
        return False
    from .video import is_sound_only

    return is_sound_only(path)


def _load_folder(folder: Path, medium: Medium, load: Loader) -> list[Stimulus]:
    return _load_files(folder, _files(folder, medium, "*"), medium, load)


def _load_files(folder: Path, paths: list[Path], medium: Medium, load: Loader) -> list[Stimulus]:
    if not paths:
        raise InputError(f"{folder} holds no {medium.noun}s. Put {medium.formats} files directly in it.")
    problems = list(_shared_names(paths))
    stimuli, sources, size = [], dict[str, Path](), 0
    for path, stimulus in _load_each([(path, load) for path in paths], problems):
        if (twin := sources.setdefault(stimulus.digest, path)) != path:
            problems.append(
                f"{twin} and {path.name} are the same {medium.noun}, so nobody could tell them apart. "
                "Remove one."
            )
        size += len(stimulus.content)
        if size > MOST_LOADED_MEGABYTES * 1_000_000:
            problems.append(
                f"The {medium.noun}s in {folder} come to more than the limit of {MOST_LOADED_MEGABYTES} MB. "
                "Move out those that the study does not need."
            )
            break
        stimuli.append(stimulus)
    _refuse(folder, problems)
    return stimuli


def _load_each(found: Sequence[tuple[Path, Loader]], problems: list[str]) -> Iterator[tuple[Path, Stimulus]]:
    """The files that load. What is wrong with each of the others is added to `problems`."""
    for path, load in found:
        try:
            yield path, load(path)
        except InputError as error:
            problems.append(str(error))


def _shared_names(paths: list[Path]) -> Iterator[str]:
    named: dict[str, Path] = {}
    for path in paths:
        name = stimulus_name(path)
        if (twin := named.setdefault(name.casefold(), path)) != path:
            yield f"{twin} and {path.name} would both be called '{name}'. Rename or remove one."


def _refuse(folder: Path, problems: list[str]) -> None:
    if len(problems) == 1:
        raise InputError(problems[0])
    if problems:
        lines = [f"{folder} has {count(len(problems), 'problem')}:", *problems[:MOST_PROBLEMS_SHOWN]]
        if len(problems) > MOST_PROBLEMS_SHOWN:
            lines.append(f"… and {len(problems) - MOST_PROBLEMS_SHOWN:,} more.")
        raise InputError("\n  ".join(lines))
