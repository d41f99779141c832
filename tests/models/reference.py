"""Each learner transcribed plainly into NumPy: whole matrices, one person at a time, nothing cached.

A function trains one learner and returns its word-by-object weights for a test that offers every object.
"""

from itertools import accumulate

import numpy as np

from tests.models.brute_force import MemoryBound


def _indexed(order):
    words = sorted({word for trial in order for word in trial.words})
    objects = sorted({shown for trial in order for shown in trial.objects})
    rows, columns = {w: i for i, w in enumerate(words)}, {o: i for i, o in enumerate(objects)}
    trials = [
        (np.array([rows[w] for w in t.words]), np.array([columns[o] for o in t.objects])) for t in order
    ]
    return np.zeros((len(words), len(objects))), trials


def _entropy(strengths):
    shares = strengths / strengths.sum(axis=1, keepdims=True)
    return -(shares * np.log2(shares + (shares == 0))).sum(axis=1)


def associative(order, chi, lambda_, alpha, familiar=True, novelty=False, random=None):
    m, trials = _indexed(order)
    heard, seen = np.zeros(m.shape[0]), np.zeros(m.shape[1])
    for words, objects, *_ in trials:
        heard[words] += 1
        seen[objects] += 1
        m[np.outer(heard > 0, seen > 0) & (m == 0)] = 0.01
        cells = words[:, None], objects
        if novelty:
            pull = np.add.outer(1 / (1 + heard[words]), 1 / (1 + seen[objects]))
        else:
            pull = np.add.outer(_entropy(m[words]), _entropy(m.T[objects]))
        weights = np.exp(lambda_ * (pull - pull.max())) * (m[cells] if familiar else 1)
        if random is not None:
            for row in weights:
                row[np.arange(len(row)) != random.choice(len(row), p=row / row.sum())] = 0
        m *= alpha
        m[cells] += chi * weights / weights.sum()
    return m


def familiarity(order, chi, alpha):
    return associative(order, chi, 0, alpha)


def uncertainty(order, chi, lambda_, alpha):
    return associative(order, chi, lambda_, alpha, familiar=False)


def novelty(order, chi, lambda_, alpha):
    return associative(order, chi, lambda_, alpha, novelty=True)


def associative_sampling(order, chi, lambda_, alpha, random):
    return associative(order, chi, lambda_, alpha, random=random)


def incremental(order, lambda_, beta):
    a, trials = _indexed(order)
    for words, objects, *_ in trials:
        meaning = (a + lambda_) / (a.sum(axis=1, keepdims=True) + lambda_ * beta)
        cells = words[:, None], objects
        a[cells] += meaning[cells] / meaning[cells].sum(axis=0)
    return a + lambda_ * beta / a.shape[1]


def co_occurrence(order, alpha):
    m, trials = _indexed(order)
    for words, objects, *_ in trials:
        m *= alpha
        m[words[:, None], objects] += 1
    return m


def rescorla_wagner(order, rate, alpha):
    m, trials = _indexed(order)
    for words, objects, *_ in trials:
        m *= alpha
        cells = words[:, None], objects
        m[cells] += rate * (1 - m[cells].sum(axis=0))
    return m.clip(min=0)


def propose_but_verify(order, recall, boost, random):
    m, trials = _indexed(order)
    guesses, chances = {}, {}
    for words, objects, *_ in trials:
        for word in words:
            if word in guesses and random.random() < chances[word] and guesses[word] in objects:
                chances[word] = min(1, chances[word] + boost)
            else:
                guesses.pop(word, None)
        free = [shown for shown in objects if shown not in [guesses.get(word) for word in words]]
        wanting = [word for word in words if word not in guesses]
        random.shuffle(free)
        random.shuffle(wanting)
        for word, shown in zip(wanting, free, strict=False):
            guesses[word], chances[word] = shown, recall
    unheld = [shown for shown in range(m.shape[1]) if shown not in guesses.values()]
    for word in range(len(m)):
        m[word, guesses.get(word, unheld)] = 1
    return m


