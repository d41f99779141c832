"""Arriving, consenting and leaving."""

import re
from html import unescape
from pathlib import Path

import pytest
from sqlalchemy import func, select

from daxlab.store.codes import shared_code
from daxlab.store.links import sign_link
from daxlab.store.studies import add_study, add_version_to_simulate, set_status
from daxlab.store.tables import Base, Run
from daxlab.web.throttle import Throttle
from tests.support.studies import COMMENTS, QUIZ, READING, bundled, exported, study_from
from tests.support.visitor import Visitor

PROLIFIC = "/s/tiny?PROLIFIC_PID=5f3a&STUDY_ID=77aa&SESSION_ID=s01"
TURK = "/s/tiny?workerId=A1&assignmentId=X1&hitId=H1&turkSubmitTo=https://www.mturk.com/"
RECRUITERS = """
recruiters.prolific.codes = { completed = "DONE1", failed-checks = "FAIL1" }
recruiters.connect.completed = "https://connect.example/done"
recruiters.connect.screened_out = "https://connect.example/out"
recruiters.sona.credit_url = "https://sona.example/credit.aspx?id=7&survey_code=XXXX"
recruiters.link.admit = true
"""


@pytest.fixture(autouse=True)
def tiny(database):
    add_study(database, study_from(RECRUITERS, QUIZ, COMMENTS))


def runs(database):
    with database.reading() as session:
        return session.scalar(select(func.count(Run.id)))


def exit_address(page):
    found = re.search(r'id="exit" href="([^"]*)"|method="post" action="([^"]*)"', page)
    return found and unescape(found[1] or found[2])


def test_opening_a_link_or_declining_starts_no_run_and_sets_no_cookie(client, database):
    responses = [
        client.get(PROLIFIC),
        client.head(PROLIFIC),
        Visitor(client, PROLIFIC).answer_consent("no-consent"),
    ]
    assert [response.status_code for response in responses] == [200] * 3
    assert exit_address(responses[2].text).endswith(f"?cc={shared_code(database, 'tiny', 'no-consent')}")
    assert runs(database) == 0
    assert "Set-Cookie" not in Visitor(client).answer_consent().headers


@pytest.mark.parametrize(
    ("link", "address"),
    [
        (PROLIFIC, "https://app.prolific.com/submissions/complete?cc=DONE1"),
        (PROLIFIC.lower(), "https://app.prolific.com/submissions/complete?cc=DONE1"),
        (TURK, "https://www.mturk.com/mturk/externalSubmit"),
        (
            TURK.replace("www.mturk.com/", "workersandbox.mturk.com"),
            "https://workersandbox.mturk.com/mturk/externalSubmit",
        ),
        ("/s/tiny?participantId=P1&assignmentId=A&projectId=B", "https://connect.example/done"),
        ("/s/tiny?survey_code=4321", "https://sona.example/credit.aspx?id=7&survey_code=4321"),
        ("/s/tiny?workerId=A1", None),
        ("/s/tiny?utm_source=x", None),
    ],
)
def test_each_recruiter_has_its_exit(client, link, address):
    visitor = Visitor(client, link).enrol()
    assert "DONE1" not in client.get(visitor.address).text + str(visitor.opened)
    page = visitor.finish()
    assert exit_address(page) == address
    assert address or 'id="code"' in page


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("PROLIFIC_PID={{%PROLIFIC_PID%}}", "PROLIFIC_PID was not filled in"),
        ("PROLIFIC_PID=5f&SESSION_ID=", "SESSION_ID was not filled in"),
        ("survey_code=%SURVEY_CODE%", "survey_code was not filled in"),
        ("workerId=${workerId}", "workerId was not filled in"),
        ("STUDY_ID=77", "lacks PROLIFIC_PID"),
        ("survey_code=abc", "2 to 7 digits"),
        ("id=" + "a" * 129, "up to 128"),
        ("id=%00", "up to 128"),
        ("workerId=A&assignmentId=B&turkSubmitTo=https://elsewhere.example", "not Mechanical Turk"),
        ("assignmentId=B&turkSubmitTo=https://www.mturk.com", "lacks workerId"),
        ("recruiter=nobody", "not set up for"),
        ("token=forged", "token is not valid"),
    ],
)
def test_a_malformed_link_says_what_is_wrong(client, database, query, cause):
    for response in (client.get(f"/s/tiny?{query}"), Visitor(client, f"/s/tiny?{query}").answer_consent()):
        assert response.status_code == 400
        assert cause in response.text
    assert runs(database) == 0


