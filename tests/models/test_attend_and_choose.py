"""The default predictor: its equations, and the effects that it shows when it is run forwards."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count
from random import Random
from statistics import fmean

import numpy as np
import pytest

from daxlab.episodes import Episode, Meanings, Question, Trial
from daxlab.models import Simulation, choice_probabilities, find_learner, pack

LEARNER = find_learner("attend-and-choose")


def softmax(values):
    weights = [math.exp(value - max(values)) for value in values]
    return [weight / sum(weights) for weight in weights]


def by_the_manual(episode, by):  # noqa: C901
    """Each question's probabilities by the equations of docs/predictor.md, with nothing put off for speed."""
    strength, claim, changed, met, last_choice, taken = defaultdict(float), {}, {}, {}, {}, {}
    seen, together, given_in_test, answers = Counter(), Counter(), {}, []
    age = by["child"] if episode.age_group == "children" else 1

    guesses = {}

    def withdraw(word, now):
        shown, gain = guesses.pop(word)
        claim[word, shown] = strength[word, shown] = max(0, strength[word, shown] - gain)
        changed[word, shown] = now
        del last_choice[word]

    def rivalry(word, shown):
        return math.log1p(sum(each**6 for (w, o), each in claim.items() if o == shown and w != word)) / 6

    def probabilities(trial, now, word):
        def utility(shown):
            recall = (
                strength[word, shown] * max(1, now - changed.get((word, shown), now)) ** -by["forgetting"]
            )
            chosen, then = last_choice.get(word, (None, 0))
            return (
                by["evidence"] * recall
                + by["perseveration"] * (chosen == shown) / max(1, now - then)
                - by["exclusivity"] * rivalry(word, shown)
                - by["mismatch"] * math.log1p(seen[shown] - together[word, shown])
                - by["elimination"] * (taken.get((shown, now), word) != word)
                - by["one_to_one"] * (trial.phase == "test" and given_in_test.get(shown, word) != word)
            )

        sharpness = age * len(trial.words) ** -by["crowding"]
        return softmax([sharpness * utility(shown) for shown in trial.objects])

    for now, trial in enumerate(episode.trials, 1):
        for word, *_, (shown,) in trial.questions:
            answers += (before := probabilities(trial, now, word))
            if word in guesses:
                withdraw(word, now)
            gain = by["choosing"] * math.exp(-by["surprise"] * before[trial.objects.index(shown)])
            strength[word, shown] += gain
            claim[word, shown], changed[word, shown] = strength[word, shown], now
            last_choice[word], taken[shown, now] = (shown, now), word
            if trial.phase == "test":
                given_in_test[shown], guesses[word] = word, (shown, gain)
        if trial.phase == "test":
            continue
        for word in guesses.keys() & set(trial.words):
            if guesses[word][0] not in trial.objects:
                withdraw(word, now)
            guesses.pop(word, None)
        for word in trial.words:
            pulls = [
                by["familiarity"] * math.log1p(seen[shown])
                - by["blocking"] * rivalry(word, shown)
                + (age * by["massing"] / (now - met[word, shown]) if (word, shown) in met else 0)
                for shown in trial.objects
            ]
            expected = probabilities(trial, now, word)
            for pair in [pair for pair in strength if pair[0] == word and pair[1] not in trial.objects]:
                strength[pair] *= math.exp(-by["refutation"])
            for shown, attention, probability in zip(trial.objects, softmax(pulls), expected, strict=True):
                gain = by["exposure"] * attention * math.exp(-by["surprise"] * probability)
                is_free = taken.get((shown, now), word) == word
                strength[word, shown] = strength[word, shown] * (1 - by["saturation"]) + gain * is_free
                changed[word, shown] = met[word, shown] = now
                together[word, shown] += 1
        claim |= {(word, shown): strength[word, shown] for word in trial.words for shown in trial.objects}
        seen.update(trial.objects)
        given_in_test.clear()
    return answers


def probabilities_of(episode, params=None):
    packed = pack([episode], given_responses=True)
    return choice_probabilities(LEARNER, packed, LEARNER.values(params or {})[None])[0, packed.columns]


@pytest.mark.parametrize("seed", range(8))
def test_it_follows_its_equations(seed):
    random, trials = Random(seed), []
    for _ in range(25):
        words, objects = (tuple(random.sample(range(1, 7), random.randint(least, 3))) for least in (1, 2))
        asked = tuple(
            Question(word, response=(random.choice(objects),)) for word in words if random.random() < 0.6
        )
        trials.append(Trial(words, objects, random.choice(["training", "training", "test"]), asked))
    episode = Episode(tuple(trials), age_group=random.choice(["adults", "children"]))
    params = {each.name: each.default * random.uniform(0.5, 1.5) for each in LEARNER.parameters}
    assert probabilities_of(episode, params) == pytest.approx(by_the_manual(episode, params), abs=1e-9)


