"""Study-file values that name files.

While a study file loads, `StudyFiles` is the validation context and each name is replaced by what the file
holds. A stored version already holds the replacements, and is validated with no context.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from mimetypes import guess_extension
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar
from unicodedata import normalize
from urllib.parse import unquote

from markdown_it import MarkdownIt
from pydantic import BeforeValidator, Field, PlainSerializer, ValidationInfo

from ... import materials
from ...errors import InputError
from ...files import read_text
from ...materials.formats import PICTURE, SOUND, VIDEO, Medium, stimulus_name
from ...orders import Order, parse_order
from ...settings import Holds, SettingError, under
from ...wording import suggestion

BUNDLED = "bundled:"
MOST_TEXT_MEGABYTES = 2
_DOCUMENT = re.compile(r"(?!.*://).*\.(docx?|odt|pages|pdf|rtf|html?|markdown)", re.IGNORECASE)
_TOML_SLIPS = {
    "= *[“”„\u2018]": "Use straight quotes, not curly ones.",
    "\u00a0": "Retype this line's spaces: one is a no-break space, as copied from a web page.",
    r'= *"[^"]*\\': "In a folder's name, write / for each backslash.",
    r"= *(True|TRUE|False|FALSE)\b": "Write true or false in lower case.",
    r"= *(\d+,\d|\.\d)": "Write a number as 0.5 or 2000, with no comma.",
    r"= *\d[\d.]* *[a-z%]|= *[$£€]": "Give a number with no unit.",
    r"= *(?!true|false)[^\W\d]": "Put text in quotes.",
}


class Media(NamedTuple):
    """A stimulus as a study refers to it. Browsers are told only `file`."""

    name: str
    file: str
    seconds: float | None = None


class Item(NamedTuple):
    """A word or an object. `variants` has a word's talkers or an object's exemplars, by their names."""

    name: str
    variants: dict[str, Media]
    tags: dict[str, str]

    @property
    def file(self) -> str:
        """The first variant's file, by which the item is known to have been used."""
        return next(iter(self.variants.values())).file


ItemLoader = Callable[[Path], list[materials.LoadedItem]]


@dataclass
class StudyFiles:
    """The files that a study names. A `confined` study, one that was uploaded, stays inside its folder."""

    folder: Path
    confined: bool = False
    stimuli: dict[str, materials.Stimulus] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    paths: dict[str, Path] = field(default_factory=dict)
    _items: dict[tuple[ItemLoader, Path], list[materials.LoadedItem]] = field(default_factory=dict)

    def path(self, typed: str, media: Sequence[Medium] = ()) -> Path:
        """Where a name in the study file leads. A file of one of these `media` may lack its ending."""
        if not typed:
            raise InputError("This is empty. Name a file or a folder.")
        is_bundled = typed.startswith(BUNDLED)
        root = materials.BUNDLED if is_bundled else self.folder
        path = _as_spelled_on_disk(root / typed.removeprefix(BUNDLED).replace("\\", "/"))
        if (self.confined or is_bundled) and not path.resolve().is_relative_to(root.resolve()):
            raise InputError(f"'{typed}' is outside the study's folder. Move it inside.")
        if media and not path.exists():
            path = _with_ending(path, media)
        if not path.exists():
            beside = [each.name for each in sorted(path.parent.glob("[!.]*"))]
            raise InputError(f"'{typed}' does not exist. {suggestion(path.name, beside)}")
        self.paths[typed] = path
        return path

    def keep(self, stimulus: materials.Stimulus) -> Media:
        self.stimuli[stimulus.digest] = stimulus
        ending = {"audio/wav": ".wav", "image/webp": ".webp"}.get(stimulus.media_type)
        ending = ending or guess_extension(stimulus.media_type)
        return Media(stimulus.name, f"{stimulus.digest}{ending}", stimulus.seconds)

    def keep_all(self, stimuli: Iterable[materials.Stimulus]) -> list[Media]:
        return [self.keep(stimulus) for stimulus in stimuli]

    def sound(self, typed: str) -> Media:
        """One spoken word."""
        return self.keep(materials.load_word(self.path(typed, [SOUND])))

    def spoken(self, typed: str) -> Media:
        """One spoken sentence, or several."""
        return self.keep(materials.load_narration(self.path(typed, [SOUND])))

    def picture(self, typed: str) -> Media:
        """One picture or video."""
        return self.keep(materials.load_object(self.path(typed, [PICTURE, VIDEO])))

    def word_items(self, typed: str | Sequence[str]) -> list[Item]:
        """The words of a file or folder, or of several, sorted by name."""
        return self._keep_items(typed, materials.load_word_items, [SOUND])

    def object_items(self, typed: str | Sequence[str]) -> list[Item]:
        """The objects of a file or folder, or of several, sorted by name."""
        return self._keep_items(typed, materials.load_object_items, [PICTURE, VIDEO])

    def _keep_items(self, typed: str | Sequence[str], load: ItemLoader, media: list[Medium]) -> list[Item]:
        loaded = []
        for name in [typed] if isinstance(typed, str) else typed:
            path = self.path(name, media)
            if (load, path) not in self._items:
                self._items[load, path] = load(path)
            loaded += self._items[load, path]
        return [self._keep_item(item) for item in materials.merge_items(loaded)]

    def _keep_item(self, item: materials.LoadedItem) -> Item:
        variants = {name: self.keep(each)._replace(name=item.name) for name, each in item.variants.items()}
        return Item(item.name, variants, item.tags)

    def text(self, typed: str) -> str:
        self.texts[typed] = re.sub(r"\r\n?", "\n", read_text(self.path(typed), MOST_TEXT_MEGABYTES))
        return self.texts[typed]

    def toml(self, typed: str) -> dict[str, Any]:
        source = self.text(typed)
        try:
            return tomllib.loads(source)
        except tomllib.TOMLDecodeError as error:
            place = re.search(r"at line (\d+)", str(error))
            line = source.split("\n")[int(place[1]) - 1][:500] if place else ""
            hint = next((f" {fix}" for slip, fix in _TOML_SLIPS.items() if re.search(slip, line)), "")
            raise InputError(f"{self.paths[typed]} is not valid TOML: {error}.{hint}") from None
        except RecursionError:
            raise InputError(f"{self.paths[typed]} nests its lists or tables too deeply.") from None

    def markdown(self, typed: str) -> str:
        """HTML in which the author's own tags are text, and pictures are served like any stimulus."""
        is_file = typed.lower().endswith((".md", ".txt")) and "\n" not in typed
        # Participants would be shown the file's name in place of its text.
        if _DOCUMENT.fullmatch(typed):
            raise InputError(f"'{typed}' cannot be shown. Save its text as a .md or .txt file.")
        if re.fullmatch(r"[\w.-]{1,64}", typed) and (self.folder / f"{typed}.md").exists():
            raise InputError(f"Give the file's whole name, '{typed}.md'.")
        parser = MarkdownIt("js-default")
        tokens = parser.parse(self.text(typed) if is_file else typed)
        for token in (child for line in tokens for child in line.children or ()):
            if token.type == "image":
                source = unquote(str(token.attrs["src"]))
                beside = is_file and not source.startswith(BUNDLED)
                picture = materials.load_picture(
                    self.path(str(Path(typed).parent / source) if beside else source)
                )
                token.attrs["src"] = f"../media/{self.keep(picture).file}"
            elif token.type == "link_open":
                # Leaving the page would interrupt the run.
                token.attrs.update(target="_blank", rel="noopener noreferrer")
        return str(parser.renderer.render(tokens, parser.options, {}))


