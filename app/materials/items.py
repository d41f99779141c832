"""Words with several talkers and objects with several exemplars, from folders and their tables of tags."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from unicodedata import normalize

from ..errors import InputError
from ..files import read_bytes
from ..tables import MOST_MEGABYTES, check_levels, parse_records
from ..wording import suggestion
from .folders import has_objects, has_sounds, load_object, load_objects, load_words, subfolders
from .formats import stimulus_name
from .sounds import load_word
from .stimulus import Stimulus

TAG_FILES = ("tags.csv", "tags.xlsx")


@dataclass(frozen=True)
class LoadedItem:
    """A word or an object. `variants` has a word's talkers or an object's exemplars, by their names."""

    name: str
    variants: dict[str, Stimulus]
    tags: dict[str, str] = field(default_factory=dict)


def load_word_items(path: Path) -> list[LoadedItem]:
    """The words of a file, of a folder of sounds, or of a folder that has such a folder for each talker.

    >>> from daxlab.materials import BUNDLED
    >>> bon, *_ = load_word_items(BUNDLED / "minimal-pairs")
    >>> bon.name, list(bon.variants), bon.tags
    ('bon', ['cori', 'john', 'linda'], {'contrast': 'consonant'})
    """
    if path.is_file():
        return [_lone_item(load_word(path), path.parent)]
    talkers = [] if has_sounds(path) else list(filter(has_sounds, subfolders(path)))
    words = [_lone_item(word, talker) for talker in talkers or [path] for word in load_words(talker)]
    return _with_tags(merge_items(words), path)


def load_object_items(path: Path) -> list[LoadedItem]:
    """The objects of a file, of a folder of pictures, or of a folder that has such a folder for each object.

    >>> from daxlab.materials import BUNDLED
    >>> ball, *_ = load_object_items(BUNDLED / "videos")
    >>> ball.name, list(ball.variants)
    ('ball', ['1', '2', '3'])
    """
    if path.is_file():
        return [_lone_item(load_object(path), path.parent)]
    kinds = [] if has_objects(path) else list(filter(has_objects, subfolders(path)))
    if not kinds:
        return _with_tags([_lone_item(picture, path) for picture in load_objects(path)], path)
    objects = [
        LoadedItem(_folder_name(kind), {exemplar.name: exemplar for exemplar in load_objects(kind)})
        for kind in kinds
    ]
    return _with_tags(merge_items(objects), path)


def merge_items(items: list[LoadedItem]) -> list[LoadedItem]:
    """The items sorted by name. Those of one name become one, with all their variants and tags."""
    merged: dict[str, LoadedItem] = {}
    owners: dict[str, str] = {}
    for item in items:
        whole = merged.setdefault(item.name.casefold(), LoadedItem(item.name, {}))
        for variant, stimulus in item.variants.items():
            if whole.variants.setdefault(variant, stimulus).digest != stimulus.digest:
                raise InputError(
                    f"'{item.name}' has two files that would both be called '{variant}'. "
                    "Rename a file or its folder."
                )
            if (owner := owners.setdefault(stimulus.digest, whole.name)) != whole.name:
                raise InputError(
                    f"'{owner}' and '{item.name}' have the same file, so nobody could tell them apart. "
                    "Remove one."
                )
        whole.tags.update(item.tags)
    return sorted(merged.values(), key=lambda item: item.name)


def _lone_item(stimulus: Stimulus, folder: Path) -> LoadedItem:
    return LoadedItem(stimulus.name, {_folder_name(folder): stimulus})


def _folder_name(folder: Path) -> str:
    return normalize("NFC", folder.resolve().name)


def _with_tags(items: list[LoadedItem], folder: Path) -> list[LoadedItem]:
    files = sorted(path for path in folder.iterdir() if path.name.lower() in TAG_FILES)
    if not files:
        return items
    if len(files) > 1:
        raise InputError(f"{folder} holds both {files[0].name} and {files[1].name}. Keep only one.")
    tags = _read_tags(files[0], [item.name for item in items])
    return [replace(item, tags=tags.get(item.name, {})) for item in items]


def _read_tags(path: Path, names: list[str]) -> dict[str, dict[str, str]]:
    """Each listed item's tags. An empty cell leaves the item without that tag."""
    known = {name.casefold(): name for name in names}
    tags: dict[str, dict[str, str]] = {}
    records = list(parse_records(str(path), read_bytes(path, MOST_MEGABYTES), ["name"]))
    for line, cells in records:
        if not (typed := cells.pop("name", "")):
            raise InputError(f"{path}, line {line}: name is empty.")
        # People copy a file's name with its ending.
        spellings = (typed, stimulus_name(Path(typed)))
        name = next((known[each.casefold()] for each in spellings if each.casefold() in known), None)
        if name is None:
            raise InputError(f"{path}, line {line}: the folder has no '{typed}'. {suggestion(typed, names)}")
        if name in tags:
            raise InputError(f"{path}, line {line}: '{typed}' already has a row. Remove one.")
        tags[name] = cells
    # A word's `text` is its spelling, in which case may matter.
    columns = dict.fromkeys(tag for own in tags.values() for tag in own if tag != "text")
    check_levels(str(path), records, columns)
    return tags
