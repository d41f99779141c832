"""The field's designs, and what defines each: a check of one participant's rows of trials.csv."""

from collections import Counter, defaultdict
from itertools import groupby, pairwise
from pathlib import Path

from daxlab.studies import bundled_studies
from daxlab.studies.loading import BUNDLED_FOLDER

EXAMPLES = Path(__file__).parents[2] / "examples"
# Each design's check, by its study's name.
DESIGNS = {}


def design(*names):
    def register(check):
        DESIGNS.update(dict.fromkeys(names, check))
        return check

    return register


def source(name):
    """What a command is given to run this design."""
    return next((str(path) for path in (EXAMPLES / name, EXAMPLES / f"{name}.toml") if path.exists()), name)


def picture_of(name):
    if name in bundled_studies():
        return BUNDLED_FOLDER / f"pictures/{name}.webp"
    return EXAMPLES / (f"{name}/picture.webp" if (EXAMPLES / name).is_dir() else f"pictures/{name}.webp")


def consent_fields(study):
    """What a parent fills in."""
    return {"age_years": study.children.ages[-1], "language_exposure": 100} if study.children else {}


def where(rows, **cells):
    found = [row for row in rows if all(row[column] == value for column, value in cells.items())]
    assert found, cells
    return found


def grouped(rows, *columns):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return list(groups.values())


def values(rows, column):
    return {row[column] for row in rows}


def objects(row):
    return row["objects"].split()


def meetings(rows):
    """How often each object was on these rows, commonest first."""
    return [times for _, times in Counter(each for row in rows for each in objects(row)).most_common()]


def exemplar(row, shown):
    return row["exemplars"].split("|")[objects(row).index(shown)]


def sizes(rows):
    return {len(objects(row)) for row in rows}


@design("yu-smith")
def each_word_always_meets_its_object(rows):
    words = grouped(where(rows, phase="training"), "word")
    assert [len(word) for word in words] == [6] * 18
    assert all(row["word"] in objects(row) for row in rows)
    assert sizes(where(rows, phase="training")) == {int(rows[0]["condition"][0])}


@design("zipf-uniform")
def frequencies_are_skewed_or_even(rows):
    frequencies = sorted(map(len, grouped(where(rows, phase="training"), "word")))
    assert sum(frequencies) == 18 * 6
    assert frequencies[-1] > 10 * frequencies[0] if rows[0]["condition"] == "zipf" else frequencies[0] == 6


@design("suanda2014")
def diversity_varies_and_foils_are_strangers(rows):
    assert [row["word"] for row in where(rows, practice="1")] == ["dog", "ball", "cup"]
    companions = {"high": [1, 1, 1, 1], "medium": [2, 1, 1], "low": [3, 1]}[rows[0]["condition"]]
    tests = where(rows, stage="test")
    assert [row["word"] for row in tests] == list("36185274")
    for test in tests:
        learned = where(rows, stage="learn", word=test["word"])
        assert meetings(learned) == [4, *companions]
        assert {each for row in learned for each in objects(row)} & set(objects(test)) == {test["word"]}


@design("vlach-johnson2013")
def each_subset_has_its_lag(rows):
    for subset, lag in ("massed", "1"), ("interleaved", "6"):
        assert values(where(rows, stage="learn", subset=subset), "lag") == {"", lag}
        assert len(where(rows, stage="test", subset=subset)) == 6


@design("benitez2020")
def lags_follow_the_condition(rows):
    lags = [int(row["lag"]) for row in where(rows, stage="learn") if row["lag"]]
    allowed = {"massed": range(1, 3), "interleaved": range(3, 12), "unstructured": range(1, 12)}
    assert len(lags) == 16
    assert set(lags) <= set(allowed[rows[0]["condition"]])


@design("escudero2016")
def minimal_pairs_are_tied_and_have_three_talkers(rows):
    assert all(row["word_stimulus"] == row["word"] for row in rows)
    assert all(len(values(word, "talker")) == 3 for word in grouped(where(rows, stage="learn"), "word"))
    assert {len(trial) for trial in grouped(where(rows, stage="test"), "word", "pair_type")} == {2}
    assert {each[1:] for row in where(rows, pair_type="consonant") for each in objects(row)} == {"on"}


