"""Results by tag, answer, encounter and previous guess have the numbers of the export and the report."""

from collections import defaultdict
from statistics import fmean, median

import pytest
from sqlalchemy import delete

import daxlab
from daxlab.store.console.results import _count_scores
from daxlab.store.studies import add_study
from daxlab.store.tables import RenderedRun
from daxlab.tasks.base import SimulatedParticipant
from tests.console.researcher import TINY, database_of, rows_of, take_part, text_of
from tests.support.guessing import guessing
from tests.support.studies import exported

PEOPLE = 12


@pytest.fixture
def trials(app, owner):
    """The scored rows of `trials.csv`, each with its participant's answers."""
    add_study(database_of(app), guessing())
    for seed in range(PEOPLE):
        take_part(app, participant=SimulatedParticipant(seed))
    tables = exported()
    answers = defaultdict(dict)
    for row in tables["answers"]:
        answers[row["participant"]][row["question"]] = row["answer"]
    return [row | answers[row["participant"]] for row in tables["trials"] if row["excluded"] == "0"]


def means_of(trials, outcome, by):
    cells = defaultdict(lambda: defaultdict(list))
    for row in trials:
        if row[outcome] and row[by]:
            cells[row["stage"], row[by].lstrip("'")][row["participant"]].append(float(row[outcome]))
    average, decimals = (median, 0) if outcome == "rt_ms" else (fmean, 2)
    return {
        cell: [str(len(people)), f"{fmean(map(average, people.values())):,.{decimals}f}"]
        for cell, people in cells.items()
    }


def shown(owner, query):
    page = owner.get(f"{TINY}/results?{query}")
    return {(stage, level): [n, mean] for _, stage, level, n, mean, _ in rows_of(page, '[^"]*, numbers')}


def test_each_view_has_the_exports_means(app, owner, trials):
    for outcome, column in (("score", "correct"), ("rt_ms", "rt_ms"), ("confidence", "confidence")):
        for by in ("encounter", "kind", "Bilingual"):
            assert shown(owner, f"show={outcome}&by={by}") == means_of(trials, column, by), (outcome, by)

    by_age = {level: n for (stage, level), (n, _) in shown(owner, "by=age").items() if stage == "final"}
    assert len(by_age) == 4
    for level, people in by_age.items():
        least, most = map(int, level.split(" to "))
        assert len({row["participant"] for row in trials if least <= int(row["age"]) <= most}) == int(people)

    page = owner.get(f"{TINY}/results?by=nothing&show=nothing")
    assert (
        "Accuracy Response time Confidence By condition Encounter Previous guess Kind Bilingual Age"
        in text_of(page)
    )

    # As for runs that an earlier release stored.
    with database_of(app).transaction() as connection:
        connection.execute(delete(RenderedRun))
    _count_scores.cache_clear()
    assert shown(owner, "by=kind") == means_of(trials, "correct", "kind")


def test_results_and_the_report_have_the_same_numbers(owner, trials, tmp_path):
    daxlab.export_study("tiny", tmp_path / "data")
    tables = daxlab.report(tmp_path / "data", fits="none").tables

    def in_console(query, stage):
        rows = rows_of(owner.get(f"{TINY}/results?{query}"), '[^"]*, numbers')
        return {row[2]: row[3:6] for row in rows if row[1] == stage}

    def in_report(table, level, **where):
        rows = (row for row in tables[table] if where.items() <= row.items())
        return {str(row[level]): [str(row["n"]), f"{row['mean']:.2f}", f"{row['se']:.3f}"] for row in rows}

    assert in_console("by=encounter", "learn") == in_report("encounters", "encounter") != {}
    assert in_console("by=Bilingual", "final") == in_report("factors", "level", factor="bilingual") != {}
    for stage, phase in (("learn", "training"), ("final", "test")):
        assert (
            in_console("by=previous_guess", stage)
            == in_report("previous_guess", "previous_guess", phase=phase)
            != {}
        )
    accuracy = [float(row["accuracy"]) for row in exported()["participants"]]
    assert [row["mean"] for row in tables["accuracy"]] == pytest.approx([fmean(accuracy)], abs=1e-4)


def test_drop_outs_are_counted_by_stage(app, owner):
    add_study(database_of(app), guessing())
    for steps in (0, 1, 14, 15):
        take_part(app, steps=steps)
    assert [row[:2] for row in rows_of(owner.get(TINY), "Unfinished runs by stage")] == [
        ["Word learning, warm-up", "1"],
        ["Word learning, learn", "2"],
        ["Word learning, final", "1"],
    ]
