"""The simulated learners as stories about one person, and their likelihoods by trying every way that the
story could go. `pick` takes a dictionary of weights, and returns one of its keys."""

from collections import defaultdict

import numpy as np


def evenly(options):
    return dict.fromkeys(options, 1)


class Person:
    """`propose` returns the person's own choice, and what `settle` needs to know of how they came to it."""

    def __init__(self, pick, *params):
        self.pick, self.params = pick, params

    def happens(self, probability):
        return self.pick({True: probability, False: 1 - probability})

    def begin(self, words, objects):
        pass

    def watch(self, words, objects):
        for word in words:
            proposal, how = self.propose(word, objects, ())
            self.settle(word, objects, proposal, how)


class GuessAndTest(Person):
    def __init__(self, pick, *params):
        super().__init__(pick, *params)
        self.guesses = {}

    def propose(self, word, objects, taken):
        if self.guesses.get(word) in objects and not self.happens(self.params[0]):
            return self.guesses[word], "held"
        return self.pick(evenly(objects)), "new"

    def settle(self, word, objects, kept, how):
        if not (how == "held" and kept == self.guesses[word]):
            self.guesses[word] = kept if self.happens(self.params[1]) else None

    def test(self, word, objects):
        return [self.guesses.get(word) == shown for shown in objects]


class ProposeButVerify(Person):
    def __init__(self, pick, *params):
        super().__init__(pick, *params)
        self.guesses, self.recall = {}, {}

    def recalls(self, word, objects):
        return self.guesses.get(word) in objects and self.happens(min(self.recall[word], 1))

    def propose(self, word, objects, taken):
        if self.recalls(word, objects):
            return self.guesses[word], "held"
        return self.pick(evenly([shown for shown in objects if shown not in taken] or objects)), "new"

    def settle(self, word, objects, kept, how):
        if how == "held" and kept == self.guesses[word]:
            self.recall[word] += self.params[1]
        else:
            self.guesses[word], self.recall[word] = kept, self.params[0]

    def watch(self, words, objects):
        held = [word for word in words if self.recalls(word, objects)]
        free = [shown for shown in objects if shown not in [self.guesses[word] for word in held]]
        for word in words:  # There are never more words than objects here.
            proposal = self.guesses[word] if word in held else free.pop(self.pick(evenly(range(len(free)))))
            self.settle(word, objects, proposal, "held" if word in held else "new")

    def test(self, word, objects):
        if self.guesses.get(word) in objects:
            return [self.guesses[word] == shown for shown in objects]
        return [shown not in self.guesses.values() for shown in objects]


class Pursuit(Person):
    def __init__(self, pick, *params):
        super().__init__(pick, *params)
        self.links, self.earlier = defaultdict(dict), None

    def claims(self, objects):
        return {
            shown: max((row.get(shown, 0) for row in self.links.values()), default=0) for shown in objects
        }

    def propose(self, word, objects, taken):
        if not (row := self.links[word]):
            claims = self.earlier or self.claims(objects)
            return self.pick({shown: claim == min(claims.values()) for shown, claim in claims.items()}), None
        best = self.pick({shown: link == max(row.values()) for shown, link in row.items()})
        return (best if best in objects else self.pick(evenly(objects))), best

    def settle(self, word, objects, kept, pursued):
        row, (gamma,) = self.links[word], self.params
        if pursued not in (None, kept):
            row[pursued] *= 1 - gamma
        if kept is not None:
            row[kept] = row.get(kept, 0) + gamma * (1 - row.get(kept, 0))

    def watch(self, words, objects):
        self.earlier = self.claims(objects)
        super().watch(words, objects)
        self.earlier = None

    def test(self, word, objects):
        return [self.links[word].get(shown, 0) for shown in objects]


class AssociativeSampling(Person):
    """With `lambda` 0, so that attention is even."""

    def __init__(self, pick, *params):
        super().__init__(pick, *params)
        self.links, self.heard, self.seen, self.sampled = {}, set(), set(), []

    def begin(self, words, objects):
        self.heard, self.seen = self.heard | set(words), self.seen | set(objects)
        cells = [(word, shown) for word in self.heard for shown in self.seen]
        self.links = {cell: self.params[2] * self.links.get(cell, 0.01) for cell in cells}

    def propose(self, word, objects, taken):
        return self.pick({shown: self.links[word, shown] for shown in objects}), None

    def settle(self, word, objects, kept, how):
        if kept is not None:
            self.sampled.append((word, kept))

    def watch(self, words, objects):
        super().watch(words, objects)
        total = sum(self.links[cell] for cell in self.sampled)
        for cell in self.sampled:
            self.links[cell] += self.params[0] * self.links[cell] / total
        self.sampled = []

    def test(self, word, objects):
        return [self.links.get((word, shown), 0) for shown in objects]


