"""`daxlab export`: its formats, and where it writes them."""

import io
import json
import re
from zipfile import ZipFile

import pytest

from daxlab.export import TidyStudy, workbook
from daxlab.export.folder import placed
from daxlab.store.database import open_database
from daxlab.web import create_app
from tests.export.sample import PARTS, PROLIFIC, column, csv_rows, open_study, sheets, take_part
from tests.support.studies import read_tables

CODES = """[recruiters]
prolific.codes.completed = "PAYME123"
link.admit = true
sona.credit_url = 'https://sona.example/credit?token=PAYME456'
"""
IDS = (b"person0001", b"project0001", b"session0001")


@pytest.fixture
def export(daxlab, tmp_path, monkeypatch):
    """Exports a study with one participant from Prolific and one from a plain link."""
    monkeypatch.chdir(tmp_path)
    database = open_database()
    open_study(database, CODES, *PARTS)
    client = create_app(database).test_client()

    def run(out, *options, study="tiny", **expected):
        return daxlab("export", study, "--out", out, *options, **expected)

    run.database, run.token = database, take_part(client, PROLIFIC).token
    take_part(client)
    yield run
    database.close()


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("layout", ["csv", "psych-ds"])
def test_a_folder_a_zip_and_a_stream_hold_the_same(export, tmp_path, layout):
    export("new/folder", "--format", layout)
    export("new/all.ZIP", "--format", layout)
    folder = files_in(tmp_path / "new/folder")
    assert unzipped((tmp_path / "new/all.ZIP").read_bytes()) == folder
    assert unzipped(export("-", "--format", layout).stdout_bytes) == folder
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["all.ZIP", "folder"]


def test_one_table_alone(export, tmp_path):
    export("all")
    export("one.csv", "--table", "Responses.csv")
    whole = (tmp_path / "all/responses.csv").read_bytes()
    assert export("-", "--table", "responses").stdout_bytes == (tmp_path / "one.csv").read_bytes() == whole
    assert list(sheets(export("-", "--table", "bets", "--format", "xlsx").stdout_bytes)) == [
        "bets",
        "codebook",
        "study",
    ]
    export("all", "--table", "bets")
    assert (tmp_path / "all/responses.csv").read_bytes() == whole


def test_the_workbook_holds_what_the_tables_do_with_numbers_as_numbers(export, tmp_path):
    export("all")
    export("book.xlsx")
    book = sheets((tmp_path / "book.xlsx").read_bytes())
    for name, rows in read_tables(tmp_path / "all").items():
        assert len(book[name]) == 1 + len(rows)
        for cells, row in zip(book[name][1:], rows, strict=True):
            assert book[name][0] == list(row)
            for cell, text in zip(cells, row.values(), strict=True):
                if cell is None or isinstance(cell, str):
                    assert (cell or "") == text
                else:
                    assert cell == float(text)
    assert {type(cell) for cell in column(book["responses"], "correct")} == {int}
    assert ["responses", "correct", "1 if the chosen object is the word's own, else 0."] in book["codebook"]


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(export, monkeypatch):
    whole = sheets(export("-", "--format", "xlsx").stdout_bytes)["responses"]
    monkeypatch.setattr(workbook, "ROWS_IN_A_SHEET", 5)
    book = sheets(export("-", "--format", "xlsx", "--table", "responses").stdout_bytes)
    parts = [rows for name, rows in book.items() if name.startswith("responses")]
    assert list(book)[:4] == ["responses", "responses 2", "responses 3", "codebook"]
    assert parts == [[whole[0], *whole[start : start + 4]] for start in (1, 5, 9)]


def test_psych_ds_names_exactly_its_columns_and_has_no_completion_code(export):
    files = unzipped(export("-", "--format", "psych-ds").stdout_bytes)
    description = json.loads(files["dataset_description.json"])
    assert (description["@context"], description["@type"]) == ("https://schema.org/", "Dataset")
    assert description["name"] == "tiny"
    assert "A test" in description["description"]
    data = {name: content for name, content in files.items() if name.startswith("data/")}
    assert len(data) == 7
    assert all(re.fullmatch("data/study-tiny_task-[a-z]+_data.csv", name) for name in data)
    columns = {name for content in data.values() for name in content.decode().splitlines()[0].split(",")}
    assert sorted(variable["name"] for variable in description["variableMeasured"]) == sorted(columns)


@pytest.mark.parametrize("layout", ["csv", "psych-ds"])
def test_the_study_file_is_exported_without_what_claims_payment(export, layout):
    files = unzipped(export("-", "--format", layout).stdout_bytes)
    (study_file,) = (content for name, content in files.items() if name.endswith("tiny.toml"))
    assert b'prolific.codes.completed = "HIDDEN"' in study_file
    assert b"PAYME" not in b"".join(files.values())


@pytest.mark.parametrize("layout", ["csv", "psych-ds", "xlsx"])
def test_no_id_or_secret_is_exported_unasked(export, layout):
    everything = b"".join(unzipped(export("-", "--format", layout).stdout_bytes).values())
    assert b"prolific" in everything
    assert [secret for secret in (*IDS, export.token.encode()) if secret in everything] == []


def test_ids_are_in_their_own_table_and_go_when_no_longer_asked_for(export, tmp_path):
    export("out", "--identities")
    files = files_in(tmp_path / "out")
    assert [name for name, content in files.items() if IDS[0] in content] == ["identities.csv"]
    first = csv_rows(files["identities.csv"])[0]
    assert [first[f"{kind}_id"].encode() for kind in ("recruiter", "project", "submission")] == list(IDS)
    (tmp_path / "out/notes.txt").write_text("Mine")
    assert "Removed the earlier identities.csv" in export("out").stderr
    assert files.keys() ^ files_in(tmp_path / "out").keys() == {"identities.csv", "notes.txt"}


def test_requests_that_cannot_be_met_say_why_and_change_nothing(export, tmp_path):
    export("plain", "--identities")
    open_study(export.database, name="other")
    (tmp_path / "notes").write_text("Mine")
    before = files_in(tmp_path)
    for arguments, cause in [
        (["out", "--format", "psych-ds", "--identities"], "never has the recruiters' ids"),
        (["plain", "--format", "psych-ds"], "already holds tables"),
        (["-", "--table", "identities"], "Add --identities"),
        (["-", "--table", "respones"], "Did you mean 'responses'?"),
        (["out.csv"], "Name it with --table"),
        (["out", "--format", "xlsx"], "ends in .xlsx"),
        (["out.xlsx", "--format", "csv"], "a folder or a .zip"),
        (["notes"], "is a file already"),
    ]:
        result = export(*arguments, fails=True)
        assert (cause in result.stderr, result.stdout) == (True, ""), result.output
    assert "not an export of other" in export("plain", study="other", fails=True).stderr
    assert "Did you mean 'tiny'?" in export("out", study="tinny", fails=True).stderr
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("out", ["out", "out.zip"])
def test_an_export_that_fails_leaves_the_earlier_one(export, tmp_path, monkeypatch, out):
    export(out)
    before = files_in(tmp_path)

    def fill_the_disk(self, streams):
        streams["participants"].write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(TidyStudy, "write_csv", fill_the_disk)
    assert "No space left" in export(out, fails=True).stderr
    assert files_in(tmp_path) == before


def test_files_from_above_a_studys_folder_stay_inside_and_apart():
    copies = placed("home", {"a.md": "1", "../a.md": "2", "/etc/a.md": "3", "C:\\a.md": "4"})
    assert copies == {"home/a.md": "1", "home/_/a.md": "2", "home/_/etc/a.md": "3", "home/C/a.md": "4"}
