"""Later sessions: one cell and vocabulary, with a window, an address, a code and a payment each."""

import re

import pytest
from sqlalchemy import select, update

from daxlab.errors import InputError
from daxlab.store.console import payments
from daxlab.store.console.attendance import turnouts
from daxlab.store.studies import add_study, set_status
from daxlab.store.tables import Run, StoredEvent
from daxlab.studies.sessions import HOUR_MS
from tests.support.studies import COMMENTS, exported, study_from
from tests.support.visitor import Visitor

WINDOW = 'debrief = "It was about memory."\nsessions.2 = { after_hours = 20, within_hours = 48 }'
RETENTION = """
[[block]]
kind = "word-learning"
[[block.stage]]
pairs = 6
frequency = 2
pairs_per_trial = 2
[[block.stage]]
name = "immediate"
phase = "test"
[[block.stage]]
name = "retention"
phase = "test"
session = 2
"""
PARTS = ("bonus = { finishing = 0.5, per_correct = 1 }", WINDOW, RETENTION, COMMENTS + "session = 2")


def link(person, session):
    later = f"&session={session}" if session > 1 else ""
    return f"/s/tiny?PROLIFIC_PID={person}&STUDY_ID=project{session}&SESSION_ID={person}-{session}{later}"


def finish(visitor):
    elsewhere = [block["elsewhere"] for block in visitor.opened["blocks"]]
    visitor.events = [each for each in visitor.events if each["step"] not in elsewhere[each["block"]]]
    return visitor.finish()


def let_hours_pass(database, hours):
    ms = hours * HOUR_MS
    with database.writing() as session:
        session.execute(update(Run).values(started_at=Run.started_at - ms, ended_at=Run.ended_at - ms))
        session.execute(
            update(StoredEvent).values(at=StoredEvent.at - ms, received_at=StoredEvent.received_at - ms)
        )


def code_on(page):
    return re.search(r'id="code"[^>]*>(\w+)', page)[1]


@pytest.fixture
def ann(client, database):
    """Has finished the first session."""
    add_study(database, study_from(*PARTS))
    visitor = Visitor(client, link("ann", 1)).enrol()
    visitor.exit = finish(visitor)
    return visitor


def second_session(ann):
    later = Visitor(ann.client, link("ann", 2))
    later.visit = ann.visit
    return later.come_back()


def test_the_second_session_tests_the_same_vocabulary_after_the_real_delay(ann, database):
    assert "another session" in ann.exit
    assert "about memory" not in ann.exit
    let_hours_pass(database, 30)
    set_status(database, "tiny", "closed")
    later = second_session(ann)
    last_page = finish(later)
    assert later.token != ann.token
    assert code_on(last_page) != code_on(ann.exit)
    assert "about memory" in last_page

    tables = exported()
    tests = {
        stage: [row for row in tables["trials"] if row["stage"] == stage]
        for stage in ("immediate", "retention")
    }
    first, second = ({(row["word"], row["word_stimulus"]) for row in rows} for rows in tests.values())
    assert first == second
    assert len(first) == 6
    assert {(row["session"], round(float(row["delay_hours"]))) for row in tests["retention"]} == {("2", 30)}
    assert {row["excluded"] for row in tables["trials"]} == {"0"}
    assert [(row["session"], row["session_status"]) for row in tables["sessions"]] == [
        ("1", "finished"),
        ("2", "finished"),
    ]
    assert len(tables["participants"]) == len(tables["answers"]) == 1


@pytest.mark.parametrize(
    ("hours", "state", "words"), [(19, "early", "not open for you yet"), (69, "missed", "has passed")]
)
def test_someone_who_comes_outside_the_window_is_told_when_it_is(ann, client, database, hours, state, words):
    let_hours_pass(database, hours)
    for page in (client.get(link("ann", 2)), Visitor(client, link("ann", 2)).answer_consent("return")):
        assert (page.status_code, words in page.text, page.text.count("<time")) == (200, True, 2)
        assert ("about memory" in page.text) == (state == "missed")
    with database.reading() as session:
        [counts] = turnouts(database, session, 1, "live", 2)[2].by_cell.values()
    assert counts == {state: 1}


