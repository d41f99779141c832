"""Exports of simulated participants, written without a store."""

import csv
from functools import partial

import numpy as np
from scipy.special import expit, logit

from daxlab.models import simulate_responses
from daxlab.models.schedule import objects_of, words_of
from daxlab.orders import Design, generate_order

RARE_AND_FREQUENT = [
    Design.model_validate(
        {"subsets": [{"pairs": 6, "frequency": 3 * n + 3, "group": group} for n, group in enumerate(groups)]}
    )
    for groups in ("abc", "aaa", "aab", "aba")
]
"""Experiment 3's frequencies and groups."""


def write_table(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def with_ability(ability, mean, chance):
    return expit(logit(mean) + ability)


def write_export(folder, learner, params, participants, own_orders=False, ability_sd=0.0):
    shared = [generate_order(design, seed) for seed, design in enumerate(RARE_AND_FREQUENT)]
    abilities = np.random.default_rng(0).normal(0, ability_sd, participants)
    training, responses = [], []
    for person, ability in enumerate(abilities):
        for block, design in enumerate(RARE_AND_FREQUENT):
            seed = 4 * person + block
            order = generate_order(design, seed) if own_orders else shared[block]
            key = [f"p{person}", block + 1, f"c{block}"]
            training += [[*key, *(" ".join(map(str, side)) for side in trial)] for trial in order]
            questions = [(word, objects_of(order)) for word in words_of(order)]
            answers = simulate_responses(
                learner, params, order, questions, seed, partial(with_ability, ability) if ability else None
            )
            responses += [[*key, word, answer] for (word, _), answer in zip(questions, answers, strict=True)]
    write_table(folder / "training.csv", "participant,block,condition,words,objects", training)
    write_table(folder / "responses.csv", "participant,block,condition,word,response", responses)
    return folder
