"""Experiments in which nothing is going on, and the p-values that the report gives for them.

People get real plans, through enrolment and export. Their answers are then drawn afresh for each experiment.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

import daxlab
from daxlab.analysis.reporting.parts import Table
from daxlab.analysis.reporting.report_data import ReportOptions, at_chance_throughout, prepare
from daxlab.analysis.reporting.sections.accuracy_tests import accuracy_tests
from daxlab.analysis.reporting.sections.bets import bet_tests
from daxlab.analysis.reporting.sections.by_factor import by_factor
from daxlab.analysis.reporting.sections.children import choice_tests
from daxlab.analysis.reporting.sections.learning import learning_tests
from daxlab.analysis.reporting.sections.planned import planned_analysis
from daxlab.analysis.reporting.sections.quality import positions
from daxlab.analysis.reporting.sections.regressions import regressions
from daxlab.episodes import Question
from daxlab.simulation import REALISTIC

TESTING_SECTIONS = (
    planned_analysis,
    accuracy_tests,
    by_factor,
    regressions,
    learning_tests,
    bet_tests,
    choice_tests,
    positions,
)
_NAMES = (
    "measure",
    "model",
    "term",
    "condition",
    "age_years",
    "among",
    "compare",
    "against",
    "interaction",
    "phase",
    "previous_guess",
    "repeat",
)


@dataclass(frozen=True)
class Null:
    """Everyone's expected accuracy is `accuracy`, whatever the condition. Bets and choices are even.

    With no `accuracy` people guess. Shared items differ by `item_sd` logits, afresh in each experiment.
    """

    accuracy: float | None = 0.45
    item_sd: float = 0
    excludes_at_chance: bool = False


def pool_of(study, people, folder):
    daxlab.simulate(study, people, seed=0, model="co-occurrence")
    daxlab.export_study(study, folder, include=["simulated"])
    return daxlab.load_data(folder)


def with_shared_orders(study, folder):
    """A bundled study in which everyone gets the same trial orders."""
    text = (Path(daxlab.__file__).parent / f"studies/bundled/{study}.toml").read_text()
    text = re.sub(r'"texts/[\w-]+\.md"', '"Some text."', text)
    path = folder / f"{study}-shared.toml"
    path.write_text(text.replace('kind = "word-learning"', 'kind = "word-learning"\nsame_order = true'))
    return path


def experiment(pool, people, null, random):
    """Successive recruits, so that they are as balanced as a real sample."""
    everyone = pool.participants.texts("participant")
    everyone = everyone.filter(everyone.is_in(next(iter(pool.tables.values()))["participant"].implode()))
    first = 24 * random.integers((len(everyone) - people) // 24 + 1)
    chosen = pl.col("participant").is_in(everyone[first : first + people].implode())
    tables = {kind: _ANSWERS[kind](rows.filter(chosen), null, random) for kind, rows in pool.tables.items()}
    data = replace(pool, **tables, low_scorers=None)
    if data.responses is not None:
        data = replace(data, episodes=_as_answered(pool.episodes, data.responses))
    if not null.excludes_at_chance:
        return data
    low = pl.col("participant").is_in(at_chance_throughout(data.responses))
    return replace(data, responses=data.responses.filter(~low), low_scorers=data.responses.filter(low))


def _as_answered(episodes, responses):
    """With these rows' responses to their tests, each of which is a trial."""
    episodes = list(episodes)
    for position, chosen in responses.group_by("episode").agg("response").rows():
        remaining = iter(chosen)
        trials = (
            trial._replace(questions=(Question(*trial.words, response=(next(remaining),)),))
            if trial.questions
            else trial
            for trial in episodes[position].trials
        )
        episodes[position] = replace(episodes[position], trials=tuple(trials))
    return episodes


def _effects(rows, columns, sd, random):
    levels = rows.select(pl.struct(columns).rank("dense")).to_series().to_numpy()
    return random.normal(0, sd, levels.max() + 1)[levels]


def _abilities(rows, item, null, random):
    return (
        _effects(rows, ["participant"], REALISTIC.person_sd, random)
        + _effects(rows, ["participant", "condition"], REALISTIC.block_sd, random)
        + _effects(rows, item, null.item_sd, random)
    )


def _responses(rows, null, random):
    offered = rows["choices"].list.len().to_numpy()
    mean = 1 / offered if null.accuracy is None else np.full(rows.height, null.accuracy)
    accuracy = REALISTIC.personal(mean, 1 / offered, _abilities(rows, ["condition", "word"], null, random))
    right = pl.Series(random.random(rows.height) < accuracy)
    foils = pl.col("choices").list.set_difference(pl.concat_list("word"))
    wrong = foils.list.get(pl.Series(random.integers(offered - 1)))
    return rows.with_columns(
        response=pl.when(right).then("word").otherwise(wrong), correct=right.cast(pl.Int64)
    )