def guess_and_test(order, forget, replace, random):
    m, trials = _indexed(order)
    for words, objects, *_ in trials:
        for word in words:
            if random.random() < forget or not m[word, objects].any():
                m[word] = 0
                if random.random() < replace:
                    m[word, objects[random.integers(len(objects))]] = 1
    return m


def pursuit(order, gamma, random):
    m, trials = _indexed(order)
    for words, objects, *_ in trials:
        links = m[:, objects].max(axis=0)
        for word in words:
            if not m[word].any():
                m[word, random.choice(objects[links == links.min()])] = gamma
                continue
            best = random.choice(np.flatnonzero(m[word] == m[word].max()))
            if best not in objects:
                m[word, best] *= 1 - gamma
                best = objects[random.integers(len(objects))]
            m[word, best] += gamma * (1 - m[word, best])
    return m


def integrated(order, sigma, gamma, lambda_):
    attention, trials = _indexed(order)
    lag = np.ones(attention.shape)
    for number, (words, objects) in enumerate(trials):
        attention[words[:, None], objects] += 1 / len(objects)
        lag[words[:, None], objects] = len(trials) - number
    traces = gamma * attention * lag**-lambda_
    return traces + (1 - traces.sum(axis=1, keepdims=True)).clip(min=0) / traces.shape[1]


def memory_bound(order, size, size_sd, random):
    m, trials = _indexed(order)

    def pick(weights):
        point = random.random() * sum(weights.values())
        return next(
            each for each, end in zip(weights, accumulate(weights.values()), strict=True) if point < end
        )

    person = MemoryBound(pick, size + size_sd * random.normal(), 0)
    for words, objects in trials:
        person.watch(words.tolist(), objects.tolist())
    return np.array([person.test(word, range(m.shape[1])) for word in range(len(m))], float)


def _unheld_by_others(held):
    unheld = 1 - 0.9999 * held
    return unheld.prod(axis=0) / unheld, unheld.prod(axis=0)


def _shares(weights):
    return weights / weights.sum(axis=1, keepdims=True)


def guess_weigh_watch(order, guess, weigh, mismatch, clarity, foothold, crowding, load, overlap, repetition):
    answers = []
    for eagerness, doubt in ((guess, 0), (weigh, mismatch), (-np.inf, 0)):
        held, trials = _indexed(order)
        together, heard, seen = held.copy(), np.zeros(held.shape[0]), np.zeros(held.shape[1])
        for words, objects, *_ in trials:
            cells = words[:, None], objects
            heard[words] += 1
            seen[objects] += 1
            together[cells] += 1
            held[words] *= np.isin(np.arange(len(seen)), objects)
            available, free = _unheld_by_others(held)
            apart = np.add.outer(heard, seen) - 2 * together
            candidates = _shares((available * np.exp(-doubt * apart))[cells])
            odds = np.exp(
                eagerness
                + clarity * ((candidates**2).sum(axis=1) - 0.5)
                + foothold * (1 - free[objects]).mean()
                - crowding * np.log(len(words))
                - load * np.log(np.count_nonzero(seen) / 18)
            )
            held[cells] += ((1 - held[words].sum(axis=1)) * odds / (1 + odds))[:, None] * candidates
        either = np.add.outer(heard, seen) - together
        familiar = np.exp(overlap * together / either + repetition * together)
        undecided = 1 - held.sum(axis=1, keepdims=True)
        answers.append(held + undecided * _shares(familiar * _unheld_by_others(held)[0]))
    return np.mean(answers, axis=0)


def choice_probabilities(name, order, values, people=None):
    """Rows are words and columns objects, both in ascending order. `people` is for a simulated learner."""
    learn = globals()[name.replace("-", "_")]
    chance = [np.random.default_rng(1)] if people else []
    total = 0
    for _ in range(people or 1):
        weights = learn(order, *values, *chance)
        weights[weights.sum(axis=1) == 0] = 1
        total += weights / weights.sum(axis=1, keepdims=True)
    return total / (people or 1)
