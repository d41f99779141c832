"""What holds for every response format."""

from collections import Counter
from math import log
from pathlib import Path
from random import Random

import pytest

import daxlab
from daxlab.analysis.fitting import Sample
from daxlab.episodes import FORMATS, Episode, Names, Offer, Question, Trial
from tests.support.manual import manuals_file

PLAYER_FORMATS = Path(__file__).parents[2] / "static/player/formats"
OFFER = Offer(options=(3, 1, 4), target=(1,), names=Names({3: "mip", 4: "tove"}))


def test_each_format_has_both_of_its_modules():
    assert {path.stem for path in PLAYER_FORMATS.glob("*.js")} == set(FORMATS)


@pytest.mark.parametrize("name", FORMATS)
def test_a_response_survives_the_player_and_a_table(name):
    response_format, random = FORMATS[name], Random(1)
    for _ in range(50):
        response = response_format.draw([0.5, 0.3, 0.2], OFFER, random)
        sent = response_format.as_player_sends(response, OFFER.options)
        assert response_format.from_player(sent, OFFER.options) == response
        assert response_format.read(response_format.write(response, OFFER), OFFER) == response


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("sent", [None, True, 0, 4, 1.0, " ", {}, [1, 1, 2], [[1]], [101, -1, 0], "x" * 201])
def test_what_the_player_could_not_have_sent_is_refused(name, sent):
    with pytest.raises(ValueError, match=r"\w"):
        FORMATS[name].from_player(sent, OFFER.options)


def test_no_format_rewords_anothers_text():
    keys = [key for each in FORMATS.values() for key in each.strings]
    assert len(keys) == len(set(keys))


@pytest.fixture
def with_manuals_format(monkeypatch):
    module = {"__name__": "daxlab.episodes.formats.reject", "__package__": "daxlab.episodes.formats"}
    exec(manuals_file("app/episodes/formats/reject.py"), module)
    monkeypatch.setitem(FORMATS, "reject", module["FORMAT"])


@pytest.mark.parametrize("name", [*FORMATS, "reject"])
def test_responses_are_drawn_as_often_as_their_likelihood_says(with_manuals_format, name):
    response_format, random, draws = FORMATS[name], Random(1), 1500
    of_option = dict(zip(OFFER.options, [0.7, 0.2, 0.1], strict=True))
    drawn = Counter(response_format.draw([*of_option.values()], OFFER, random) for _ in range(draws))
    for response, times in drawn.most_common(3):
        scored = response_format.scored(response, OFFER.options)
        assert scored or not response_format.shows_options
        if scored:
            needed = [of_option[option] for option in scored.options]
            expected = draws * response_format.probability(needed, scored.detail)
            assert times == pytest.approx(expected, abs=4 * expected**0.5)


def test_the_manuals_format_is_read_judged_and_given_its_likelihood(with_manuals_format, tmp_path):
    (table := tmp_path / "trials.csv").write_text(
        "participant,trial,phase,word,objects,respond,response\n"
        "p,1,training,a,a,,\np,2,training,b,b,,\np,3,training,c,c,,\n"
        "p,4,test,a,a b c,reject,a\np,5,test,a,a b c,reject,b\n"
    )
    responses = daxlab.load_data(table).responses
    # Ruling out the right object chooses nothing, and yet is no "don't know".
    assert responses.select("correct", "previous_guess").rows() == [(0, None), (1, "wrong")]
    # The learner chooses a, b and c with the probabilities 0.8, 0.1 and 0.1.
    score = daxlab.score(table, "co-occurrence", {"lapse": 0.3})
    assert score.log_likelihood == pytest.approx(log(0.2 / 2) + log(0.9 / 2))


def test_a_format_is_not_taken_for_a_pick_because_its_chance_level_is_a_picks(with_manuals_format):
    questions = tuple(Question(1, name, answer=(1, 2), response=(3,)) for name in ("reject", "choose"))
    sample = Sample.of([[Episode((Trial((1,), (1, 2, 3, 4), "test", questions),))]])
    assert sample.right_or_wrong.rows["question"].to_list() == [1]


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_has_its_words_for_the_methods(name):
    verb, preposition = FORMATS[name].in_methods
    assert verb
    assert bool(preposition) == FORMATS[name].shows_options
