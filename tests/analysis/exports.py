"""Exports of simulated participants, written without a store."""

import csv
from functools import partial

import numpy as np

from daxlab.episodes import objects_in, words_in
from daxlab.models import simulate_responses
from daxlab.models.differences import Differences
from daxlab.orders import Design, generate_order

RARE_AND_FREQUENT = [
    Design.model_validate(
        {"subsets": [{"pairs": 6, "frequency": 3 * n + 3, "group": group} for n, group in enumerate(groups)]}
    )
    for groups in ("abc", "aaa", "aab", "aba")
]
"""Experiment 3's frequencies and groups."""
ALIKE = Differences(0, 0)


def write_table(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def with_ability(differences, ability, mean, chance):
    return float(differences.personal(np.array(mean), np.array(chance), ability))


def write_export(folder, learner, params, participants, own_orders=False, differences=ALIKE, seed=0):
    shared = [generate_order(design, seed) for seed, design in enumerate(RARE_AND_FREQUENT)]
    abilities = differences.abilities(np.random.default_rng(seed), participants, len(shared))
    training, responses = [], []
    for person in range(participants):
        for block, design in enumerate(RARE_AND_FREQUENT):
            own_seed, ability = 4 * (seed * participants + person) + block, abilities[person, block]
            order = generate_order(design, own_seed) if own_orders else shared[block]
            key = [f"p{person}", block + 1, f"c{block}"]
            training += [[*key, *(" ".join(map(str, side)) for side in trial[:2])] for trial in order]
            questions = [(word, objects_in(order)) for word in words_in(order)]
            answers = simulate_responses(
                learner,
                params,
                order,
                questions,
                own_seed,
                partial(with_ability, differences, ability) if ability else None,
            )
            responses += [[*key, word, answer] for (word, _), answer in zip(questions, answers, strict=True)]
    write_table(folder / "training.csv", "participant,block,condition,words,objects", training)
    write_table(folder / "responses.csv", "participant,block,condition,word,response", responses)
    return folder
