"""Simulated participants who guess as they learn, and their table of trials."""

from random import Random

from daxlab.episodes import Episode, Question, Trial
from daxlab.models import Simulation
from tests.analysis.exports import write_table

PAIRS = tuple(range(1, 7))


def guessing_design(seed, watching=False):
    """Six pairs: twelve trials of two words among three objects, and then a test among all."""
    random, trials = Random(seed), []
    for _ in range(12):
        shown = random.sample(PAIRS, 3)
        questions = () if watching else tuple(map(Question, shown[:2]))
        trials.append(Trial(tuple(shown[:2]), tuple(sorted(shown)), questions=questions))
    return Episode((*trials, *(Trial((word,), PAIRS, "test", (Question(word),)) for word in PAIRS)))


def simulated(learner, params, count, blocks=2, seed=0, design=guessing_design):
    """Each participant's episodes."""
    random, participants = Random(seed), []
    for _ in range(count):
        ability = random.gauss()
        participants.append(
            [
                Simulation(learner, params, random.getrandbits(60), ability=ability).complete(
                    design(random.getrandbits(60))
                )
                for _ in range(blocks)
            ]
        )
    return participants


def write_trials(path, participants, folds):
    rows = [
        [
            person,
            "c",
            block,
            number,
            trial.phase,
            question.cue,
            " ".join(map(str, trial.objects)),
            question.response[0],
            person % folds,
        ]
        for person, episodes in enumerate(participants)
        for block, episode in enumerate(episodes, 1)
        for number, trial in enumerate(episode.trials, 1)
        for question in trial.questions
    ]
    return write_table(path, "participant,condition,block,trial,phase,word,objects,response,fold", rows)
