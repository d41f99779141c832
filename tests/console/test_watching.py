import re
from statistics import fmean, stdev

import pytest
from sqlalchemy import update

from daxlab.store.links import sign_link
from daxlab.store.studies import add_study
from daxlab.store.tables import Run
from daxlab.tasks.base import SimulatedParticipant
from tests.console.researcher import STUDY, TINY, database_of, rows_of, take_part, text_of
from tests.support.studies import bundled, exported, learning, study_from
from tests.support.visitor import Visitor

ACCURACY, BETS = "Accuracy by condition and frequency, numbers", "Bets against prediction, numbers"


def counts(page):
    found = re.findall(r'data-count="([\w-]+)">(\d+)', page.text)
    return {state: int(people) for state, people in found if int(people)}


def test_progress_counts_each_state_and_says_where_people_stop(app, database, owner):
    take_part(app)
    owner.post(f"{TINY}/participants/{take_part(app).participant}/exclusion", reason="noisy room")
    left = [take_part(app, steps=steps).id for steps in (0, 5, 6, 12, 21)]
    take_part(app, steps=7)
    take_part(app, f"/s/tiny?token={sign_link(database, 'tiny', 'test')}")
    with database.transaction() as connection:
        connection.execute(update(Run).where(Run.id.in_(left)).values(place_until=1))
    page = owner.get(TINY)
    assert counts(page) == {"finished": 1, "excluded": 1, "dropped-out": 5, "in-progress": 1}
    assert [row[:3] for row in rows_of(page, "Unfinished runs by stage")] == [
        ["Word learning, training", "0", "2"],
        ["Word learning, test", "1", "1"],
        ["Betting", "0", "1"],
        ["After the last answer", "0", "1"],
    ]
    cells = rows_of(page, "Runs by betting list")
    assert [sum(int(row[column]) for row in cells) for column in (1, 2, 3)] == [1, 1, 6]
    assert counts(owner.get(f"{TINY}?mode=test")) == {"finished": 1}
    for show, people in (("", 8), ("dropped-out", 5), ("excluded", 1)):
        assert len(rows_of(owner.get(f"{TINY}/participants?show={show}"), "Participants")) == people
    assert owner.get(f"{TINY}?mode=pilot").status_code == 400


def test_the_plots_numbers_are_those_of_the_export(app, database, owner):
    runs = [take_part(app, participant=SimulatedParticipant(seed)) for seed in range(6)]
    owner.post(f"{TINY}/participants/{runs[0].participant}/exclusion", reason="noisy room")
    take_part(app, steps=14)
    page, tables, kept = owner.get(f"{TINY}/results"), exported(), {run.participant for run in runs[1:]}
    assert "From 5 live runs," in text_of(page)
    assert "Left out: 1 run: in progress 1 run: excluded" in text_of(page)
    shares = [float(row["accuracy"]) for row in tables["participants"] if row["participant"] in kept]
    mean, error = fmean(shares), stdev(shares) / 5**0.5
    assert rows_of(page, ACCURACY) == [["small", "2", "5", f"{mean:.2f}", f"{error:.3f}", "\N{EN DASH}"]]
    assert float(re.search(r'class="mean" cx="[\d.]+" cy="([\d.]+)', page.text)[1]) == pytest.approx(
        320 - 300 * mean, abs=0.1
    )
    bets = [
        float(r["bet_target"]) for r in tables["bets"] if r["participant"] in kept and r["condition"] == "1v2"
    ]
    assert rows_of(page, BETS)[1] == [
        "1v2",
        "66.7",
        "5",
        f"{fmean(bets):.1f}",
        f"{stdev(bets) / 5**0.5:.1f}",
    ]


def test_versions_are_pooled_only_if_their_design_is_the_same(app, owner):
    take_part(app)
    add_study(database_of(app), study_from('debrief = "Thanks."', *STUDY))
    take_part(app)
    add_study(database_of(app), study_from(learning("attention_checks = 1")))
    take_part(app)
    page = owner.get(f"{TINY}/results")
    assert rows_of(page, ACCURACY)[0][2] == "1"
    earlier = re.search(r'href="([^"]+)">Versions 1, 2 ', page.text)[1]
    assert rows_of(owner.get(earlier), ACCURACY)[0][2] == "2"


