"""English-like words of two syllables that are not English, and not like each other."""

# IPA only looks like other letters.
# ruff: noqa: RUF001

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random

from .phonemes import VOWELS, distance, neighbours, sounds_of_arpabet, sounds_of_ipa

LEAST_DISTANCE = 3
MOST_FAILURES_IN_A_ROW = 20_000

# Each table is a choice between kinds, then within a kind; so plain sounds are commoner than clusters.
CONSONANTS = "b ch d f g h j k l m n p r s sh t v w y z"
ONSETS = (CONSONANTS, CONSONANTS, "bl br dr fl fr gl gr kl kr pl pr sk sl sm sn sp st sw tr tw")
SHORT_VOWELS = ("a e i o u",)
LONG_VOWELS = ("ai ar ee oa oi oo or ur",)
AFTER_SHORT = (
    "bb ck dd ff gg ll mm nn pp ss zz sh",
    "lb ld lf lk lm lp lv mb mp nch nd nj nk ns nt nv nz sk sp st",
)
AFTER_LONG = ("b d f g k l m n p sh t v z",)
ENDINGS = (
    "o oo ee y",
    "el en er et ex ik im in ish it ix on um us",
    "ak am an ash ent id ig ok oon op os ut",
)
# Spellings that readers say in more than one way, such as a soft g or a vowel after w.
AMBIGUOUS = re.compile("g[eiy]|w[ao]|wu|yu|oo[dk]|[ao]l[^l]|[pbf]u[ls]")
TROCHEE = re.compile(f"[^{VOWELS}]+[{VOWELS}][^{VOWELS}]+[{VOWELS}][^{VOWELS}]*")


class Lexicon:
    """Real words and names, to keep away from."""

    def __init__(self, pronunciations: Mapping[str, list[list[str]]], offensive: Iterable[str]) -> None:
        sounds = {word: [sounds_of_arpabet(way) for way in ways] for word, ways in pronunciations.items()}
        self._spellings = set(sounds)
        self._sounds = {way for ways in sounds.values() for way in ways}
        self._offensive_spellings = {word for word in offensive if len(word) >= 3}
        self._offensive_sounds = {
            way for word in self._offensive_spellings for way in sounds.get(word, []) if len(way) >= 3
        }

    def allows(self, spelling: str, sounds: str) -> bool:
        stem = re.sub(f"[{VOWELS}][^{VOWELS}]*$", "", sounds)
        return (
            spelling not in self._spellings
            and stem not in self._sounds
            and self._offensive_spellings.isdisjoint(_stretches(spelling))
            and self._offensive_sounds.isdisjoint(_stretches(sounds))
            and self._sounds.isdisjoint(neighbours(sounds))
        )


def invent_words(
    seed: int, lexicon: Lexicon, pronounce: Callable[[str], str], taken: Iterable[str] = ()
) -> Iterator[tuple[str, str]]:
    """Spellings with their IPA, unlike the IPA already `taken`, for as long as new ones can be found."""
    random = Random(seed)
    chosen = [sounds_of_ipa(ipa) for ipa in taken]
    failures = 0
    while failures < MOST_FAILURES_IN_A_ROW:
        failures += 1
        spelling = _spelling(random)
        if AMBIGUOUS.search(spelling):
            continue
        ipa = pronounce(spelling)
        sounds = sounds_of_ipa(ipa)
        if _is_trochee(ipa, sounds) and lexicon.allows(spelling, sounds) and _is_distinct(sounds, chosen):
            chosen.append(sounds)
            failures = 0
            yield spelling, ipa


def _spelling(random: Random) -> str:
    middle = random.choice([(SHORT_VOWELS, AFTER_SHORT), (LONG_VOWELS, AFTER_LONG)])
    return "".join(random.choice(random.choice(table).split()) for table in (ONSETS, *middle, ENDINGS))


def _is_trochee(ipa: str, sounds: str) -> bool:
    before_stress = sounds_of_ipa(ipa.partition("ˈ")[0])
    return bool(TROCHEE.fullmatch(sounds)) and set(before_stress).isdisjoint(VOWELS)


def _is_distinct(sounds: str, others: Iterable[str]) -> bool:
    return all(other[:3] != sounds[:3] and distance(sounds, other) >= LEAST_DISTANCE for other in others)


def _stretches(text: str) -> Iterator[str]:
    return (text[start:stop] for stop in range(len(text) + 1) for start in range(stop))
