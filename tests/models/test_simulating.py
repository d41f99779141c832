"""Model participants in a study with stages, and the list of learners."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from daxlab.episodes import FORMATS, Episode, Question, Trial
from daxlab.models import Simulation, find_learner, learner_names, reasoner_names
from daxlab.simulation import ModelParticipant, simulate_into_store
from daxlab.store.database import open_database
from daxlab.store.studies import add_version_to_simulate
from daxlab.studies import load_study
from daxlab.tasks.base import SimulatedParticipant
from tests.models.samples import given_responses
from tests.support.studies import exported, learning, write_study

STAGE = '[[block]]\nkind = "word-learning"\n[[block.stage]]\nname = "learn"\ntrials = "trials.csv"\n'
TRIALS = """words,objects,answer,respond,over,feedback,phase
a b,a b c,,choose,,answer,
a,chosen(a) new,chosen(a),choose,,right-or-wrong,
b,unchosen(b) new,none,rank,,,
a c,a c,,select,,,
a b c,a,,bet,words,,test
a b,b,,type,words,,test
c,,c,type,,,test
,a b,none,bet,,,test
"""


def test_every_format_is_simulated_alike_into_the_store_and_over_http(daxlab, serve, tmp_path, monkeypatch):
    (tmp_path / "trials.csv").write_text(TRIALS)
    study = write_study(tmp_path, STAGE)
    options = ["--participants", 4, "--seed", 3, "--model", "pursuit", "--differences"]

    def responses():
        rows = [row for row in exported()["trials"] if row["respond"]]
        assert all(row["response"] for row in rows)
        assert {row["respond"] for row in rows} == set(FORMATS)
        return sorted((row["trial"], row["word"], row["objects"], row["response"]) for row in rows)

    daxlab("simulate", study, *options)
    stored = responses()
    monkeypatch.setenv("DAXLAB_HOME", str(tmp_path / "another"))
    daxlab("simulate", study, *options, "--at-once", 4, "--url", serve(study).url)
    assert responses() == stored


@pytest.mark.parametrize(
    "person",
    [SimulatedParticipant(0), Simulation(find_learner("pursuit"), {}, 0)],
    ids=["stand-in", "learner"],
)
def test_a_typed_answer_is_recalled_with_nothing_in_view(person):
    recall = Trial((1,), (), "test", (Question(1, "type"),))
    episode = person.complete(Episode((recall, Trial((1,), (7,)), recall)))
    assert [question.response for _, question in episode.questions()] == ["1", "7"]
    assert len(given_responses(find_learner("pursuit"), episode)) == 0


def test_a_persons_choice_exponent_lasts_from_block_to_block():
    test = Trial((1,), (1, 2), "test", (Question(1),))
    episode = Episode((Trial((1,), (1, 2)), Trial((1,), (1,)), test))

    def accuracy_by_block(params, seed):
        person, accuracies = ModelParticipant(seed, find_learner("co-occurrence"), params), set()
        for _ in range(3):
            person.begin_episode()
            person.complete(episode)
            accuracies.update(person.accuracies)
        return accuracies

    first, second = (accuracy_by_block({"exponent_sd": 1}, seed) for seed in range(2))
    assert len(first) == len(second) == 1
    assert first != second
    assert len(accuracy_by_block({"exponent_block_sd": 1}, 0)) == 3


def test_every_learner_and_parameter_is_listed_and_documented(daxlab):
    docs = Path(__file__).parents[2] / "docs"
    listing, manual = (
        daxlab("models").stdout,
        (docs / "models.md").read_text() + (docs / "predictor.md").read_text(),
    )
    listed = [model["name"] for model in json.loads(daxlab("models", "--json").stdout)["models"]]
    assert listed == learner_names() + reasoner_names()
    for learner in map(find_learner, listed):
        for name in (learner.name, "lapse", *(parameter.name for parameter in learner.parameters)):
            assert name in listing
            assert f"`{name}`" in manual


def test_participants_in_a_study_of_children_learn_as_children(tmp_path):
    [participant] = ModelParticipant.many(1, 0, find_learner("pursuit"), {})
    study = load_study(str(write_study(tmp_path, "children = { ages = [5] }", learning())))
    with closing(open_database()) as database:
        list(simulate_into_store(database, add_version_to_simulate(database, study).id, [participant]))
    participant.begin_episode()
    assert participant.complete(Episode(())).age_group == "children"
