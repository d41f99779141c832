"""Requests to withdraw, people who were turned away, and lists that a recruiter will accept."""

import re

from daxlab.recruiters import RECRUITERS
from daxlab.store.studies import add_study
from tests.console.researcher import STUDY, TINY, Researcher, prolific_link, rows_of, take_part, text_of
from tests.console.test_payments import PAYMENTS, lines_of, make
from tests.support.studies import exported, study_from
from tests.support.visitor import Visitor


def look_up(researcher, typed):
    return researcher.post(f"{PAYMENTS}/look-up", codes=typed)


def ask_to_withdraw(app, link):
    visitor = Visitor(app.test_client(), link)
    visitor.client.post(visitor.answer_consent("withdraw").location)


def test_a_request_to_withdraw_waits_for_an_owner(app, database, owner):
    run = take_part(app, prolific_link(1))
    page = f"{TINY}/participants/{run.participant}"
    ask_to_withdraw(app, prolific_link(1))
    assert f"1 withdrawal request to confirm or dismiss: {run.participant}" in text_of(owner.get(TINY))
    reader = Researcher(app, "bo", "read-only")
    assert "Confirm and erase" not in reader.get(page).text
    assert reader.post(f"{page}/dismissal").status_code == 403

    assert "withdrawal request" not in text_of(owner.post(f"{page}/dismissal"))
    (row,) = exported()["participants"]
    assert (row["excluded"], "asked-to-withdraw" in row["flags"]) == ("0", False)

    ask_to_withdraw(app, prolific_link(1))
    typed = re.search(r'name="confirm" value="(\w+)"', owner.get(page).text)[1]
    assert "withdrawal request" not in text_of(owner.post(f"{page}/erasure", confirm=typed))
    assert not exported()["participants"]


def test_a_run_resumed_by_id_is_listed_as_flagged_before_it_ends(app, database, owner):
    runs = [take_part(app, prolific_link(number), steps=0) for number in (1, 2, 2)]
    (row,) = rows_of(owner.get(f"{TINY}/participants?show=flagged"), "Participants")
    assert (row[0], row[-1].lower()) == (runs[1].participant, "resumed-by-id")


def test_someone_who_declined_by_mistake_can_be_let_back(app, database, owner):
    Visitor(app.test_client(), prolific_link(1)).answer_consent("no-consent")
    found = look_up(owner, "person001")
    assert "Declined to take part" in text_of(found)
    owner.post(f"{PAYMENTS}/readmit", identity=re.search(r'name="identity" value="(\w+)"', found.text)[1])
    assert take_part(app, prolific_link(1)).status == "finished"


def test_each_prolific_study_has_its_own_lists(app, database, owner):
    for number, project in enumerate(["first", "second", "first"]):
        take_part(app, prolific_link(number).replace("project1", project))
    due = [row[:3] for row in rows_of(owner.get(PAYMENTS), "Not yet listed")]
    assert due[:2] == [["Prolific first", "Approval", "2"], ["Prolific second", "Approval", "1"]]
    second = make(owner, project="second", key="one page")
    assert (lines_of(second), "Prolific study second" in text_of(second)) == (["person001"], True)
    assert lines_of(make(owner, project="first", key="one page")) == ["person000", "person002"]


def test_a_list_is_no_longer_than_the_recruiter_takes(app, owner, monkeypatch):
    monkeypatch.setattr(RECRUITERS["prolific"], "most_listed", {"bonus": 2})
    for number in range(3):
        take_part(app, prolific_link(number))
    assert "Make bonus list of 2" in text_of(owner.get(PAYMENTS))
    assert [len(lines_of(make(owner, "bonus"))) for _ in range(3)] == [2, 1, 0]


def test_looking_up_submissions_and_assignments_old_and_new(app, database, owner):
    link = "/s/tiny?workerId=W1&assignmentId=FIRST&hitId=H1"
    prolific, worker = take_part(app, prolific_link(1)), take_part(app, link, steps=1)
    take_part(app, link.replace("FIRST", "SECOND"))
    Visitor(app.test_client(), link.replace("FIRST", "THIRD")).enrol()
    rows = rows_of(look_up(owner, "SESSION001 first second third"), "What was found")
    assert [row[1] for row in rows] == [prolific.participant, *[worker.participant] * 3]


def test_looking_up_a_code_that_has_been_corrected_since(app, database, owner):
    for code in ("WRONG", "RIGHT"):
        add_study(database, study_from(f'recruiters.prolific.codes.completed = "{code}"', *STUDY))
    assert "everyone from Prolific gets for “completed”" in text_of(look_up(owner, "wrong"))


def test_the_advice_on_screening_out_follows_prolifics_rules(owner):
    assert "Make “screened out” a paid screen-out" in text_of(owner.get(f"{TINY}/links"))


def test_recruit_ends_on_the_closed_service_and_explains_only_those_not_set_up(database, owner):
    sona = 'recruiters.sona.credit_url = "https://lab.sona-systems.com/webstudy_credit.aspx?survey_code=XXXX"'
    add_study(database, study_from(sona, *STUDY))
    page = owner.get(f"{TINY}/links")
    assert re.findall("<h2>(.*)</h2>", page.text) == ["Prolific", "SONA", "Mechanical Turk"]
    assert "[recruiters.connect]" in page.text
    assert "[recruiters.sona]" not in page.text