def test_it_has_at_most_twenty_parameters():
    assert len(LEARNER.parameters) + len(LEARNER.response_parameters) <= 20


def asking(word, objects, phase="training", **keys):
    return Trial((word,), tuple(objects), phase, (Question(word, **keys),))


def kept_object_is_chosen(trial_type, objects, interval, people=250):
    """On the second trials of Yurovsky & Frank (2015), which follow the simulated person's own choices."""
    hits = []
    for seed in range(people):
        person, new, episode = Simulation(LEARNER, {}, seed), count(100), Episode(())
        for run in np.arange(1, 9).reshape(-1, interval).tolist():
            first = [asking(word, [next(new) for _ in range(objects)]) for word in run]
            episode = person.complete(Episode((*episode.trials, *first)))
            second = []
            for trial in episode.trials[-interval:]:
                [chosen], [word] = trial.questions[0].response, trial.words
                kept = chosen if trial_type == "same" else min(set(trial.objects) - {chosen})
                shown = [kept, *(next(new) for _ in range(objects - 1))]
                second.append(asking(word + 50 if trial_type == "new-label" else word, shown, "test"))
            episode = person.complete(Episode((*episode.trials, *second)))
            hits += [trial.questions[0].response == trial.objects[:1] for trial in episode.trials[-interval:]]
    return fmean(hits)


def test_same_switch_and_new_label_trials():
    same_soon, same_late = (kept_object_is_chosen("same", 4, interval, 80) for interval in (1, 8))
    switch = {objects: kept_object_is_chosen("switch", objects, 8, 120) for objects in (2, 4, 8)}
    assert same_soon > same_late + 0.05 > switch[4] + 0.2
    assert switch[2] > switch[4] + 0.1 > switch[8] + 0.2
    assert all(share > 1 / objects + 0.03 for objects, share in switch.items())
    assert kept_object_is_chosen("new-label", 2, 2, 120) < 0.45


def accuracy_after(order, age_group):
    """Of the mean person, on two-choice tests of each word against each other object."""
    words = sorted({word for trial in order for word in trial})
    test = [asking(word, (word, foil), "test") for word in words for foil in words if foil != word]
    packed = pack([Episode((*(Trial(each, each) for each in order), *test), age_group=age_group)])
    lapse, spread = LEARNER.responding.lapse, LEARNER.responding.total_exponent_sd
    found = choice_probabilities(LEARNER, packed, LEARNER.values({})[None], lapse, exponent_sd=spread)
    return found[0, packed.columns][::2].mean()


def test_massing_helps_adults_more_than_children():
    """The same trials in two orders: each of four pairs three times running, or never twice running."""
    massed = [(word, 5 + (word + turn) % 4) for word in (1, 2, 3, 4) for turn in range(3)]
    spread = [massed[place] for place in (0, 4, 8, 9, 1, 5, 6, 10, 2, 3, 7, 11)]
    adults, children = (
        accuracy_after(massed, age_group) - accuracy_after(spread, age_group)
        for age_group in ("adults", "children")
    )
    assert adults > 2 * children > 0


def test_a_word_can_have_two_meanings():
    training = [Trial((1, other), (1 + other % 2, other)) for other in range(3, 15)]
    episode = Episode((*training, asking(1, (1, 2, 3, 14), "test")), Meanings({1: (1, 2)}))
    first, second, *foils = probabilities_of(episode)
    assert min(first, second) > 2 * max(foils)


def test_feedback_confirms_or_undoes_a_choice():
    def repeats(**keys):
        return probabilities_of(Episode((asking(1, (1, 2, 3), response=(2,), **keys), asking(1, (1, 2, 3)))))[
            4
        ]

    told_right, told_wrong = (repeats(feedback="right-or-wrong", answer=(right,)) for right in (2, 1))
    assert told_right > repeats() > 1 / 3 > told_wrong


def test_a_new_word_avoids_an_object_that_has_a_name():
    episode = Episode((asking(2, (1, 2), "test"),), known={1: (1,)})
    assert probabilities_of(episode)[1] > probabilities_of(replace(episode, age_group="children"))[1] > 0.7


def test_a_wrong_guess_in_a_test_gives_way_to_later_training():
    """A word is heard with its object and two foils, then tested among all fifteen, twelve times over."""

    def ends_right(seed):
        random, trials = Random(seed), []
        for _ in range(12):
            trials += [Trial((1,), (1, *random.sample(range(2, 16), 2))), asking(1, range(1, 16), "test")]
        return Simulation(LEARNER, {}, seed).complete(Episode(tuple(trials))).trials[-1].questions[
            0
        ].response == (1,)

    assert fmean(map(ends_right, range(100))) > 0.6
