"""Words and sentences as a study needs them, from whatever a voice makes of the text."""

# IPA only looks like other letters.
# ruff: noqa: RUF001

import re
from collections.abc import Mapping

import numpy as np

from ..errors import InputError
from .decoding import Samples
from .silence import WEAKEST_CONSONANT_DB
from .voice import Voice
from .waveform import Waveform

USUAL_WORD_SECONDS = 0.8
MOST_WORD_SECONDS = 1.0
WORD_SLOWNESS = (1.2, 1.05, 0.9)
MOST_MONOTONE_SEMITONES = 1.0

SENTENCE_SLOWNESS = 1.2
PAUSE_SECONDS = 0.45
STRESS_SLOWNESS = 1.4
STRESS_DB = 5
# From a stressed word's accent (0) to the end of its last vowel (1): multiples of the voice's usual pitch.
STRESS_CONTOUR = {0.0: 1.6, 0.25: 2.1, 0.55: 2.05, 1.0: 1.15}
STRESSED = re.compile(r"\*([^*]+)\*")
THROUGH_LAST_VOWEL = re.compile(r".*[aeiouyæøœɐɑɒɔəɚɛɜɨɪɯʊʌʏː]|.*")


def speak_word(voice: Voice, phonemes: str, *, monotone: bool = True) -> Waveform:
    """One word, said faster if it would otherwise be longer than most."""
    # Voices learn from sentences and slur a lone word, so it is cut out of one.
    before, after = voice.frame
    for slowness in WORD_SLOWNESS:
        sound, times = voice.say(before + phonemes + after, slowness)
        start = _quietest(sound, times[len(before) - 2] - 0.03, times[len(before)] + 0.02)
        stop = _quietest(sound, times[-len(after)], times[1 - len(after)] + 0.02)
        sound = Waveform(sound.samples[start:stop], sound.rate)
        if sound.trimmed(is_one_word=True, faintest_db=WEAKEST_CONSONANT_DB).seconds <= USUAL_WORD_SECONDS:
            break
    if monotone:
        sound = voice.reshaped(sound, 0, sound.seconds, {0: voice.usual_hertz})
    return sound.trimmed(is_one_word=True, faintest_db=WEAKEST_CONSONANT_DB).levelled()


def pitch_span(hertz: Samples) -> float:
    """Semitones from the 5th to the 95th percentile of pitch; infinite for a whisper."""
    if len(hertz) < 10:
        return float("inf")
    low, high = np.percentile(hertz, [5, 95])
    return float(12 * np.log2(high / low))


def came_out_well(voice: Voice, sound: Waveform) -> bool:
    return sound.seconds <= MOST_WORD_SECONDS and pitch_span(voice.pitch(sound)) <= MOST_MONOTONE_SEMITONES


def speak_sentences(voice: Voice, text: str, pronunciations: Mapping[str, str]) -> Waveform:
    """Unhurried speech with a pause after each sentence. A word in *stars* gets contrastive stress."""
    sentences = re.split(r"(?<=[.!?])\s+(?=.*\w)", " ".join(text.split()))
    spoken = [_sentence(voice, sentence, pronunciations) for sentence in sentences]
    sounds = [
        sound.trimmed(is_one_word=False, faintest_db=WEAKEST_CONSONANT_DB).levelled() for sound in spoken
    ]
    pause = np.zeros(round(PAUSE_SECONDS * sounds[0].rate))
    parts = [part for sound in sounds for part in (pause, sound.samples)]
    return Waveform(np.concatenate(parts[1:]), sounds[0].rate).levelled()


def pronounce(voice: Voice, text: str, pronunciations: Mapping[str, str]) -> str:
    """The text in IPA: the voice's own reading, except for the words given."""
    phonemes = voice.phonemes(text.replace("*", ""))
    for word, ipa in pronunciations.items():
        if re.search(rf"\b{re.escape(word)}\b", text, re.I):
            for start, stop in reversed(_places(phonemes, voice.phonemes(word))):
                phonemes = phonemes[:start] + ipa + phonemes[stop:]
    if not any(phoneme.isalpha() for phoneme in phonemes):
        raise InputError(f"The voice finds nothing to say in '{text}'.")
    return phonemes


def _sentence(voice: Voice, sentence: str, pronunciations: Mapping[str, str]) -> Waveform:
    phonemes = pronounce(voice, sentence, pronunciations)
    sound, times = voice.say(phonemes, SENTENCE_SLOWNESS)
    # From the last word back, because stretching one moves all that follows it.
    for word in reversed(list(STRESSED.finditer(sentence))):
        pattern = rf"\b{re.escape(word[1])}\b"
        places = _places(phonemes, pronounce(voice, word[1], pronunciations))
        if len(places) != len(re.findall(pattern, sentence, re.I)):
            raise InputError(
                f"'{word[1]}' cannot be stressed in '{sentence}'. Put stars round a whole, full word."
            )
        start, stop = places[len(re.findall(pattern, sentence[: word.start()], re.I))]
        sound = _stressed(voice, sound, phonemes[start:stop], times[start : stop + 1])
    return sound


def _quietest(sound: Waveform, start: float, stop: float) -> int:
    first, width = round(start * sound.rate), round(0.015 * sound.rate)
    stretch = sound.samples[first : round(stop * sound.rate)]
    return first + width // 2 + int(np.convolve(stretch**2, np.ones(width), "valid").argmin())


def _places(phonemes: str, word: str) -> list[tuple[int, int]]:
    """Where a word is said. In a sentence it may lose its accents, or gain a linking r."""
    pattern = "".join(f"[ˈˌ]?{re.escape(phoneme)}" for phoneme in word if phoneme not in "ˈˌ")
    return [match.span() for match in re.finditer(rf"(?<!\w){pattern}ɹ?(?!\w)", phonemes)]


def _stressed(voice: Voice, sound: Waveform, phonemes: str, times: Samples) -> Waveform:
    """Higher, longer and louder: what English speakers do to a word that they contrast."""
    start, stop = times[0], times[-1]
    accent = times[max(phonemes.find("ˈ"), 0)]
    voiced = times[len(THROUGH_LAST_VOWEL.findall(phonemes)[0])] - accent
    hertz = {accent + share * voiced: height * voice.usual_hertz for share, height in STRESS_CONTOUR.items()}
    seconds = np.arange(len(sound.samples)) / sound.rate
    decibels = np.interp(seconds, [start - 0.02, start, stop, stop + 0.02], [0, STRESS_DB, STRESS_DB, 0])
    louder = Waveform(sound.samples * 10 ** (decibels / 20), sound.rate)
    return voice.reshaped(louder, start, stop, hertz, STRESS_SLOWNESS)
