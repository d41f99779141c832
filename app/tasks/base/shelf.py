"""Study-file values that name files.

While a study file loads, a `Shelf` is the validation context and each name is replaced by what the file
holds. A stored version already holds the replacements, and is validated with no context.
"""

import re
import tomllib
from collections.abc import Callable, Iterable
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
from ...orders import Order, parse_order
from ...settings import SettingError, under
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


@dataclass
class Shelf:
    """The files that a study names. A `confined` study, one that was uploaded, stays inside its folder."""

    folder: Path
    confined: bool = False
    stimuli: dict[str, materials.Stimulus] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    paths: dict[str, Path] = field(default_factory=dict)

    def path(self, typed: str) -> Path:
        is_bundled = typed.startswith(BUNDLED)
        root = materials.BUNDLED if is_bundled else self.folder
        path = _as_spelled_on_disk(root / typed.removeprefix(BUNDLED).replace("\\", "/"))
        if (self.confined or is_bundled) and not path.resolve().is_relative_to(root.resolve()):
            raise InputError(f"'{typed}' is outside the study's folder. Move it inside.")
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


def _loaded(load: Callable[[Shelf, str], Any]) -> BeforeValidator:
    def validate(typed: Any, info: ValidationInfo) -> Any:
        if info.context is None:
            return typed
        if not isinstance(typed, str) or "\0" in typed:
            raise SettingError("Give this as text, in quotes.")
        with under():
            return load(info.context, typed)

    return BeforeValidator(validate)


def _narrations(shelf: Shelf, typed: str) -> dict[str, Media]:
    return {each.name: each for each in shelf.keep_all(materials.load_narrations(shelf.path(typed)))}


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
Markdown = Annotated[str, _loaded(Shelf.markdown)]
# An order asks nothing, so only its words and objects are stored.
StoredOrder = Annotated[Order, PlainSerializer(lambda order: [(each.words, each.objects) for each in order])]
OrderFile = Annotated[StoredOrder, _loaded(lambda shelf, typed: parse_order(shelf.text(typed), typed))]
Strings = Annotated[dict[str, str], BeforeValidator(_table_or_its_file)]
Speech = Annotated[dict[str, Media], _loaded(_narrations)]
Words = Annotated[
    list[Media], _loaded(lambda shelf, typed: shelf.keep_all(materials.load_words(shelf.path(typed))))
]
Pictures = Annotated[
    list[Media], _loaded(lambda shelf, typed: shelf.keep_all(materials.load_pictures(shelf.path(typed))))
]
