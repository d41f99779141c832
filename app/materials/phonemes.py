"""How alike two English pronunciations are, with differences of accent ignored."""

# IPA only looks like other letters.
# ruff: noqa: RUF001

import re
from collections.abc import Iterable, Iterator

# A sound is one character: ARPAbet's name, then the ways that Piper writes it.
SOUNDS = {
    "A": "EY eɪ eə", "I": "AY aɪ", "Y": "OY ɔɪ", "O": "OW əʊ", "W": "AW aʊ", "a": "AE a æ", "e": "EH ɛ",
    "i": "IH ɪ", "E": "IY iː i ɪə iə", "o": "AA AO ɒ ɑː ɔː", "u": "AH ʌ", "U": "UW UH uː ʊ ʊə", "R": "ER ɜː",
    "@": "AH0 IH0 ER0 ə ɐ", "C": "CH tʃ", "J": "JH dʒ", "S": "SH ZH ʃ ʒ", "T": "TH DH θ ð", "N": "NG ŋ",
    "g": "G ɡ", "h": "HH h", "r": "R ɹ", "y": "Y j",
} | {letter: f"{letter.upper()} {letter}" for letter in "bdfklmnpstvwz"}  # fmt: skip
VOWELS = "AIYOWaeiEouUR@"
SOUND_OF = {spelling: sound for sound, spellings in SOUNDS.items() for spelling in spellings.split()}
IPA_SOUND = re.compile("|".join(sorted(SOUND_OF, key=len, reverse=True)))
SILENT_R = re.compile(f"r(?![{VOWELS}])")


def sounds_of_ipa(ipa: str) -> str:
    return _unaccented(SOUND_OF[phoneme] for phoneme in IPA_SOUND.findall(ipa))


def sounds_of_arpabet(phonemes: Iterable[str]) -> str:
    return _unaccented(SOUND_OF.get(phoneme) or SOUND_OF[phoneme[:-1]] for phoneme in phonemes)


def distance(first: str, second: str) -> int:
    """The fewest sounds to add, drop or change to turn one word into the other."""
    previous = list(range(len(second) + 1))
    for row, sound in enumerate(first, 1):
        current = [row]
        for column, other in enumerate(second):
            current.append(
                min(previous[column] + (sound != other), previous[column + 1] + 1, current[-1] + 1)
            )
        previous = current
    return previous[-1]


def neighbours(sounds: str) -> Iterator[str]:
    """Everything at a distance of at most one."""
    for place in range(len(sounds) + 1):
        for sound in ("", *SOUNDS):
            yield sounds[:place] + sound + sounds[place:]
            yield sounds[:place] + sound + sounds[place + 1 :]


def _unaccented(sounds: Iterable[str]) -> str:
    text = SILENT_R.sub("", "".join(sounds))
    # After the first syllable, dictionaries disagree over which short vowel is a schwa.
    return re.sub(f"([{VOWELS}])(.*)", lambda word: word[1] + re.sub("[iu]", "@", word[2]), text)