@design("vouloumanos2008")
def tests_compare_objects_met_at_set_rates(rows):
    for test in where(rows, stage="test"):
        met = Counter(row["objects"] for row in where(rows, stage="learn", word=test["word"]))
        (foil,) = set(objects(test)) - {test["target"]}
        assert f"{met[test['target']]}v{met[foil]}" == test["meetings"]


@design("trueswell2013")
def foils_are_capped_and_exemplars_are_new(rows):
    for word in grouped(rows, "word"):
        own, commonest_foil, *_ = meetings(word)
        assert (own, sizes(word)) == (5, {5})
        assert commonest_foil <= 2
        assert len({exemplar(row, row["word"]) for row in word}) == 5
        assert all(later["previous_correct"] == earlier["correct"] != "" for earlier, later in pairwise(word))


@design("yurovsky2015-exp1", "yurovsky2015-exp2")
def second_trials_follow_the_choice(rows):
    assert sizes(rows) == {int(rows[0]["referents"])}
    assert len(where(rows, practice="1")) == 4
    trials = where(rows, stage="words")
    firsts, seconds = where(trials, phase="training"), where(trials, phase="test")
    kinds = [row["trial_type"] for row in seconds]
    assert (len(kinds), kinds[0]) == (8, rows[0]["first"])
    assert all(earlier != later for earlier, later in pairwise(kinds))
    for first, second in zip(firsts, seconds, strict=True):
        assert int(second["trial"]) - int(first["trial"]) == int(first["interval"])
        assert set(objects(first)) & set(objects(second)) == {second["target"]}
        assert (second["target"] == first["response"]) == (second["trial_type"] == "same")
        if second["trial_type"] == "new-label":
            assert len(where(trials, word_stimulus=second["word_stimulus"])) == 1
        else:
            assert second["word_stimulus"] == first["word_stimulus"]
    pictures = [picture for row in trials for picture in row["object_stimuli"].split("|")]
    assert len(set(pictures)) == len(pictures) - 8


@design("medina2011")
def a_guess_and_a_rating_follow_each_clip(rows):
    assert all(row["respond"] == "type" and row["response"] and row["confidence"] for row in rows)
    informative = {"first": 0, "middle": 2, "last": 4}[rows[0]["informative_clip"]]
    for word in grouped(rows, "word"):
        assert len(values(word, "exemplars")) == 5
        assert word[informative]["exemplars"] == "1"


@design("yurovsky2013")
def both_meanings_are_among_the_four_that_are_ranked(rows):
    for word_type, meanings in ("single", 1), ("double", 2):
        for test in where(rows, stage="test", word_type=word_type):
            assert len(set(test["target"].split()) & set(objects(test))) == meanings
            assert sorted(test["response"].split()) == sorted(objects(test))
            assert meetings(where(rows, stage="learn", word=test["word"])).count(6) == meanings
    assert sizes(rows) == {4}


@design("kachergis2012")
def each_word_is_tested_without_either_object(rows):
    for block in grouped(rows, "block"):
        early = [row for row in block if row["stage"] == "early"]
        assert len(early) == 6 * int(block[0]["condition"].removeprefix("early-"))
        for test in where(block, stage="companion"):
            assert test["word"] not in objects(test)
            assert test["target"] in objects(where(block, stage="late", word=test["word"])[0])
            assert test["target"] not in objects(where(block, stage="own", word=test["word"])[0])
        assert sizes(where(block, phase="test")) == {11}


@design("kachergis2013")
def what_is_picked_is_named(rows):
    trials = grouped(where(rows, condition="active", phase="training"), "trial")
    assert len(trials) == 27
    for trial in trials:
        assert values(trial, "word") == set(objects(trial[0]))
        assert (len(trial), len(trial[0]["picked_from"].split())) == (4, 18)
    assert values(where(rows, condition="passive"), "picked_from") == {""}


@design("roembke2016")
def foils_come_at_their_rates(rows):
    assert len([row for row in rows if row["response"]]) == 480
    assert all(meetings(word)[:3] == [60, 36, 24] for word in grouped(rows, "word"))


@design("smith2011")
def a_guess_among_all_follows_each_exposure(rows):
    for exposure, guess in zip(rows[::2], rows[1::2], strict=True):
        assert (exposure["response"], len(objects(exposure))) == ("", int(exposure["context"]) + 1)
        assert set(objects(exposure)) < set(objects(guess))
        assert (guess["word"], len(objects(guess))) == (exposure["word"], 15)
    for condition, runs in ("massed", 3), ("spread", 36):
        assert len(list(groupby(row["word"] for row in where(rows, condition=condition)))) == runs


