"""What the learners that test hypotheses share. A guess is its object's number plus 1, and 0 is none.

Asked for a choice in training, such a learner gives its proposal, and so the person's choice stands in for
the draw that it would have made by itself.
"""

from ...episodes import Question, Trial
from ..lane_math import Random, compiled, uniform
from ..lanes import LaneArray, Lanes, where
from ..scene import UNANSWERED, Outcome, Scene
from ..schedule import Indices, Marks


@compiled
def if_among(guess: Lanes, objects: Indices) -> Lanes:
    """The guess if its object is one of these, else none."""
    found: Lanes = 0.0
    for shown in objects:
        found += where(guess == shown + 1.0, guess, 0.0)
    return found


@compiled
def any_of(objects: Indices, random: Random) -> Lanes:
    """A guess drawn evenly from these objects."""
    point = uniform(random) * len(objects)
    guess: Lanes = 0.0
    for position in range(len(objects)):
        guess = where(point >= position, objects[position] + 1.0, guess)
    return guess


@compiled
def asks_for_proposal(scene: Scene) -> bool:
    """Whether the question is about a word of a training trial. Any other is answered as a test is."""
    return not scene.is_test and not scene.over_words and scene.place < len(scene.words)


@compiled
def was_answered(scene: Scene, place: int) -> bool:
    return bool(scene.chosen[place] != UNANSWERED)


@compiled
def count_marked(marks: Marks) -> int:
    count = 0
    for mark in marks:
        if mark:
            count += 1
    return count


@compiled
def if_marked(guess: Lanes, objects: Indices, marks: Marks) -> Lanes:
    """The guess if its object is one of these that is marked, else none."""
    found: Lanes = 0.0
    for position in range(len(objects)):
        if marks[position]:
            found += where(guess == objects[position] + 1.0, guess, 0.0)
    return found


@compiled
def any_kept(outcome: Outcome, random: Random) -> Lanes:
    """The guess that the person is left with: none after "don't know" or "wrong", and drawn from several."""
    count = count_marked(outcome.kept)
    point: Lanes = uniform(random) * count if count > 1 else 0.0
    guess: Lanes = 0.0
    for position in range(len(outcome.offered)):
        if outcome.kept[position]:
            guess = where(point >= 0.0, outcome.offered[position] + 1.0, guess)
            point -= 1.0
    return guess


@compiled
def likelihood(outcome: Outcome, chosen_share: Lanes) -> Lanes:
    """Of the response, from a state whose own choice is among the chosen objects with this probability."""
    count = count_marked(outcome.chosen)
    with_lapse = (1.0 - outcome.lapse) * chosen_share + outcome.lapse * (count / len(outcome.offered))
    return where(count > 0, with_lapse, 1.0)


@compiled
def likelihood_of_guess(outcome: Outcome, guess: Lanes) -> Lanes:
    """Of the response, from a state that answers with this guess."""
    return likelihood(outcome, where(if_marked(guess, outcome.offered, outcome.chosen) > 0.0, 1.0, 0.0))


@compiled
def likelihood_of_shares(outcome: Outcome, shares: LaneArray) -> Lanes:
    """Of the response, from a state that answers with these choice probabilities."""
    chosen_share: Lanes = 0.0
    for position in range(len(outcome.offered)):
        if outcome.chosen[position]:
            chosen_share += shares[position]
    return likelihood(outcome, chosen_share)


@compiled
def likelihood_of_any(outcome: Outcome) -> Lanes:
    """Of the response, from a state that guesses evenly."""
    return likelihood(outcome, count_marked(outcome.chosen) / len(outcome.offered))


@compiled
def posterior(prior: Lanes, if_so: Lanes, if_not: Lanes) -> Lanes:
    """Bayes' rule for one event, from the response's two likelihoods. An impossible response says nothing."""
    evidence = prior * if_so + (1.0 - prior) * if_not
    return where(evidence > 0.0, prior * if_so / evidence, prior)


def is_about_one_word(trial: Trial, question: Question) -> bool:
    """Whether it is a test of one word's meaning, or asks for the proposal for a word that was heard."""
    return question.over == "objects" and (trial.phase == "test" or question.cue in trial.words)
