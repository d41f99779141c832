"""What a recruiter's id alone can do, and what people who come back get."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from daxlab.store.codes import shared_code
from daxlab.store.links import sign_link
from daxlab.store.studies import add_study, add_version_to_simulate, set_status
from tests.support.studies import COMMENTS, READING, exported, study_from
from tests.support.visitor import Visitor
from tests.web.test_entry import PROLIFIC, RECRUITERS, TURK, exit_address, runs

SONA = "/s/tiny?survey_code=4321"
REAL_PROLIFIC = f"/s/tiny?PROLIFIC_PID={'a1' * 12}&STUDY_ID={'b2' * 12}&SESSION_ID="


@pytest.fixture(autouse=True)
def tiny(database):
    add_study(database, study_from(RECRUITERS, READING, COMMENTS))


def only(table):
    (row,) = exported(identities=True)[table]
    return row


def resume(client, link):
    """Another browser, which knows only the link."""
    return Visitor(client, link).enrol()


@pytest.mark.parametrize("owner_finishes", [False, True])
def test_an_id_alone_cannot_erase_and_never_learns_the_secret(client, owner_finishes):
    owner = Visitor(client, SONA).enrol()
    other = resume(client, SONA)
    if owner_finishes:
        owner.load_page().finish()
    pages = [client.get(path) for path in (SONA, other.address, f"{other.address}/withdraw")]
    pages.append(client.post(f"{other.address}/withdraw", follow_redirects=True))
    assert {"resumed-by-id", "asked-to-withdraw"} <= set(only("participants")["flags"].split())
    assert "Your request is recorded" in pages[-1].text
    assert not any(owner.token in page.text + str(page.headers) for page in pages)

    assert "You have withdrawn" in client.post(f"{owner.address}/withdraw").text
    assert "You have withdrawn" in client.get(other.address).text
    assert not exported()["participants"]


def test_the_browser_that_consented_gets_its_secret_back_and_no_flag(client):
    owner = Visitor(client, SONA).enrol()
    client.get(SONA)
    assert owner.answer_consent("return").location == owner.answer_consent().location == owner.address
    owner.finish()
    resume(client, SONA)
    assert "resumed-by-id" not in only("participants")["flags"]


def test_an_id_alone_changes_no_stored_id(client):
    owner = Visitor(client, PROLIFIC).enrol()
    forged = PROLIFIC.replace("s01", "forged")
    client.get(forged)
    resume(client, forged)
    owner.load_page().finish()
    resume(client, forged)
    assert only("identities")["submission_id"] == "s01"


@pytest.mark.parametrize("link", ["/s/tiny?id=ann", "/s/tiny?workerId=A1", TURK])
@pytest.mark.parametrize("finisher", [0, 1])
def test_the_personal_code_is_for_the_browsers_that_consented_or_finished(client, link, finisher):
    browsers = [Visitor(client, link).enrol(), resume(client, link), resume(client, link)]
    browsers[finisher].load_page().finish()
    code = only("identities")["code"]
    assert code not in client.get(link).text
    assert [code in client.get(each.address).text for each in browsers] == [True, finisher == 1, False]


@pytest.mark.parametrize("same_browser", [False, True])
def test_a_worker_who_accepts_again_submits_the_new_assignment(client, same_browser):
    def accept(assignment):
        visitor = Visitor(client, TURK.replace("X1", assignment))
        visitor.visit = first.visit if same_browser else visitor.visit
        return visitor.enrol()

    first = Visitor(client, TURK).enrol()
    assert 'name="assignmentId" value="X2"' in accept("X2").finish()
    assert only("identities")["submission_id"] == "X2"
    # A HIT can be accepted again only if its assignment was never submitted.
    assert "X2" not in client.get(TURK.replace("X1", "X3")).text
    assert 'name="assignmentId" value="X3"' in client.get(accept("X3").address).text
    assert only("identities")["submission_id"] == ("X3" if same_browser else "X2")


@pytest.mark.parametrize(
    ("link", "again"),
    [
        (TURK, TURK.replace("X1", "X2").replace("H1", "H2")),
        (PROLIFIC, PROLIFIC.replace("s01", "s02").replace("77aa", "88bb")),
        ("/s/tiny?participantId=P&projectId=B", "/s/tiny?participantId=P&projectId=C"),
    ],
)
def test_a_finisher_is_not_paid_again_through_another_project(client, link, again):
    visitor = Visitor(client, link).enrol()
    paid_by = exit_address(visitor.finish())
    visitor.link = again
    for page in (client.get(again), visitor.answer_consent()):
        assert "already taken part" in page.text
        assert exit_address(page.text) != paid_by


@pytest.mark.parametrize("signed", [False, True])
def test_withdrawing_twice_at_once_and_going_back_end_on_the_same_page(client, database, signed):
    token = f"&token={sign_link(database, 'tiny', 'test')}" if signed else ""
    address = Visitor(client, PROLIFIC + token).enrol().address
    with ThreadPoolExecutor(4) as pool:
        pages = list(
            pool.map(lambda _: client.application.test_client().post(f"{address}/withdraw"), range(4))
        )
    assert {page.status_code for page in pages} == {200}
    pages += [client.get(address), client.get(f"{address}/withdraw")]
    assert len({page.text for page in pages}) == 1
    assert exit_address(pages[0].text).endswith(shared_code(database, "tiny", "no-consent"))


def test_someone_who_withdrew_is_not_given_the_paid_screen_out_code(client):
    left = client.post(f"{Visitor(client, PROLIFIC).enrol().address}/withdraw")
    assert client.get(PROLIFIC).text == left.text


def test_a_refusal_of_consent_stands_but_an_unsuitable_device_does_not(client, database):
    Visitor(client, PROLIFIC).answer_consent("incompatible-device")
    declined = Visitor(client, PROLIFIC).answer_consent("no-consent")
    assert client.get(PROLIFIC).text == Visitor(client, PROLIFIC).answer_consent().text == declined.text
    assert "Nothing about you" not in declined.text
    assert runs(database) == 0
    anonymous = Visitor(client)
    assert "Nothing about you was stored" in anonymous.answer_consent("no-consent").text
    anonymous.enrol()


@pytest.mark.parametrize("link", [PROLIFIC, "/s/tiny"])
def test_a_childs_age_cannot_be_changed_to_get_in(client, database, link):
    add_study(database, study_from("children.ages = [4]", RECRUITERS, READING))
    parent = Visitor(client, link)
    for age in (9, 4):
        assert "not eligible" in parent.answer_consent(age_years=age, language_exposure=90).text
    assert runs(database) == 0


def test_dropping_the_id_from_the_link_leads_back_to_the_same_run(client, database):
    for visitor in (Visitor(client, PROLIFIC).enrol(), resume(client, PROLIFIC)):
        visitor.link = "/s/tiny"
        assert visitor.answer_consent().location == visitor.address
    assert runs(database) == 1


@pytest.mark.parametrize("status", ["draft", "open", "paused"])
def test_prolifics_preview_is_a_test_run_that_cannot_skip(client, database, status):
    set_status(database, "tiny", status)
    for link in (
        f"{REAL_PROLIFIC}0x7k2m9q4w1z",
        f"{REAL_PROLIFIC}0x7k2m9q4w1",
        PROLIFIC.replace("s01", "z" * 12),
    ):
        assert "This is a preview" in client.get(link).text
        preview = Visitor(client, f"{link}&speed=50").enrol()
        assert (preview.opened["load"], preview.opened["speed"]) == (1, 1)
        assert "data-skip" not in client.get(preview.address).text
        assert preview.post("skip/all").status_code == 400
        assert exit_address(preview.finish()).endswith("DONE1")
    assert [row["mode"] for row in exported()["participants"]] == ["test"] * 3


def test_real_ids_are_live_and_a_closed_study_has_no_preview(client, database):
    Visitor(client, REAL_PROLIFIC + "c3" * 12).enrol()
    Visitor(client, TURK.replace("www.mturk", "workersandbox.mturk")).enrol()
    assert [row["mode"] for row in exported()["participants"]] == ["live", "test"]
    set_status(database, "tiny", "closed")
    assert client.get(f"{REAL_PROLIFIC}0x7k2m9q4w1z").status_code == 403


def test_a_corrected_code_or_address_reaches_those_who_have_begun(client, database):
    prolific, sona = Visitor(client, PROLIFIC).enrol(), Visitor(client, SONA).enrol()
    add_study(database, study_from(RECRUITERS.replace("DONE1", "DONE2").replace("id=7", "id=8"), READING))
    assert exit_address(prolific.finish()).endswith("DONE2")
    assert exit_address(client.get(PROLIFIC).text).endswith("DONE2")
    assert "id=8" in exit_address(sona.finish())
    add_study(database, study_from(READING))
    assert "id=7" in exit_address(client.get(sona.address).text), "the file no longer names SONA"


def test_a_signed_link_can_try_a_version_that_is_not_on_offer(client, database):
    add_version_to_simulate(database, study_from(RECRUITERS.replace("DONE1", "EDIT"), READING))
    link = f"{PROLIFIC}&token={sign_link(database, 'tiny', 'test')}"
    assert exit_address(Visitor(client, f"{link}&version=2").enrol().finish()).endswith("EDIT")
    assert "no version 3" in client.get(f"{link}&version=3").text
    assert len(Visitor(client, "/s/tiny?version=2").enrol().opened["blocks"]) == 2


def test_the_closed_page_leads_back_to_the_recruiter(client, database):
    set_status(database, "tiny", "closed")
    assert exit_address(client.get(PROLIFIC).text).endswith(shared_code(database, "tiny", "no-consent"))
    assert exit_address(client.get(SONA).text) == "https://sona.example/"
    for link in (TURK, "/s/tiny?participantId=P"):
        assert "Please return this task" in client.get(link).text


@pytest.mark.parametrize("link", [PROLIFIC, SONA, TURK, "/s/tiny?participantId=P", "/s/tiny?workerId=A1"])
def test_an_exit_says_that_payment_depends_on_it(client, link):
    assert re.search("credit depends on the button|To be paid, paste", Visitor(client, link).enrol().finish())
    assert "One step is left" not in Visitor(client).enrol().finish()
