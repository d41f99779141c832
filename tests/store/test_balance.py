"""Who holds a place, and so where the next participant goes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from daxlab.recruiters import Arrival
from daxlab.simulation.over_http import Browser
from daxlab.store.endings import finish, give_up, set_exclusion
from daxlab.store.enrolment import Applicant, ClosedError, enrol
from daxlab.store.places import count_places
from daxlab.store.recording import DeviceReport, open_page, record
from daxlab.store.rehearsal import rehearsed_events
from daxlab.store.runs import plans_of
from daxlab.store.studies import add_study, find_study
from daxlab.store.tables import now
from daxlab.tasks.base import SimulatedParticipant
from tests.support.studies import BETS, READING, exported, study_from, write_study
from tests.support.visitor import DEVICE

ARMS = 'between.arm = ["a", "b"]\ntime_limit_minutes = 10\n'


def arrive(database, mode="live"):
    return enrol(database, "tiny", Applicant(Arrival("link", None, {}), mode))


def complete(database, run):
    open_page(database, run.token, DeviceReport(**DEVICE))
    record(
        database, run.token, list(rehearsed_events(plans_of(database, run.token), SimulatedParticipant(0), 1))
    )
    finish(database, run.token)
    return run


def places(database):
    with database.reading() as session:
        held = count_places(session, find_study(session, "tiny").id, "live").held
    return {cell["arm"]: people for cell, people in held}


@pytest.fixture
def later(monkeypatch):
    """Moves enrolment's clock on by some minutes."""
    passed = [0]
    for module in ("enrolment", "places"):
        monkeypatch.setattr(f"daxlab.store.{module}.now", lambda: now() + 60_000 * sum(passed))
    return passed.append


def test_finishers_end_balanced_when_one_arm_loses_half(database, later):
    add_study(database, study_from(ARMS, READING))
    for _ in range(10):
        complete(database, arrive(database, "test"))
    started = Counter()
    for _ in range(45):
        run = arrive(database)
        started[run.cell] += 1
        if '"a"' in run.cell or started[run.cell] % 2:
            complete(database, run)
        later(11)
    assert abs(places(database)["a"] - places(database)["b"]) <= 1
    assert started['{"arm": "b"}'] >= 2 * places(database)["b"] - 1 >= 27


def test_a_place_is_freed_by_time_failure_or_exclusion_and_won_back(database, later):
    add_study(database, study_from(ARMS, READING))
    slow, failing, excluded = arrive(database), arrive(database), complete(database, arrive(database))
    assert sum(places(database).values()) == 3
    give_up(database, failing.token)
    set_exclusion(database, excluded.token, "took notes")
    assert sum(places(database).values()) == 1
    later(11)
    assert places(database) == {}
    complete(database, slow)
    set_exclusion(database, excluded.token, "")
    assert sum(places(database).values()) == 2


def test_the_target_sample_closes_the_study_and_keeps_those_inside(database):
    add_study(database, study_from("target_sample = 2", ARMS, READING))
    complete(database, arrive(database, "simulated"))
    set_exclusion(database, complete(database, arrive(database)).token, "took notes")
    complete(database, arrive(database))
    second, late = arrive(database), arrive(database)
    assert second.cell == late.cell
    complete(database, second)
    with pytest.raises(ClosedError):
        arrive(database)
    complete(database, late)
    assert sum(places(database).values()) == 3


def test_200_simultaneous_arrivals_on_several_workers(either_database, serve, tmp_path):
    server = serve(write_study(tmp_path, ARMS, BETS), "--workers", 3)

    def consent(number):
        with closing(Browser(server.url)) as browser:
            # Twenty people open their link twice at once.
            link = f"/s/tiny?PROLIFIC_PID=p{number // 2 if number < 40 else number}"
            return browser.submit(link, {"answer": "agree", "visit": "v" * 32})

    with ThreadPoolExecutor(220) as pool:
        addresses = list(pool.map(consent, range(220)))
    assert addresses[0:40:2] == addresses[1:40:2]
    cells = Counter(row["assignment"] for row in exported()["participants"])
    assert (cells.total(), len(cells), set(cells.values())) == (200, 48, {4, 5})
    assert server.errors == ""
