# ruff: noqa: RUF001
from io import BytesIO
from itertools import combinations, islice

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from daxlab.errors import InputError
from daxlab.materials.phonemes import distance, neighbours, sounds_of_arpabet, sounds_of_ipa
from daxlab.materials.pseudowords import Lexicon, invent_words
from daxlab.materials.scripts import Script, read_script, read_word_list
from daxlab.materials.speaking import pronounce, speak_sentences, speak_word
from daxlab.materials.speech import narration_files, pseudoword_files, word_files
from daxlab.materials.waveform import Waveform

NOTHING = Lexicon({}, [])


class Hummer:
    """Stands in for Piper: it reads letters as phonemes, and hums a tenth of a second for each."""

    usual_hertz = 200
    frame = ("ab, ", ", ba.")

    def __init__(self):
        self.reshapings = []

    def phonemes(self, text):
        return text.lower().translate(str.maketrans({"e": "ɛ", "o": "ɒ", "r": "ɹ", "g": "ɡ", "u": "ʌ"}))

    def say(self, phonemes, slowness):
        hum = np.sin(np.arange(round(800 * slowness)) * np.pi / 20)
        samples = np.concatenate([hum * phoneme.isalpha() for phoneme in phonemes])
        return Waveform(samples, 8000), np.arange(len(phonemes) + 1) * slowness / 10

    def pitch(self, sound):
        return np.full(20, 200.0)

    def reshaped(self, sound, start, stop, hertz, slowness=1):
        self.reshapings.append((start, stop, max(hertz.values()), slowness))
        return sound


class TrocheeHummer(Hummer):
    def phonemes(self, text):
        return "ˈ" + super().phonemes(text)


@pytest.mark.parametrize(
    ("ipa", "arpabet"),
    [("ɡˈɑːdən", "G AA1 R D AH0 N"), ("tʃˈɪkɪn", "CH IH1 K AH0 N"), ("ɹˈəʊvə", "R OW1 V ER0")],
)
def test_the_voice_and_the_dictionary_agree_despite_their_accents(ipa, arpabet):
    assert sounds_of_ipa(ipa) == sounds_of_arpabet(arpabet.split())


@settings(derandomize=True, max_examples=200)
@given(st.text("bda", max_size=4), st.text("bda", max_size=4))
def test_neighbours_are_the_words_one_sound_away(first, second):
    assert (distance(first, second) <= 1) == (second in set(neighbours(first)))


def test_real_near_real_and_offensive_words_are_not_allowed():
    lexicon = Lexicon(
        {"rabbit": [["R", "AE1", "B", "AH0", "T"]], "damn": [["D", "AE1", "M"]], "fan": [["F", "AE1", "N"]]},
        ["damn"],
    )
    assert lexicon.allows("zibbo", "zibO")
    for spelling, sounds in [
        ("rabbit", "zibO"), ("rabbut", "rab@t"), ("zabbit", "zab@t"), ("fanno", "fanO"),
        ("damnik", "zibO"), ("dambo", "dambO"),
    ]:  # fmt: skip
        assert not lexicon.allows(spelling, sounds), spelling


def test_invented_words_follow_the_seed_and_keep_their_distance():
    def invent(seed, taken=()):
        return dict(islice(invent_words(seed, NOTHING, TrocheeHummer().phonemes, taken), 20))

    first = invent(1)
    assert first == invent(1) != invent(2)
    together = [*first.values(), *invent(1, first.values()).values()]
    assert min(distance(*map(sounds_of_ipa, pair)) for pair in combinations(together, 2)) >= 3


def test_pseudowords_come_with_the_list_that_speaks_them_again(tmp_path):
    files = pseudoword_files(TrocheeHummer(), NOTHING, count=3, seed=1)
    (tmp_path / "list.txt").write_bytes(files.pop("pronunciations.txt"))
    assert len(files) == 3
    assert word_files(Hummer(), read_word_list(tmp_path / "list.txt"), monotone=True) == files


@pytest.mark.parametrize(("word", "seconds"), [("dax", 0.36), ("daxdaxda", 0.72)])
def test_a_word_is_cut_from_its_frame_and_hurried_if_long(word, seconds):
    assert speak_word(Hummer(), word).seconds == pytest.approx(seconds, abs=0.02)


def test_only_the_starred_word_is_stressed():
    voice = Hummer()
    speak_sentences(voice, "Hi! A dax, a *dax*.", {})
    assert voice.reshapings == [pytest.approx((9 * 0.12, 12 * 0.12, 420, 1.4))]


def test_sentences_are_separated_by_a_pause():
    clip = narration_files(Hummer(), Script({"hi": "Hi! Hi."}, {}))["hi.mp3"]
    assert soundfile.info(BytesIO(clip)).duration == pytest.approx(0.24 + 0.45 + 0.24, abs=0.03)


def test_a_pronunciation_replaces_whole_words_only():
    assert pronounce(Hummer(), "Pip, pippin, pip.", {"Pip": "piph"}) == "piph, pippin, piph."


@pytest.mark.parametrize(("text", "message"), [("...", "nothing to say"), ("A *da*x.", "cannot be stressed")])
def test_what_cannot_be_said_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        speak_sentences(Hummer(), text, {})


@pytest.mark.parametrize(
    "text",
    [
        "bosa\nñandú\nel gato",
        "\ufeffbosa \r\n\r\nn\u0303andu\u0301\r\n el gato\r\n",
        "bosa\rñandú\rel\u00a0gato\r",
        '"bosa",,\nñandú;\nel gato\t\n,,\n',
        "# My words\n1. bosa\n2) ñandú\n- el gato",
        "Word\nbosa\nñandú\nel gato",
        '"word","IPA"\n"bosa","/bosa/"\nñandú;/ɲandu/\nel gato,',
    ],
)
def test_a_list_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "words.txt").write_bytes(text.encode())
    assert list(read_word_list(tmp_path / "words.txt").texts) == ["bosa", "ñandú", "el gato"]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_word_list, "bosa\nBosa", "line 2: 'Bosa' comes twice"),
        (read_word_list, "bosa, manu", "line 1: .* one word on each line"),
        (read_word_list, "bosa\tmanu", "line 1: .* one word on each line"),
        (read_word_list, "../bosa", "line 1: .* cannot name"),
        (read_word_list, "\n", "0 things to say"),
        (read_script, "hello = Hi", "line 1"),
        (read_script, "hello = 3", "'hello' must be text"),
        (read_script, '"a/b" = "Hi"', "cannot name"),
    ],
)
def test_a_faulty_list_or_script_is_refused_with_the_place(tmp_path, read, text, message):
    (tmp_path / "file").write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "file")
