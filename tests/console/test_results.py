"""Whose results the console shows, what it keeps apart, and when a paper's stand beside them."""

import html
import json
import re
from statistics import fmean

import pytest
from sqlalchemy import select

from daxlab.planning.forecast import forecast
from daxlab.store.links import sign_link
from daxlab.store.studies import add_study
from daxlab.store.tables import Run
from daxlab.tasks.base import SimulatedParticipant
from tests.console.researcher import STUDY, TINY, database_of, rows_of, take_part, text_of
from tests.support.studies import BETS, READING, bundled, exported, learning, study_from
from tests.support.visitor import Visitor

RESULTS = f"{TINY}/results"
ACCURACY, BET_MEANS = "Accuracy by condition and frequency, numbers", "Bets against prediction, numbers"
ARMS = 'between.warning = ["told", "untold"]'
EXPERIMENT_2 = 'replicates = "kachergis2017-exp2"'


def offer(app, *parts):
    add_study(database_of(app), study_from(*parts))


def condition(keys, name="uniform-3"):
    return f'[[block]]\nkind = "word-learning"\nconditions.{name} = {{ {keys} }}\n'


def link(page, label):
    return html.unescape(re.search(rf'href="([^"]+)"[^>]*>{label}', page.text)[1])


def test_a_study_that_replicates_nothing_has_no_published_values(app, owner):
    offer(app, condition("pairs = 18"), BETS, '[[block]]\nkind = "pointing"\nconditions = ["exp2"]')
    assert not re.search("Kachergis|Frank|[Pp]ublished", owner.get(RESULTS).text)


@pytest.mark.parametrize(
    "keys",
    [
        "test.choices = 4",
        "pairs_per_trial = 2",
        "timing.gap_ms = 500",
        "rounds = 2",
        "diversity = 6",
        "extra_objects_per_trial = 1",
    ],
)
def test_a_condition_of_another_design_has_no_published_value(app, owner, keys):
    offer(app, EXPERIMENT_2, condition(keys))
    take_part(app)
    page = owner.get(RESULTS)
    assert "No published value is beside uniform-3" in text_of(page)
    assert 'class="published"' not in page.text


@pytest.mark.parametrize("name", ["uniform-3", "renamed"])
def test_a_published_value_follows_the_design_and_not_the_name(app, owner, name):
    offer(app, EXPERIMENT_2, condition("pairs_per_trial = 4", name))
    page = owner.get(RESULTS)
    assert [row[-1] for row in rows_of(page, ACCURACY)] == ["0.32"]
    assert "As published: Experiment 2 of Kachergis" in text_of(page)


@pytest.mark.parametrize(
    ("name", "values"),
    [("kachergis2017-exp1", 5), ("kachergis2017-exp3", 12), ("frank2014-exp1", 4), ("frank2014-exp4", 6)],
)
def test_every_bundled_condition_has_its_published_values(app, owner, name, values):
    add_study(database_of(app), bundled(name))
    page = owner.get(f"/console/studies/{name}/results").text
    # One more is in the legend.
    assert (page.count('class="published"'), "No published value" in page) == (values + 1, False)


def test_it_says_when_people_were_selected_for_their_accuracy(app, owner):
    offer(app, "exclude.at_chance = true", learning())
    for wrong in (False, True):
        assert "selected for their accuracy" not in text_of(owner.get(RESULTS))
        visitor = Visitor(app.test_client()).enrol()
        for event in visitor.events:
            trial = visitor.plans[event["block"]].trials[event["step"]]
            if trial.cues:
                right = trial.objects.index(trial.words[0])
                event["data"]["response"] = 1 + (right + wrong) % len(trial.objects)
        visitor.finish()
    page = text_of(owner.get(RESULTS))
    assert "selected for their accuracy: the rule at_chance left out 1 run." in page
    assert "1 run: excluded (1 at or below chance in every block)" in page


def test_it_opens_on_the_design_on_offer_or_else_where_the_data_are(app, owner):
    take_part(app, f"/s/tiny?token={sign_link(database_of(app), 'tiny', 'simulated')}")
    page = owner.get(RESULTS)
    assert "no results from live runs yet, so these are from simulated runs" in text_of(page)
    assert "From 1 simulated run" in text_of(page)
    assert "No live runs yet" in text_of(owner.get(link(page, "Live")))

    take_part(app)
    take_part(app)
    offer(app, BETS)
    page = owner.get(RESULTS)
    assert "no longer get this design: version 2 is on offer. From 2 live runs of version 1" in text_of(page)
    assert "From 0 live runs of version 2" in text_of(owner.get(link(page, "Version 2")))
    assert "From 2 live runs" in text_of(owner.get(f"{RESULTS}?mode=test"))

    take_part(app)
    assert "Left out: 2 runs: version 1, another design" in text_of(owner.get(RESULTS))
    offer(app, *STUDY)
    assert "From 2 live runs of version 1" in text_of(owner.get(RESULTS))