@design("koehne2013")
def the_second_object_is_on_three_set_trials(rows):
    encounters = {"early": "123", "late": "456", "odd": "135", "even": "246"}
    for test in where(rows, stage="test"):
        learned = where(rows, stage="learn", word=test["word"])
        with_second = [row["encounter"] for row in learned if test["target"] in objects(row)]
        assert "".join(with_second) == encounters[test["subset"]]
        assert meetings(learned)[:3] == [6, 3, 1]
        assert test["word"] not in objects(test)


@design("kachergis-yu2017")
def every_word_gets_a_response_in_one_condition(rows):
    for condition, responds in ("responding", True), ("passive", False):
        training = where(rows, condition=condition, phase="training")
        assert [bool(row["response"]) for row in training] == [responds] * 27 * 4
        assert sizes(where(rows, condition=condition, phase="test")) == {18}


@design("monaghan2015")
def a_sentence_describes_one_of_two_scenes(rows):
    for marker, noun, other_marker, verb in grouped(rows, "trial"):
        assert (marker["word_stimulus"], other_marker["word_stimulus"]) == ("tha", "noo")
        assert verb["target"] == f"{noun['word']}-{verb['word']}"
        assert verb["response"] in objects(verb)
        assert not noun["response"]


@design("poepsel-weiss2016")
def each_object_has_a_word_from_each_talker(rows):
    tests = grouped(where(rows, stage="test"), "target")
    assert [values(words, "talker") for words in tests] == [{"cori", "john"}] * 9
    assert values(where(rows, vocabulary="second"), "talker") == {"john"}


@design("chen-yu2017")
def the_tests_exemplars_are_held_out(rows):
    def shown(stage):
        return {(each, exemplar(row, each)) for row in where(rows, stage=stage) for each in objects(row)}

    assert (len(shown("learn")), len(shown("test"))) == (12 * 6, 12 * 2)
    assert shown("learn").isdisjoint(shown("test"))


@design("lewis-frank2018")
def the_examples_stay_in_view(rows):
    assert len(rows) == 2 * 12
    for naming, test in zip(rows[::2], rows[1::2], strict=True):
        assert (test["word"], test["respond"], len(objects(test))) == (naming["word"], "select", 24)
        assert set(test["above"].split()) == set(objects(naming))
        assert set(objects(test)).isdisjoint(objects(naming))


@design("frank-goodman2012")
def each_role_bets_once(rows):
    (bet,) = where(rows, respond="bet")
    asked = {
        "speaker": ("words", "circle"),
        "listener": ("objects", "blue-square"),
        "salience": ("objects", ""),
    }
    assert (bet["over"], bet["target"]) == asked[bet["condition"]]
    assert bet["response"]


@design("bohn2021")
def one_object_is_new_to_the_speaker(rows):
    assert len(rows) == 3 * 12
    for sees, away, asks in zip(rows[::3], rows[1::3], rows[2::3], strict=True):
        assert (away["above"], away["objects"], asks["above"]) == ("nobody", asks["objects"], sees["above"])
        assert (sees["objects"] != asks["target"]) == (asks["discourse"] == "congruent")


@design("mutual-exclusivity")
def familiar_words_are_tied_to_their_things(rows):
    for row in where(rows, word_type="familiar"):
        assert row["word_stimulus"] == row["object_stimuli"].split("|")[objects(row).index(row["word"])]
    for row in where(rows, word_type="novel"):
        assert sorted(each.startswith("object-") for each in row["object_stimuli"].split("|")) == [
            False,
            True,
        ]


@design("written-words")
def any_script_can_be_written(rows):
    assert values(rows, "condition") == {"spoken", "written", "both", "cyrillic"}
    assert "мипа" in values(where(rows, condition="cyrillic"), "word_stimulus")
    assert len(where(rows, over="words", respond="choose")) == 6


@design("feedback")
def practice_stops_at_the_criterion(rows):
    learned = where(rows, stage="learn")
    assert values(learned, "feedback") == {
        {"told": "right-or-wrong", "shown": "answer"}[rows[0]["condition"]]
    }
    *earlier, last = [sum(row["correct"] == "1" for row in each) for each in grouped(learned, "repetition")]
    assert all(right < 5 for right in earlier)
    assert last >= 5 or len(earlier) == 7
