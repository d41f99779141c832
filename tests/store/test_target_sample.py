"""A study closes when every cell has its share, and newcomers go where finishers are missing."""

import json
from collections import Counter
from random import Random

import pytest

from daxlab.recruiters import Arrival
from daxlab.store.endings import set_exclusion
from daxlab.store.enrolment import Applicant, Child, ClosedError, enrol
from daxlab.store.studies import add_study, find_study, set_status
from daxlab.studies.assignment import assign, finishers_missing
from tests.store.test_balance import arrive, complete
from tests.support.studies import READING, learning, study_from
from tests.support.visitor import Visitor

SIX_ARMS = 'between.arm = ["a", "b", "c", "d", "e", "f"]'


def status(database):
    with database.reading() as session:
        return find_study(session, "tiny").status


def test_replacements_go_to_the_arms_whose_places_drop_outs_hold(database):
    add_study(database, study_from("target_sample = 6", SIX_ARMS, READING))
    first = [arrive(database) for _ in range(6)]
    finishers = [complete(database, run) for run in first[:3]]
    second_drop_outs = [arrive(database) for _ in range(3)]
    finishers += [complete(database, arrive(database)) for _ in range(3)]
    assert {run.cell for run in second_drop_outs} == {run.cell for run in first[3:]}
    assert len({run.cell for run in finishers}) == 6
    with pytest.raises(ClosedError):
        arrive(database)


def test_a_surplus_in_one_arm_does_not_close_the_study(database):
    add_study(database, study_from("target_sample = 2", 'between.arm = ["a", "b"]', READING))
    runs = sorted((arrive(database) for _ in range(4)), key=lambda run: run.cell)
    for run in runs[:2]:
        complete(database, run)
    assert status(database) == "open"
    set_exclusion(database, runs[2].token, "a mistake")
    complete(database, runs[2])
    assert status(database) == "open"
    set_exclusion(database, runs[2].token, "")
    assert status(database) == "closed"


def test_finishers_of_a_version_with_other_arms_still_count(database):
    add_study(database, study_from("target_sample = 4", READING))
    for _ in range(2):
        complete(database, arrive(database))
    add_study(database, study_from("target_sample = 4", 'between.arm = ["a", "b"]', READING))
    assert len({complete(database, arrive(database)).cell for _ in range(2)}) == 2
    assert status(database) == "closed"


def test_each_age_gets_its_share_until_the_researcher_reopens(client, database):
    def child_of(age):
        child = Child(age_years=age, language_exposure=100)
        return enrol(database, "tiny", Applicant(Arrival("link", None, {}), child=child))

    add_study(database, study_from("target_sample = 3", "children.ages = [3, 4]", READING))
    for _ in range(2):
        complete(database, child_of(3))
    assert "not eligible" in Visitor(client).answer_consent(age_years=3, language_exposure=100).text
    complete(database, child_of(4))
    assert status(database) == "closed"
    set_status(database, "tiny", "open")
    assert json.loads(child_of(3).cell) == {"age_years": "3"}


@pytest.mark.parametrize("seed", range(40))
def test_whoever_drops_out_the_target_is_met_exactly_and_evenly(seed):
    random = Random(seed)
    target = random.randint(1, 40)
    factors = 'between = { arm = ["a", "b", "c"], voice = ["f", "m"] }'
    study = study_from(factors, learning(conditions="ab")).study.model_copy(update={"target_sample": target})
    held, finishers = [], []
    while missing := finishers_missing(study, finishers):
        assert missing == target - len(finishers)
        held.append((assign(study, {}, held, random, finishers, target), 1))
        if random.random() < (0.2 if held[-1][0]["arm"] == "a" else 0.7):
            finishers.append(held[-1])
    assert len(finishers) == target
    for depth, groups in ((1, 3), (2, 6), (3, 12)):
        sizes = Counter(tuple(cell.values())[:depth] for cell, _ in finishers)
        assert len(sizes) == min(groups, target)
        assert max(sizes.values()) - min(sizes.values()) <= 1