def test_the_report_is_of_the_design_that_is_chosen(app, owner):
    test_link = f"/s/tiny?token={sign_link(database_of(app), 'tiny', 'test')}"
    offer(app, BETS)
    take_part(app, test_link)
    take_part(app, test_link)
    offer(app, BETS + 'conditions = ["1v2"]')
    take_part(app, test_link)
    offer(app, READING, BETS)
    choices = re.findall(r'name="design" value="(\w+)"( checked)?', owner.get(f"{TINY}/data").text)
    assert [bool(checked) for _, checked in choices] == [False, True, False]
    empty, on_offer, other = (f"{TINY}/data/report?runs=test&design={name}" for name, _ in choices)
    assert "rests on 2 test runs" in owner.get(on_offer).text
    report = owner.get(other).text
    assert "rests on 1 test run" in report
    assert not re.findall(r"--(?:mode|version|pool|fits)", report)
    assert "no test run of version 1 has finished" in text_of(owner.get(empty, follow_redirects=True))


def test_arms_are_shown_apart(app, owner):
    offer(app, ARMS, learning(), BETS + 'conditions = ["1v2"]')
    for seed in range(4):
        take_part(app, participant=SimulatedParticipant(seed))
    page, tables = owner.get(RESULTS), exported()

    def mean(table, column, arm):
        return fmean(float(row[column]) for row in tables[table] if row["warning"] == arm)

    assert [row[:5] for row in rows_of(page, ACCURACY)] == [
        ["small", arm, "2", "2", f"{mean('responses', 'correct', arm):.2f}"] for arm in ("told", "untold")
    ]
    assert [row[:5] for row in rows_of(page, BET_MEANS)] == [
        ["1v2", arm, "66.7", "2", f"{mean('bets', 'bet_target', arm):.1f}"] for arm in ("told", "untold")
    ]


def test_childrens_ages_are_shown_apart(app, owner):
    offer(app, "children.ages = [9, 10]", learning())
    for age in (10, 9, 10):
        take_part(app, age_years=age, language_exposure=100)
    assert [(row[1], row[3]) for row in rows_of(owner.get(RESULTS), ACCURACY)] == [("9", "1"), ("10", "2")]


@pytest.mark.parametrize("stored_before_splits", [False, True])
def test_blocks_rounds_and_subsets_of_one_frequency_are_shown_apart(app, owner, stored_before_splits):
    subsets = 'subsets = [{ pairs = 6, frequency = 2, group = "a" }, { pairs = 8, frequency = 2 }]'
    parts = (
        learning("rounds = 2", ("small", "other")),
        condition(f"pairs_per_trial = 2, {subsets}", "small"),
    )
    offer(app, *parts)
    take_part(app)
    if stored_before_splits:
        with database_of(app).writing() as session:
            run = session.scalars(select(Run)).one()
            run.summary = json.dumps(json.loads(run.summary) | {"scores": [["accuracy", "small", 2, 0.5]]})
    responses = exported()["responses"]

    def mean(condition, last_block, round_number, words=range(99)):
        return "{:.2f}".format(
            fmean(
                int(row["correct"])
                for row in responses
                if (row["condition"], row["block"] == "3", row["round"])
                == (condition, last_block, round_number)
                and int(row["word"]) in words
            )
        )

    rows = rows_of(owner.get(RESULTS), ACCURACY)
    assert [(*row[:4], row[6]) for row in rows] == [
        ("small", "1", "1", "", mean("small", False, "1")),
        ("small", "1", "2", "", mean("small", False, "2")),
        ("small", "2", "", "1\N{EN DASH}6", mean("small", True, "1", range(1, 7))),
        ("small", "2", "", "7\N{EN DASH}14", mean("small", True, "1", range(7, 15))),
        ("other", "", "1", "", mean("other", False, "1")),
        ("other", "", "2", "", mean("other", False, "2")),
    ]


def test_each_round_has_its_own_prediction():
    first, second = forecast(study_from(learning("rounds = 2")).study, 0, lambda *_: None).means
    assert (first.split, second.split) == ((("round", "1"),), (("round", "2"),))
    assert first.value < second.value


def test_a_stage_is_listed_once_whatever_comes_before_it(app, owner):
    told = READING + 'only_for = { warning = "told" }'
    offer(app, ARMS, told, READING, learning())
    for steps in (0, 0, 3, 3):
        take_part(app, steps=steps)
    offer(app, ARMS, told, READING, BETS, learning())
    take_part(app, steps=12)
    assert [row[:2] for row in rows_of(owner.get(TINY), "Unfinished runs by stage")] == [
        ["Instructions (warning: told)", "1"],
        ["Instructions", "1"],
        ["Word learning, training", "3"],
    ]
