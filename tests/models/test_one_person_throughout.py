"""A simulated participant stays one person from round to round."""

import numpy as np
import polars as pl
import pytest

import daxlab
from daxlab.episodes import Episode, Question, Trial, words_in
from daxlab.models import find_learner, predict_accuracy
from daxlab.simulation import REALISTIC, ModelParticipant
from tests.models.samples import random_order
from tests.support.studies import learning, write_study

PERFECT_RECALL = {"forget": 0, "replace": 1}


@pytest.mark.parametrize(("differences", "least"), [(False, 1), (True, 0.97)])
def test_with_perfect_recall_a_right_guess_is_kept(tmp_path, differences, least):
    study = write_study(tmp_path, learning("rounds = 2", ("one", "two")))
    daxlab.simulate(study, 20, seed=0, model="guess-and-test", params=PERFECT_RECALL, differences=differences)
    daxlab.export_study(study, tmp_path / "export", include=["simulated"])
    rows = pl.read_csv(tmp_path / "export/responses.csv")
    rounds = rows.pivot("round", index=["participant", "block", "word"], values="correct")
    assert 0.3 < rounds["1"].mean() < rounds["2"].mean() < 0.99
    assert rounds.filter(pl.col("1") == 1)["2"].mean() >= least


def test_guessers_who_differ_still_average_the_prediction():
    learner, order = find_learner("propose-but-verify"), random_order(8, 12, 3)
    words = words_in(order)
    episode = Episode((*order, *(Trial((word,), words, "test", (Question(word),)) for word in words)))
    people = (each.complete(episode) for each in ModelParticipant.many(1500, 0, learner, {}, REALISTIC))
    right = np.array([[person.is_correct(*asked) for asked in person.questions()] for person in people])
    assert right.mean(axis=0) == pytest.approx(predict_accuracy(learner, {}, order), abs=0.04)