def test_nobody_starts_with_the_second_session(ann, client, database):
    Visitor(client, link("bo", 1)).enrol()
    for person in ("bo", "cy"):
        assert "only for people who finished" in Visitor(client, link(person, 2)).answer_consent().text
    assert len(exported()["participants"]) == 2


def test_a_session_takes_only_its_own_steps(client, database):
    add_study(database, study_from(*PARTS))
    visitor = Visitor(client).enrol()
    assert "belongs to another session" in visitor.send(visitor.events[-1]).json["error"]


def test_a_begun_session_can_be_finished_late_and_its_trials_are_exported_meanwhile(ann, database):
    let_hours_pass(database, 67)
    later = second_session(ann)
    own = [
        each
        for each in later.events
        if each["step"] not in later.opened["blocks"][each["block"]]["elsewhere"]
    ]
    assert later.save(*own[:2])["ended"] is False
    assert later.post("finish").status_code == 409
    assert sum(row["session"] == "2" for row in exported()["trials"]) == 2
    let_hours_pass(database, 5)
    assert 'data-outcome="completed"' in finish(second_session(ann))


def test_each_session_is_paid_once_with_its_own_bonus(ann, database):
    def pay(kind, number):
        made = payments.make_list(database, "tiny", kind, "prolific", "ada", session_number=number)
        with database.reading() as session:
            return made.project, payments.lines_to_paste(session, made)

    assert pay("approve", 1) == ("project1", ["ann"])
    with pytest.raises(InputError, match="listed already"):
        pay("approve", 2)
    let_hours_pass(database, 21)
    finish(second_session(ann))
    assert pay("approve", 2) == ("project2", ["ann"])
    for number in (1, 2):
        correct = sum(row["correct"] == "1" for row in exported()["trials"] if row["session"] == str(number))
        assert pay("bonus", number) == (f"project{number}", [f"ann,{correct + 0.5:.2f}"])
    with database.reading() as session:
        assert [payments.due(database, session, 1, kind) for kind in ("approve", "bonus")] == [[], []]


def test_someone_with_no_id_goes_on_from_the_page_on_which_they_finished(client, database):
    add_study(database, study_from(*PARTS))
    visitor = Visitor(client).enrol()
    assert "Keep this page" in finish(visitor)
    assert client.post(f"{visitor.address}/next-session").location == visitor.address
    let_hours_pass(database, 21)
    assert "Start the next session" in client.get(visitor.address).text
    first, again = (client.post(f"{visitor.address}/next-session").location for _ in range(2))
    assert first == again != visitor.address


def test_only_the_browser_that_consented_can_erase_from_a_later_session(ann, client, database):
    let_hours_pass(database, 21)
    Visitor(client, link("ann", 2)).come_back().post("withdraw")
    assert "asked-to-withdraw" in exported()["participants"][0]["flags"]
    second_session(ann).post("withdraw")
    with database.reading() as session:
        assert session.scalars(select(Run)).all() == []


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ((RETENTION,), "There is no session 2. Add sessions.2"),
        ((WINDOW, COMMENTS), "Session 2 has nothing in it"),
        (("sessions.3 = {}", COMMENTS), "Number the later sessions 2, 3"),
        (
            (WINDOW, RETENTION.replace("[[block.stage]]", "rounds = 2\n[[block.stage]]", 1)),
            "Rounds cannot span",
        ),
        ((WINDOW, 'recruiters.connect.completed = "https://a.example/b"', RETENTION), "own Connect project"),
    ],
)
def test_sessions_that_cannot_be_run_are_refused(parts, cause):
    with pytest.raises(InputError, match=cause):
        study_from(*parts)


def test_simulated_participants_do_every_session(daxlab, tmp_path):
    study = tmp_path / "tiny.toml"
    study.write_text(next(iter(study_from(*PARTS).texts.values())))
    daxlab("simulate", study, "--participants", 2, "--model", "co-occurrence")
    assert {row["session"] for row in exported()["trials"]} == {"1", "2"}