class MemoryBound(Person):
    """With `size_sd` 0."""

    def __init__(self, pick, *params):
        super().__init__(pick, *params)
        self.size = max(1, round(params[0]))
        self.buffer, self.counts, self.lexicon = {}, {}, defaultdict(list)

    def claim(self, shown):
        if any(shown in meanings for meanings in self.lexicon.values()):
            return 2
        return max(row.get(shown, 0) for row in self.buffer.values())

    def propose(self, word, objects, taken):
        if settled := [shown for shown in self.lexicon[word] if shown in objects]:
            return self.pick(evenly(settled)), "settled"
        if word not in self.buffer:
            if len(self.buffer) == self.size:
                del self.buffer[self.pick({other: 1 / self.counts[other] for other in self.buffer})]
            self.buffer[word], self.counts[word] = {}, 1
            least = min(map(self.claim, objects))
            return self.pick({shown: self.claim(shown) == least for shown in objects}), "working"
        self.counts[word] += 1
        recalls = not self.lexicon[word] and any(self.buffer[word].values())
        recalled = self.pick(self.buffer[word]) if recalls else None
        return (recalled if recalled in objects else self.pick(evenly(objects))), "working"

    def settle(self, word, objects, kept, how):
        if how == "working" and kept is not None:
            strength = self.buffer[word].get(kept, 0)
            self.buffer[word][kept] = strength + 0.05 * (1 - strength)

    def watch(self, words, objects):
        super().watch(words, objects)
        for word, row in self.buffer.items():
            best, second, *_ = [*sorted(row.values(), reverse=True), 0, 0]
            if best > 2 * (second or (0.05 if len(self.buffer) == self.size else 0.0475)):
                meaning = max(row, key=row.get)
                self.lexicon[word].append(meaning)
                row[meaning] = 0

    def test(self, word, objects):
        settled = [shown in self.lexicon[word] for shown in objects]
        return settled if any(settled) else [self.buffer.get(word, {}).get(shown, 0) for shown in objects]


PEOPLE = {
    "associative-sampling": AssociativeSampling,
    "guess-and-test": GuessAndTest,
    "memory-bound": MemoryBound,
    "propose-but-verify": ProposeButVerify,
    "pursuit": Pursuit,
}


def _every_way(story):
    """Yields the result of `story(pick)` for every sequence of picks, with its probability."""
    waiting = [([], 1.0)]
    while waiting:
        script, probability = waiting.pop()
        made = []

        def pick(weights, script=script, made=made):
            nonlocal probability
            if len(made) < len(script):
                made.append(script[len(made)])
                return made[-1]
            total = sum(weights.values())
            first, *others = [option for option, weight in weights.items() if weight]
            waiting.extend(([*made, other], probability * weights[other] / total) for other in others)
            probability *= weights[first] / total
            made.append(first)
            return first

        yield story(pick), probability


def _kept(episode, trial, question):
    if question.feedback == "answer":
        return episode.target(question)[0]
    called_wrong = question.feedback != "none" and not episode.is_correct(trial, question)
    return None if called_wrong or not question.response else question.response[0]


def choice_probabilities(name, values, lapse, episode):
    """Of every option of every question, given the earlier responses, all of the format `choose`."""

    def story(pick):
        person, answers = PEOPLE[name](pick, *values), []
        for trial in episode.trials:
            taken = []
            if trial.phase == "training":
                person.begin(trial.words, trial.objects)
            for question in trial.questions:
                if trial.phase == "training":
                    proposal, how = person.propose(question.cue, trial.objects, taken)
                    weights = [shown == proposal for shown in trial.objects]
                    person.settle(question.cue, trial.objects, _kept(episode, trial, question), how)
                    taken += question.response
                else:
                    weights = person.test(question.cue, trial.objects)
                answers.append(weights if any(weights) else [1] * len(weights))
            if trial.phase == "training":
                person.watch(() if trial.questions else trial.words, trial.objects)
        return answers

    stories, weights = zip(*_every_way(story), strict=True)
    weights, found = np.array(weights), []
    for index, (trial, question) in enumerate(episode.questions()):
        own = np.array([answers[index] for answers in stories], float)
        with_lapse = (1 - lapse) * own / own.sum(axis=1, keepdims=True) + lapse / len(trial.objects)
        found += (weights @ with_lapse / weights.sum()).tolist()
        if question.response:
            weights = weights * with_lapse[:, trial.objects.index(question.response[0])]
    return found
