import html
import re
from concurrent.futures import ThreadPoolExecutor

from daxlab.store.endings import erase, set_exclusion
from daxlab.store.links import sign_link
from daxlab.store.studies import add_study
from daxlab.store.tables import Base
from daxlab.studies import Summary
from daxlab.tasks.base import SimulatedParticipant
from tests.console.researcher import STUDY, TINY, Researcher, prolific_link, rows_of, take_part, text_of
from tests.console.test_repeats import double_click
from tests.support.studies import study_from

PAYMENTS = f"{TINY}/payments"


def make(researcher, kind="approve", recruiter="prolific", **fields):
    return researcher.post(PAYMENTS, kind=kind, recruiter=recruiter, **fields)


def lines_of(page):
    found = re.search(r'<textarea id="lines"[^>]*>(.*?)</textarea>', page.text, re.S)
    return html.unescape(found[1]).splitlines() if found else []


def test_every_live_finisher_is_listed_once_even_if_excluded(app, database, owner):
    take_part(app, prolific_link(1))
    set_exclusion(database, take_part(app, prolific_link(2)).token, "guessed")
    take_part(app, prolific_link(3), steps=4)
    take_part(app, f"{prolific_link(4)}&token={sign_link(database, 'tiny', 'test')}")
    assert rows_of(owner.get(PAYMENTS), "Not yet listed")[0][:3] == ["Prolific project1", "Approval", "2"]
    first = make(owner)
    assert (lines_of(first), "This list is new" in first.text) == (["person001", "person002"], True)
    assert "listed already" in make(owner).text
    take_part(app, prolific_link(5))
    assert lines_of(make(owner)) == ["person005"]
    again = owner.get(f"{PAYMENTS}/1")
    assert (lines_of(again), "earlier list, made by ada" in again.text) == (lines_of(first), True)


def test_a_double_click_gives_one_list_and_two_owners_share_nobody(app, database, owner):
    owners = [owner, *(Researcher(app, name, "owner") for name in ("bo", "cy", "di"))]
    for number in range(4):
        take_part(app, prolific_link(number))
    page = double_click(owner, PAYMENTS, PAYMENTS, kind="approve")
    assert (page.request.path, "is new" in page.text, len(lines_of(page))) == (f"{PAYMENTS}/1", True, 4)
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(lambda each: make(each, "bonus"), owners))
    assert sorted(len(lines_of(page)) for page in pages) == [0, 0, 0, 4]


def test_a_bonus_follows_the_rule_that_the_person_was_promised_and_is_never_zero(app, database, owner):
    runs = [take_part(app, prolific_link(number), SimulatedParticipant(number)) for number in range(4)]
    for number, rule in ((4, "bonus = { finishing = 12, most = 10 }"), (5, "bonus = {}"), (6, "")):
        add_study(database, study_from(rule, *STUDY[1:]))
        take_part(app, prolific_link(number))
    correct = [Summary.model_validate_json(run.summary).correct for run in runs]
    assert len(set(correct)) > 1
    expected = [f"person{n:03},{0.5 + each / 10:.2f}" for n, each in enumerate(correct)]
    page = make(owner, "bonus")
    assert lines_of(page) == [*expected, "person004,10.00"]
    assert f"{12 + sum(correct) / 10:.2f} in all" in text_of(page)


def test_each_recruiter_has_its_own_list(app, owner):
    turker = take_part(app, "/s/tiny?workerId=W1&assignmentId=A1&hitId=H1&turkSubmitTo=https://www.mturk.com")
    typed, anyone = take_part(app, "/s/tiny?recruiter=mturk", id="W2"), take_part(app)
    assert lines_of(make(owner, recruiter="mturk")) == [f"W1,A1,{turker.code}", f"W2,,{typed.code}"]
    assert lines_of(make(owner, recruiter="link")) == [f",{anyone.code}"]
    assert make(owner, recruiter="bank").status_code == 400


def test_erasure_removes_the_id_but_not_the_record_of_payment(app, database, owner):
    gone = take_part(app, prolific_link(1))
    take_part(app, prolific_link(2))
    make(owner)
    erase(database, gone.token)
    page = owner.get(f"{PAYMENTS}/1")
    assert (lines_of(page), "1 who withdrew" in text_of(page)) == (["person002"], True)
    found = rows_of(owner.post(f"{PAYMENTS}/look-up", codes="person001"), "What was found")
    assert found == [["person001", "Withdrew or was erased", "List 1 (approve)"]]
    with database.reading() as session:
        everything = str([session.execute(table.select()).all() for table in Base.metadata.sorted_tables])
    assert not [
        text for text in ("person001", "session001", gone.participant, gone.code) if text in everything
    ]


def test_looking_up_codes_as_people_paste_them(app, database, owner):
    run = take_part(app, prolific_link(1))
    add_study(database, study_from(*STUDY, name="other"))
    elsewhere = take_part(app, "/s/other")
    shared = re.search(r"Completed (\w+)", text_of(owner.get(f"{TINY}/links")))[1]
    typed = f' {run.code.lower()},\r\n"PERSON001"; {shared} {elsewhere.code} <b> {run.code}'
    rows = rows_of(owner.post(f"{PAYMENTS}/look-up", codes=typed), "What was found")
    assert rows[0][1:] == rows[1][1:] == [run.participant, "Finished", "person001", "Not yet"]
    assert "everyone from Prolific gets for “completed”" in rows[2][1]
    assert rows[3:5] == [
        [each, "Nobody in this study has this code or id."] for each in (elsewhere.code, "<b>")
    ]
    assert rows[5][0] == f"{run.code} pasted more than once"
    assert "Paste from 1 to 200" in owner.post(f"{PAYMENTS}/look-up", codes="a " * 201).text


def test_finding_someone_who_wrote_to_be_erased(app, owner):
    run = take_part(app, prolific_link(1))
    action = re.search(r'action="([^"]*look-up[^"]*)"', owner.get(f"{TINY}/participants").text)[1]
    [row] = rows_of(owner.post(action, codes="person001@email.prolific.com"), "What was found")
    assert row[1] == run.participant
