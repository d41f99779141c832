"""What a voice is asked to say: a list of words, or a script of named sentences."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from ..errors import InputError
from ..files import read_text
from .folders import MOST_FILES

MOST_SENTENCE_CHARACTERS = 2000
NAME = re.compile(r"""[^\W_][^\x00-\x1f<>:"/\\|?*,;]{0,49}""")
BULLET = re.compile(r"^(?:\d+[.)]|[-*•])\s+")
WORD_WITH_IPA = re.compile(r'(.+?)[\s,;"]+/([^/]+)/')
HEADER = re.compile(r'(pseudo|non)?words?([\s,;"]+(ipa|pronunciations?))?:?', re.IGNORECASE)


@dataclass(frozen=True)
class Script:
    texts: dict[str, str]
    """What to say, by the name of its file."""
    pronunciations: dict[str, str]
    """IPA for the words that the voice is not to read by its own rules."""


def read_word_list(path: Path) -> Script:
    """A word a line, optionally followed by its /IPA/."""
    words: list[tuple[str, str]] = []
    pronunciations = {}
    for number, line in enumerate(normalize("NFC", read_text(path, 1)).splitlines(), 1):
        # A spreadsheet leaves quotes, and separators for its empty columns.
        word = BULLET.sub("", line.replace("\N{NO-BREAK SPACE}", " ").strip(' \t,;"'))
        if not word or word.startswith("#") or (not words and HEADER.fullmatch(word)):
            continue
        if with_ipa := WORD_WITH_IPA.fullmatch(word):
            word = with_ipa[1]
            pronunciations[word] = with_ipa[2]
        words.append((word, f"{path}, line {number}"))
    _check_names(words, path, "Put one word on each line, and start a title or note with #.")
    return Script({word: word for word, _ in words}, pronunciations)


def word_list(pronunciations: dict[str, str]) -> str:
    """The text that `read_word_list` reads."""
    return "".join(f"{word} /{ipa}/\n" for word, ipa in sorted(pronunciations.items()))


def read_script(path: Path) -> Script:
    """Lines of `name = "Sentences."`, then optionally a `[pronunciations]` table of `word = "IPA"`."""
    try:
        texts = tomllib.loads(normalize("NFC", read_text(path, 1)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f'{path}: {error}. Write each line as name = "What to say."') from None
    pronunciations = texts.pop("pronunciations") if isinstance(texts.get("pronunciations"), dict) else {}
    for name, text in [*texts.items(), *pronunciations.items()]:
        if not isinstance(text, str) or not text.strip() or len(text) > MOST_SENTENCE_CHARACTERS:
            raise InputError(
                f"{path}: '{name}' must be text in quotes, of 1 to {MOST_SENTENCE_CHARACTERS:,} characters. "
                "The only table is [pronunciations]."
            )
    _check_names([(name, str(path)) for name in texts], path, "Use letters, digits and hyphens.")
    return Script(texts, pronunciations)


def _check_names(names_and_places: Iterable[tuple[str, str]], path: Path, fix: str) -> None:
    seen = set()
    for name, place in names_and_places:
        if not NAME.fullmatch(name):
            raise InputError(f"{place}: {name[:60]!r} cannot name a sound file. {fix}")
        if name.casefold() in seen:
            raise InputError(f"{place}: '{name}' comes twice. Remove one.")
        seen.add(name.casefold())
    if not 1 <= len(seen) <= MOST_FILES:
        raise InputError(f"{path} has {len(seen):,} things to say; it needs 1 to {MOST_FILES:,}.")
