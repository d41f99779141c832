import pytest

from daxlab.errors import InputError
from daxlab.models.informative_speaker import learner, listener, meaning_probabilities, speaker

FACES = [{"face"}, {"face", "glasses"}, {"face", "glasses", "hat"}]


@pytest.mark.parametrize(
    ("extensions", "bet"), [((1, 1), 1 / 2), ((1, 2), 2 / 3), ((1, 3), 3 / 4), ((2, 3), 0.6)]
)
def test_the_papers_predictions(extensions, bet):
    assert meaning_probabilities(extensions) == pytest.approx([bet, 1 - bet])


def test_exponent_and_lapse():
    assert meaning_probabilities([1, 3], exponent=0) == pytest.approx([0.5, 0.5])
    assert meaning_probabilities([1, 3], exponent=2, lapse=0.5) == pytest.approx([0.7, 0.3])


def test_speaker_listener_and_learner_on_a_scene():
    assert speaker(FACES, 2) == pytest.approx({"face": 2 / 11, "glasses": 3 / 11, "hat": 6 / 11})
    assert listener(FACES, "glasses") == pytest.approx([0, 11 / 16, 5 / 16])
    assert learner(FACES, 1) == pytest.approx({"face": 0.4, "glasses": 0.6})


def test_impossible_scenes_are_refused():
    with pytest.raises(InputError, match="'beard'"):
        listener(FACES, "beard")
    with pytest.raises(InputError, match="at least one object"):
        meaning_probabilities([0, 2])