def test_published_values_are_there_before_any_data(app, owner):
    for name in ("kachergis2017-exp2", "frank2014-exp2"):
        add_study(database_of(app), bundled(name))
    rows = rows_of(owner.get("/console/studies/kachergis2017-exp2/results"), ACCURACY)
    assert [(row[0], row[-1]) for row in rows] == [
        ("low-medium-cd", "0.34"),
        ("low-medium-cd", "0.47"),
        ("uniform-3", "0.43"),
        ("uniform-4", "0.32"),
    ]
    add_study(database_of(app), study_from(learning(conditions=["low-cd"]), name="varied"))
    assert "Kachergis" not in owner.get("/console/studies/varied/results").text
    take_part(app, "/s/frank2014-exp2", age_years=4, language_exposure=100)
    rows = rows_of(
        owner.get("/console/studies/frank2014-exp2/results"), "Children&#39;s choices by age, numbers"
    )
    assert [(row[1], row[2], row[-1]) for row in rows] == [("3", "0", "0.81"), ("4", "1", "0.88")]


def test_the_list_comes_a_page_at_a_time(app, owner, monkeypatch):
    for module in ("store.console.progress", "web.console.participants"):
        monkeypatch.setattr(f"daxlab.{module}.RUNS_PER_PAGE", 2)
    names = [take_part(app, steps=0).participant for _ in range(3)][::-1]

    def listed(query):
        page = owner.get(f"{TINY}/participants?{query}")
        assert page.status_code == 200
        return re.findall(r"<code>(p\w+)</code>", page.text)

    assert (listed("page=x"), listed("page=2"), listed(f"page={10**30}")) == (names[:2], names[2:], [])
    assert (listed(f"search={names[1][2:].upper()}"), listed("search=%25")) == ([names[1]], [])


def test_what_a_participant_sends_stays_text_and_flags_show(app, database, owner):
    take_part(app, steps=0)
    typed = "<script>alert(1)</script>"
    visitor = Visitor(app.test_client()).enrol().load_page(browser=typed, automated=True)
    visitor.events[-1]["data"]["answers"] = {"comments": typed}
    visitor.finish()
    (flagged,) = rows_of(owner.get(f"{TINY}/participants?show=flagged"), "Participants")
    page = owner.get(f"{TINY}/participants/{flagged[0]}")
    assert (typed in page.text, f"comments {typed}" in text_of(page)) == (False, True)
    assert "automation The browser said that it was automated." in text_of(page)


def test_exclusion_can_be_taken_back_and_erasure_must_be_confirmed(app, database, owner):
    run = take_part(app)
    page = f"{TINY}/participants/{run.participant}"
    assert "Please give a reason" in owner.post(f"{page}/exclusion", reason="  ").text
    assert "Excluded: =took notes" in text_of(owner.post(f"{page}/exclusion", reason="=took\nnotes"))
    assert exported()["responses"][0]["exclusion_reason"] == "'=took notes"
    owner.post(f"{page}/exclusion", undo="")
    assert (counts(owner.get(TINY)), exported()["responses"][0]["excluded"]) == ({"finished": 1}, "0")
    assert "Nothing was erased" in owner.post(f"{page}/erasure", confirm="yes").text
    owner.post(f"{page}/erasure", confirm=run.participant)
    assert (owner.get(page).status_code, exported()["participants"]) == (404, [])


def test_a_run_is_reached_only_through_its_own_study(app, owner):
    add_study(database_of(app), study_from(*STUDY, name="other"))
    assert (
        owner.get(f"{TINY}/participants/{take_part(app, '/s/other', steps=0).participant}").status_code == 404
    )


def test_pausing_turns_newcomers_away_and_lets_others_finish(app, owner):
    inside = Visitor(app.test_client()).enrol()
    assert "The study is paused" in owner.post(f"{TINY}/status", status="paused").text
    assert app.test_client().get("/s/tiny").status_code == 403
    inside.finish()
    assert owner.post(f"{TINY}/status", status="gone").status_code == 400
    owner.post(f"{TINY}/status", status="open")
    assert app.test_client().get("/s/tiny").status_code == 200


def test_only_rehearsals_can_be_deleted_together(app, database, owner):
    take_part(app)
    for mode in ("test", "simulated"):
        take_part(app, f"/s/tiny?token={sign_link(database, 'tiny', mode)}")
    assert owner.post(f"{TINY}/clear", runs="live").status_code == 400
    owner.post(f"{TINY}/clear", runs="test")
    assert [row["mode"] for row in exported()["participants"]] == ["live", "simulated"]