def _leanings(rows, null, random):
    """People lean either way about an even split, half as much as they differ in accuracy."""
    return 1 / (1 + np.exp(-_abilities(rows, ["item"], replace(null, item_sd=2 * null.item_sd), random) / 2))


def _bets(rows, null, random):
    beliefs = _leanings(rows, null, random)
    bets = pl.Series((100 * random.beta(8 * beliefs, 8 * (1 - beliefs))).round())
    return rows.with_columns(bet_target=bets, bet_other=100 - bets)


def _choices(rows, null, random):
    chose = random.random(rows.height) < _leanings(rows, null, random)
    return rows.with_columns(chose_target=pl.Series(chose, dtype=pl.Int64))


_ANSWERS = {"responses": _responses, "bets": _bets, "choices": _choices}


def p_values(data, sections=TESTING_SECTIONS):
    """By table, then by the row's name."""
    report, found = prepare(data, ReportOptions(fits="none")), defaultdict(dict)
    for table in (part for section in sections for part in section(report) if isinstance(part, Table)):
        for row in table.plain_rows:
            if row.get("p") is not None:
                found[table.key][", ".join(str(row[name]) for name in _NAMES if row.get(name))] = row["p"]
    return found


def rejection_rates(pool, people, null, experiments, seed, sections=TESTING_SECTIONS):
    """For each table: the share of experiments in which its worst row has p < .05, and in which any has."""
    random = np.random.default_rng(seed)
    every = []
    for _ in range(experiments):
        found = p_values(experiment(pool, people, null, random), sections)
        if null.accuracy is not None:
            for key in ("chance_tests", "previous_guess"):  # These people are truly above chance.
                found.pop(key, None)
        if null.item_sd and "planned" in found:
            # These items truly differ, and the plan's own test is of these items.
            found["planned_over_items"] = found.pop("planned_over_items", found["planned"])
            del found["planned"]
        every.append(found)
    return _rates(every)


def _rates(experiments):
    rows, tables = defaultdict(lambda: defaultdict(int)), defaultdict(int)
    for found in experiments:
        for key, family in found.items():
            tables[key] += min(family.values()) < 0.05
            for name, p in family.items():
                rows[key][name] += p < 0.05
    return {
        key: (max(rows[key].values()) / len(experiments), tables[key] / len(experiments)) for key in tables
    }


def guessing_in_training(people, random, words=6, encounters=5):
    """A table of trials with one word, three objects and a guess on each. `group` and the rest of a
    condition's name are crossed between people, and `kind` is a tag of the words."""
    rows = []
    for person in range(people):
        group, rest = "ab"[person % 2], "xyz"[person // 2 % 3]
        for trial in range(words * encounters):
            word = trial % words + 1
            objects = [word, *((word + random.choice(words - 1, 2, replace=False)) % words + 1)]
            shown, guess = " ".join(map(str, objects)), str(random.choice(objects))
            rows.append(
                (person, f"{group}-{rest}", group, "uv"[word % 2], trial + 1, str(word), shown, guess)
            )
    columns = ["participant", "condition", "group", "kind", "trial", "word", "objects", "response"]
    return pl.DataFrame(rows, columns, orient="row")


def trial_by_trial_rates(people, experiments, seed, folder):
    """As `rejection_rates`, for a lone table of trials. Tests against chance get guessers. Tests of factors
    get people who differ, and swing between the levels of a tag."""
    random, path = np.random.default_rng(seed), folder / "trials.csv"

    def found():
        (rows := guessing_in_training(people, random)).write_csv(path)
        of_guessers = p_values(daxlab.load_data(path), [learning_tests])
        abilities = _effects(rows, ["participant"], REALISTIC.person_sd, random) + _effects(
            rows, ["participant", "kind"], REALISTIC.block_sd, random
        )
        right = pl.Series(random.random(rows.height) < REALISTIC.personal(0.6, 1 / 3, abilities))
        foil = pl.col("objects").str.split(" ").list.last()
        rows.with_columns(response=pl.when(right).then("word").otherwise(foil)).write_csv(path)
        data = daxlab.load_data(path)
        without_kind = replace(data, own_columns=("group",))  # Two factors are crossed, and three are not.
        crossed = p_values(without_kind, [regressions])
        return of_guessers | crossed | p_values(data, [by_factor, regressions])

    return _rates([found() for _ in range(experiments)])