@pytest.mark.parametrize(
    "path", ["/s/other", "/s/%00", "/r/nobody", "/r/%00", "/media/abc.wav", "/media/%00"]
)
def test_an_unknown_address_names_no_other_study(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert "tiny" not in response.text


def test_a_preview_cannot_start(client, database):
    link = "/s/tiny?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE&hitId=H1"
    assert 'value="agree"' not in client.get(link).text
    assert Visitor(client, link).answer_consent(id="A1").status_code == 400
    assert runs(database) == 0


def test_a_survey_link_asks_for_the_worker_and_knows_them_again(client, database):
    link = "/s/tiny?recruiter=mturk"
    assert 'name="id"' in client.get(link).text
    assert Visitor(client, link).answer_consent().status_code == 400
    Visitor(client, link).enrol(id=" a1 ")
    assert Visitor(client, TURK).come_back().opened["load"] == 2
    assert runs(database) == 1


def test_the_link_after_finishing_gives_the_same_exit_but_not_the_secret_address(client, database):
    visitor = Visitor(client, PROLIFIC).enrol()
    page = visitor.finish()
    for again in (client.get(PROLIFIC), client.get(Visitor(client, PROLIFIC).answer_consent().location)):
        assert exit_address(again.text) == exit_address(page)
        assert visitor.token not in again.text
    assert runs(database) == 1


def test_quiz_attempts_are_counted_across_page_loads(client):
    visitor = Visitor(client, PROLIFIC).enrol()
    wrong = {"data": {"answers": ["Yes"], "rt_ms": 900}}
    assert "answer" not in visitor.opened["blocks"][0]["view"]["questions"][0]
    assert visitor.save(visitor.events[0] | wrong) == {"ended": False, "latest_load": 1, "passed": []}
    assert visitor.save(visitor.events[0])["passed"] == [], "a used key must not try out another answer"
    visitor.load_page()
    assert visitor.save(visitor.events[0] | wrong)["ended"]
    visitor.events[0]["sequence"] = 99
    assert exit_address(visitor.finish()).endswith("FAIL1")
    assert exit_address(client.get(PROLIFIC).text).endswith("FAIL1")


def test_two_people_at_one_browser_both_take_part_and_a_double_click_counts_once(client, database):
    first, second = Visitor(client), Visitor(client)
    assert first.enrol().address == first.answer_consent().location != second.enrol().address
    assert runs(database) == 2


@pytest.mark.parametrize("status", ["draft", "paused", "closed"])
def test_only_an_open_study_admits_newcomers_but_anyone_inside_finishes(client, database, status):
    inside = Visitor(client, PROLIFIC).enrol()
    set_status(database, "tiny", status)
    add_study(database, study_from(RECRUITERS, READING))
    assert client.get("/s/tiny").status_code == Visitor(client).answer_consent().status_code == 403
    assert inside.answer_consent("return").location == inside.address
    assert "DONE1" in inside.finish()
    Visitor(client, f"/s/tiny?token={sign_link(database, 'tiny', 'test')}").enrol()


def test_placeholder_consent_admits_no_recruiters_participants(client, database):
    add_study(database, bundled("frank2014-exp1"))
    refused = Visitor(client, "/s/frank2014-exp1?PROLIFIC_PID=5f").answer_consent()
    assert refused.status_code == 403
    assert "consent form is not complete" in refused.text
    Visitor(client, "/s/frank2014-exp1").enrol()


def test_the_plain_link_can_be_shut(client, database):
    add_study(database, study_from("recruiters.link.admit = false", READING))
    assert client.get("/s/tiny").status_code == 400
    assert client.get(PROLIFIC).status_code == 200


def test_people_from_an_earlier_study_are_screened_out_even_after_withdrawing(client, database):
    add_study(database, study_from('not_after = ["tiny"]', RECRUITERS, READING, name="later"))
    earlier = Visitor(client, "/s/tiny?participantId=P1").enrol()
    for _ in range(2):
        again = Visitor(client, "/s/later?participantId=p1").answer_consent()
        assert exit_address(again.text) == "https://connect.example/out"
        client.post(f"{earlier.address}/withdraw")
    Visitor(client, "/s/later?participantId=P2").enrol()


def test_withdrawing_leaves_only_a_keyed_hash(client, database):
    visitor = Visitor(client, "/s/tiny?PROLIFIC_PID=person0001").enrol()
    visitor.events[-1]["data"]["answers"]["comments"] = "something private"
    visitor.finish()
    assert client.get(f"{visitor.address}/withdraw").status_code == 200
    assert runs(database) == 1
    assert "You have withdrawn" in client.post(f"{visitor.address}/withdraw").text

    assert visitor.send(visitor.events[0]).status_code == 404
    assert "You have withdrawn" in Visitor(client, visitor.link).answer_consent().text
    with database.reading() as session:
        everything = str([session.execute(table.select()).all() for table in Base.metadata.sorted_tables])
    if database.is_sqlite:
        everything += str([path.read_bytes() for path in Path(database.place).parent.iterdir()])
    assert not any(trace in everything for trace in ("person0001", "something private", visitor.token))


def test_a_childs_age_decides_entry_and_exposure_marks_exclusion(client, database):
    add_study(database, bundled("frank2014-exp4"))
    link = "/s/frank2014-exp4"
    assert "not eligible" in Visitor(client, link).answer_consent(age_years=5, language_exposure=90).text
    assert (
        "language_exposure" in Visitor(client, link).answer_consent(age_years=3, language_exposure=101).text
    )
    for exposure in (74, 75):
        Visitor(client, link).enrol(age_years=3, age_months="", language_exposure=exposure).finish()
    assert [row["excluded"] for row in exported("frank2014-exp4")["participants"]] == ["1", "0"]


def test_only_a_signed_link_speeds_up_or_skips(client, database):
    live = Visitor(client, "/s/tiny?speed=50&seed=1").enrol()
    assert live.opened["speed"] == 1
    assert live.post("skip/all").status_code == 400
    assert client.get(f"/s/tiny?token={sign_link(database, 'other', 'test')}").status_code == 400

    test = Visitor(client, f"/s/tiny?token={sign_link(database, 'tiny', 'test')}&speed=50").enrol()
    assert test.opened["speed"] == 50
    assert "plans" not in test.opened | live.opened
    test.post("skip/block")
    assert [block["done"] for block in test.load_page().opened["blocks"]] == [[0], []]
    test.post("skip/all")
    assert test.post("finish").status_code == 200


def test_simulating_an_edited_file_leaves_the_served_version_alone(client, database):
    add_version_to_simulate(database, study_from(READING))
    assert [block["kind"] for block in Visitor(client).enrol().opened["blocks"]] == ["quiz", "questionnaire"]
    add_version_to_simulate(database, study_from(READING, name="new"))
    assert client.get("/s/new").status_code == 403
    add_study(database, study_from(READING, name="new"))
    assert client.get("/s/new").status_code == 200


def test_returns_by_recruiters_id_are_throttled(client, monkeypatch):
    monkeypatch.setattr("daxlab.web.throttle.monotonic", lambda: 45)
    visitor = Visitor(client, "/s/tiny?survey_code=12").enrol()
    assert {client.get(visitor.link).status_code for _ in range(60)} == {200}
    assert {Visitor(client, visitor.link).answer_consent("return").status_code for _ in range(61)} == {
        303,
        429,
    }
    assert visitor.answer_consent("return").location == visitor.address
    refused = client.get(visitor.link)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "15")
    assert client.get(visitor.address).status_code == 200
    assert client.get(visitor.link, environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code == 200
    monkeypatch.setattr("daxlab.web.throttle.monotonic", lambda: 61)
    assert client.get(visitor.link).status_code == 200


def test_enrolments_from_one_address_are_limited(client, monkeypatch):
    monkeypatch.setattr("daxlab.web.throttle.monotonic", lambda: 0)
    monkeypatch.setattr("daxlab.web.entry.ENROLMENTS", Throttle("new participants", 2))
    assert [Visitor(client).answer_consent().status_code for _ in range(3)] == [303, 303, 429]


def test_guessing_ids_is_limited_even_when_every_guess_misses(client, monkeypatch):
    monkeypatch.setattr("daxlab.web.throttle.monotonic", lambda: 0)
    monkeypatch.setattr("daxlab.web.entry.LOOK_UPS", Throttle("links with an id", 2))
    assert [client.get(f"/s/tiny?survey_code={code}").status_code for code in (10, 11, 12)] == [200, 200, 429]


def test_policies_and_caching(client, database):
    add_study(database, bundled("frank2014-exp1"))
    visitor = Visitor(client, "/s/frank2014-exp1").enrol()
    for page in (client.get(visitor.link), client.get(visitor.address)):
        policy = dict(
            rule.strip().split(" ", 1) for rule in page.headers["Content-Security-Policy"].split(";")
        )
        assert (policy["default-src"], policy["script-src"]) == ("'none'", "'self'")
        others = f"{policy['frame-ancestors']} {policy['form-action']}".replace("'self'", "").split()
        assert all(re.fullmatch(r"https://\w+\.mturk\.com", host) for host in others)
        assert (page.headers["Referrer-Policy"], page.headers["Cache-Control"]) == ("same-origin", "no-store")
    picture = client.get(f"/media/{visitor.opened['blocks'][1]['view']['files'][0]}")
    assert picture.mimetype == "image/svg+xml"
    assert picture.headers["Content-Security-Policy"].startswith("sandbox;")
    assert "immutable" in picture.headers["Cache-Control"]