def _as_spelled_on_disk(path: Path) -> Path:
    """An accent may be part of its letter or, as on a Mac, follow it. Nobody can see which."""
    if str(path).isascii() or path.exists():
        return path
    folder = _as_spelled_on_disk(path.parent)
    spellings = (folder / normalize(form, path.name) for form in ("NFC", "NFD"))
    return next(filter(Path.exists, spellings), folder / path.name)


def _with_ending(path: Path, media: Sequence[Medium]) -> Path:
    """The one file that has this name and an ending of these media, or else the path as it is."""
    name = normalize("NFC", path.name)
    found = [
        file
        for file in sorted(path.parent.glob("*"))
        if stimulus_name(file) == name and any(medium.claims(file) for medium in media)
    ]
    if len(found) > 1:
        raise InputError(f"'{name}' could be {found[0].name} or {found[1].name}. Give its ending.")
    return found[0] if found else path


def _loaded(load: Callable[[StudyFiles, Any], Any], *, may_be_list: bool = False) -> BeforeValidator:
    def validate(typed: Any, info: ValidationInfo) -> Any:
        if info.context is None:
            return typed
        names = typed if may_be_list and isinstance(typed, list) and typed else [typed]
        if not all(isinstance(name, str) and "\0" not in name for name in names):
            raise SettingError("Give this as text, in quotes.")
        with under():
            return load(info.context, typed)

    return BeforeValidator(validate)


def _narrations(files: StudyFiles, typed: str) -> dict[str, Media]:
    return {each.name: each for each in files.keep_all(materials.load_narrations(files.path(typed)))}


def _table_or_its_file(typed: Any, info: ValidationInfo) -> Any:
    with under():
        return info.context.toml(typed) if info.context and isinstance(typed, str) else typed


def _not_from_the_file(value: Any, info: ValidationInfo) -> Any:
    if info.context is not None:
        raise SettingError("daxlab works this out by itself. Remove the key.")
    return value


def bundled(folder: str) -> Any:
    """The default of a field that names a folder of bundled stimuli."""
    return Field(default=f"{BUNDLED}{folder}", validate_default=True)


T = TypeVar("T")
Computed = Annotated[T, BeforeValidator(_not_from_the_file)]
Markdown = Annotated[str, _loaded(StudyFiles.markdown)]
# An order asks nothing, so only its words and objects are stored.
StoredOrder = Annotated[Order, PlainSerializer(lambda order: [(each.words, each.objects) for each in order])]
OrderFile = Annotated[StoredOrder, _loaded(lambda files, typed: parse_order(files.text(typed), typed))]
Strings = Annotated[dict[str, str], BeforeValidator(_table_or_its_file)]
Speech = Annotated[dict[str, Media], _loaded(_narrations), Holds.FOLDER]
Words = Annotated[
    list[Media],
    _loaded(lambda files, typed: files.keep_all(materials.load_words(files.path(typed)))),
    Holds.FOLDER,
]
Pictures = Annotated[
    list[Media],
    _loaded(lambda files, typed: files.keep_all(materials.load_pictures(files.path(typed)))),
    Holds.FOLDER,
]
WordItems = Annotated[list[Item], _loaded(StudyFiles.word_items, may_be_list=True), Holds.FOLDER]
ObjectItems = Annotated[list[Item], _loaded(StudyFiles.object_items, may_be_list=True), Holds.FOLDER]
Sound = Annotated[Media, _loaded(StudyFiles.sound)]
Spoken = Annotated[Media, _loaded(StudyFiles.spoken)]
Picture = Annotated[Media, _loaded(StudyFiles.picture)]
