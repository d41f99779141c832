import csv
import io

import pytest

from daxlab.store.endings import erase
from tests.console.researcher import TINY, prolific_link, take_part
from tests.export.sample import sheets
from tests.support.studies import read_tables

ROWS = [
    ["Submission id", "Participant id", "Status", "Completion code", "Age", "Job", "Balance", "Link"],
    ["session001", "person001", "APPROVED", "CODE1", "31", "=cmd(), etc.", "-2.5", "x?PID=person001"],
    ["session002", "person002", "RETURNED", "", "CONSENT_REVOKED", "Baker", "", ""],
    ["another-try", "person003", "APPROVED", "CODE1", "DATA_EXPIRED", "Näherin", "1", ""],
    ["session009", "person009", "TIMED-OUT", "", "50", "Pilot", "", ""],
]
JOINED = [
    ["withheld", "prolific_status", "age", "job", "balance"],
    ["", "APPROVED", "31", "'=cmd(), etc.", "-2.5"],
    ["consent revoked", "", "", "", ""],
    ["data expired", "APPROVED", "", "Näherin", "1"],
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def own_columns(text):
    """Without the columns with which every table ends."""
    return [row[:-7] for row in csv.reader(io.StringIO(text))]


def downloaded(owner):
    return own_columns(owner.get(f"{TINY}/data/demographics").text)


@pytest.fixture
def runs(app):
    return [take_part(app, prolific_link(number), steps=0) for number in (1, 2, 3, 4)]


@pytest.fixture
def join(runs, daxlab, tmp_path):
    def run(content, *options, fails=False):
        (tmp_path / "prolific.csv").write_bytes(content)
        return daxlab("demographics", "tiny", tmp_path / "prolific.csv", *options, fails=fails).output

    return run


def test_the_console_gives_the_table_back_under_our_pseudonyms(owner, runs):
    # Named like the study's own file, which it must not be taken for.
    said = owner.upload(f"{TINY}/data/demographics", "tiny.toml", saved(ROWS))
    assert "Joined 3 participants. Nothing is kept of 1" in said
    assert "Left out 1 row whose person never consented, or withdrew: see line 5 of the file." in said
    names = ["participant", *(run.participant for run in runs[:3])]
    assert downloaded(owner) == [[name, *row] for name, row in zip(names, JOINED, strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfMy export\n\n" + saved(ROWS, delimiter=";"),
        saved([[cell.upper() for cell in ROWS[0]], [], *ROWS[1:], ROWS[1]], delimiter="\t"),
    ],
    ids=["title and semicolons", "capitals, tabs and a repeated row"],
)
def test_the_file_as_people_save_it(join, content, tmp_path):
    join(content, "--out", tmp_path / "joined.csv")
    assert [row[1:] for row in own_columns((tmp_path / "joined.csv").read_text("utf-8"))] == JOINED


def test_an_export_has_the_table_only_when_asked(app, join, daxlab, tmp_path):
    finisher, out = take_part(app, prolific_link(5)), tmp_path / "data"
    assert (
        "has no demographics" in daxlab("export", "tiny", "--demographics", "--out", out, fails=True).stderr
    )
    assert f"Finishers whom the file lacks: {finisher.participant}." in join(saved(ROWS))
    daxlab("export", "tiny", "--demographics", "--out", out)
    assert [row["age"] for row in read_tables(out)["demographics"]] == ["31", "", ""]
    assert "## demographics.csv" in (out / "codebook.md").read_text("utf-8")
    daxlab("export", "tiny", "--out", out)
    assert "demographics" not in read_tables(out)
    book = sheets(daxlab("export", "tiny", "--demographics", "--format=xlsx", "--out=-").stdout_bytes)
    assert book["demographics"][1][3:6] == [31, "=cmd(), etc.", -2.5]
    assert "is not an export" in join(saved(ROWS), "--out", tmp_path / "prolific.csv", fails=True)


def test_a_negative_number_stays_a_number_however_long(join, tmp_path):
    join(
        saved([["Submission id", "Longitude", "Postcode"], ["session001", "-2.587910", "01234"]]),
        "--out",
        tmp_path / "out.csv",
    )
    assert own_columns((tmp_path / "out.csv").read_text("utf-8"))[1][2:] == ["-2.587910", "01234"]


def test_a_later_file_revokes_but_does_not_expire_and_erasure_removes(database, owner, runs, join):
    join(saved(ROWS))
    join(
        saved(
            [ROWS[0], [*ROWS[1][:4], "DATA_EXPIRED", *ROWS[1][5:]], [*ROWS[3][:4], *["CONSENT_REVOKED"] * 4]]
        )
    )
    assert [row[1:] for row in downloaded(owner)] == [*JOINED[:3], JOINED[2]]
    erase(database, runs[0].token)
    assert downloaded(owner) == [
        ["participant", "withheld"],
        *([r.participant, "consent revoked"] for r in runs[1:3]),
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["Age"], ["30"]], "no header row with the columns submission_id"),
        ([ROWS[0], ROWS[4]], "None of the submissions"),
        ([*ROWS, [*ROWS[1][:4], "32"]], "line 6: this submission is in the file twice"),
    ],
)
def test_a_wrong_file_is_named(join, rows, cause):
    assert cause in join(saved(rows), fails=True)
