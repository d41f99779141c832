"""Ids and codes are found by their values, wherever they are, and a download is never lost."""

import io
import json
from contextlib import closing
from zipfile import ZipFile

import pytest

from daxlab.errors import InputError
from daxlab.export import export_study
from daxlab.store.codes import shared_code
from daxlab.store.console.tables import Demographics
from daxlab.store.database import open_database
from daxlab.store.endings import erase, set_exclusion
from daxlab.web import create_app
from tests.export.sample import open_study, take_part
from tests.support.studies import COMMENTS, exported

PERSON, SESSION, PROJECT, STRANGER = (f"5f{letter}{'0123456789ab' * 2}"[:24] for letter in "abcd")
LINK = f"/s/tiny?PROLIFIC_PID={PERSON}&STUDY_ID={PROJECT}&SESSION_ID={SESSION}"
SONA = "https://sona.example/webstudy_credit.aspx?experiment_id=12&credit_token=9f8e7d6c5b&survey_code=XXXX"


@pytest.fixture
def database():
    with closing(open_database()) as opened:
        yield opened


def leaks(database, *secrets, **options):
    """Those that are in any layout of the export."""
    everything = b""
    for layout in ("csv", "psych-ds", "xlsx"):
        export_study(database, "tiny", stream := io.BytesIO(), layout=layout, **options)
        with ZipFile(stream) as archive:
            everything += b"".join(map(archive.read, archive.namelist())).lower()
    return [secret for secret in secrets if secret.lower().encode() in everything]


@pytest.mark.parametrize(
    ("link", "typed", "shown", "kept"),
    [
        (
            LINK,
            f"My id:{PERSON.upper()}@email.prolific.com",
            "My id:HIDDEN@email.prolific.com",
            PERSON.upper(),
        ),
        ("/s/tiny", f"I am {STRANGER}", "I am HIDDEN", STRANGER),
        ("/s/tiny?workerId=A2XYZWORKER1", "=a2xyzworker1", "'=HIDDEN", "a2xyzworker1"),
        ("/s/tiny?survey_code=4821", "4821, not 48213", "HIDDEN, not 48213", "4821"),
        ("/s/tiny?survey_code=25", "I am 25", "I am 25", ""),
        ("/s/tiny?id=test", "A long test", "A long test", ""),
        ("/s/tiny", "a" * 30 + " " + "1" * 30, "a" * 30 + " " + "1" * 30, ""),
    ],
)
def test_a_typed_id_is_only_among_the_identities(database, client, link, typed, shown, kept):
    open_study(database, f"recruiters = {{ link.admit = true, sona.credit_url = '{SONA}' }}", COMMENTS)
    take_part(client, link, typed)
    tables = exported(identities=True)
    assert (tables["answers"][0]["answer"], tables["identities"][0]["typed_ids"]) == (shown, kept)
    assert not kept or leaks(database, typed) == []


def test_an_option_that_looks_like_an_id_is_left_alone(database, client):
    choice = (
        f'questions.pick = {{ prompt = "Which?", type = "choice", options = ["{STRANGER}", "{STRANGER}0"] }}'
    )
    open_study(database, COMMENTS, choice)
    take_part(client)
    assert exported()["answers"][-1]["answer"].startswith(STRANGER)


def test_a_reason_for_exclusion_names_nobody(database, client):
    open_study(database, COMMENTS)
    set_exclusion(database, take_part(client, LINK).token, f"{PERSON} is also {STRANGER}")
    assert exported()["answers"][0]["exclusion_reason"] == "HIDDEN is also HIDDEN"
    assert leaks(database, PERSON, STRANGER) == []


def test_no_text_of_any_version_keeps_a_code(database, client, tmp_path):
    made = shared_code(database, "tiny", "screened-out")
    debrief = (
        f"Codes:\\nC1OLD, **C2NEWCODE**, {made}. "
        "[Back](https://app.prolific.com/submissions/complete?cc=C3LINK) "
        "or type C3LINK. SONA's key is 9f8e7d6c5b."
    )
    question = COMMENTS.replace("Comments?", "Did you see C1OLD?")
    for code in ("C1OLD", "C2NEWCODE"):
        recruiters = f"recruiters = {{ prolific.codes.completed = '{code}', sona.credit_url = '{SONA}' }}"
        open_study(database, f'debrief = "{debrief}"', recruiters, question)
    take_part(client, LINK, "A forum says c2newcode")
    assert leaks(database, "C1OLD", "C2NEWCODE", "C3LINK", "9f8e7d6c5b", made) == []
    export_study(database, "tiny", tmp_path)
    assert (
        "or type HIDDEN." in json.loads((tmp_path / "study/version-1/resolved.json").read_text())["debrief"]
    )


def test_demographics_keep_no_id_under_any_header(database, client, daxlab, tmp_path):
    open_study(database, "recruiters.prolific.codes.completed = 'C1CODE'", COMMENTS)
    take_part(client, LINK)
    take_part(client, "/s/tiny?PROLIFIC_PID=person0002&SESSION_ID=session0002")
    (file := tmp_path / "prolific.csv").write_text(
        "Submission id,Who,Typed,Job,Age\n"
        f"{SESSION},{PERSON},C1CODE,Nurse like {STRANGER},31\n"
        "session0002,PERSON0002,C1CODE,Baker,40\n"
    )
    daxlab("demographics", "tiny", file)
    rows = exported(demographics=True)["demographics"]
    assert list(rows[0])[:5] == ["participant", "withheld", "job", "age", "excluded"]
    assert [(row["job"], row["age"]) for row in rows] == [("Nurse like HIDDEN", "31"), ("Baker", "40")]

    with database.writing() as session:
        session.get_one(Demographics, 1).cells = {"joined_by_an_earlier_release": PERSON}
    assert leaks(database, PERSON, "person0002", "C1CODE", demographics=True) == []


@pytest.mark.parametrize("name", ["data", "data.zip", "data.xlsx"])
def test_erased_try_outs_do_not_stand_in_for_real_people(database, client, tmp_path, monkeypatch, name):
    open_study(database, COMMENTS)
    people = [take_part(client) for _ in range(2)]
    export_study(database, "tiny", tmp_path / name)

    monkeypatch.setenv("DAXLAB_HOME", str(tmp_path / "laptop"))
    with closing(open_database()) as laptop:
        open_study(laptop, COMMENTS)
        for _ in people:
            erase(laptop, take_part(create_app(laptop).test_client()).token)
        with pytest.raises(InputError, match="2 participants that this database lacks"):
            export_study(laptop, "tiny", tmp_path / name)

    for person in people:
        erase(database, person.token)
    assert export_study(database, "tiny", tmp_path / name)["participants"] == 0
