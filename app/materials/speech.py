"""Folders of speech, as each file's content by its name."""

from ..errors import InputError
from .folders import BUNDLED
from .pseudowords import Lexicon, invent_words
from .scripts import Script, read_word_list, word_list
from .speaking import came_out_well, pronounce, speak_sentences, speak_word
from .voice import Voice

WORD_LIST = "pronunciations.txt"


def pseudoword_files(voice: Voice, lexicon: Lexicon, count: int, seed: int) -> dict[str, bytes]:
    """New pseudowords that can be mixed with the bundled ones, and the list that speaks them again."""
    bundled = read_word_list(BUNDLED / "words" / WORD_LIST).pronunciations.values()
    files, pronunciations = {}, {}
    for word, ipa in invent_words(seed, lexicon, voice.phonemes, bundled):
        if came_out_well(voice, sound := speak_word(voice, ipa)):
            files[f"{word}.wav"], pronunciations[word] = sound.wav(), ipa
        if len(files) == count:
            return files | {WORD_LIST: word_list(pronunciations).encode()}
    raise InputError(f"Only {len(files)} distinct words could be found. Ask for fewer.")


def word_files(voice: Voice, words: Script, *, monotone: bool, ending: str = ".wav") -> dict[str, bytes]:
    """A file for each word. `ending` is ".wav" or ".flac", which holds the same samples in less space."""
    files = {}
    for word in words.texts:
        phonemes = words.pronunciations.get(word) or pronounce(voice, word, {})
        sound = speak_word(voice, phonemes, monotone=monotone)
        files[word + ending] = sound.flac() if ending == ".flac" else sound.wav()
    return files


def narration_files(voice: Voice, script: Script) -> dict[str, bytes]:
    return {
        f"{name}.mp3": speak_sentences(voice, text, script.pronunciations).mp3()
        for name, text in script.texts.items()
    }
