"""Columns that depend on the study, in every layout."""

import json

import openpyxl
import pytest

from daxlab.export import export_study
from daxlab.store.database import open_database
from daxlab.store.studies import add_study
from daxlab.web import create_app
from tests.support.guessing import TEST, TRAINING, guessing
from tests.support.studies import exported, learning, study_from
from tests.support.visitor import Visitor

PERSON = "5f8d0d55b54764421b7156c9"


@pytest.fixture
def database():
    """One run of a version without tags, whose factor has a column's name, and one of a version with them."""
    opened = open_database()
    client = create_app(opened).test_client()
    add_study(opened, study_from('between.stage = ["early"]', learning()))
    Visitor(client).enrol().finish()
    add_study(opened, guessing(TRAINING, f'{TEST}respond = "type"\nover = "words"'))
    visitor = Visitor(client).enrol()
    for event, typed in zip(visitor.events[-2:], ("=1+1", f"I am {PERSON}"), strict=True):
        event["data"]["response"] = typed
    visitor.finish()
    yield opened
    opened.close()


def test_every_versions_rows_have_every_tag_and_typed_text_stays_text(database):
    tables = exported()
    rows = tables["trials"]
    assert {row["kind"] for row in rows if row["version"] == "1"} == {""}
    learned = [row["kind"] for row in rows if row["stage"] == "learn"]
    assert learned == ["near", "far", "far", "near", "far", "near", "'=far"]
    assert [row["response"] for row in rows[-2:]] == ["'=1+1", "I am HIDDEN"]
    assert (rows[0]["stage"], rows[0]["factor_stage"], tables["responses"][0]["stage"]) == (
        "training",
        "early",
        "early",
    )
    assert "kind" not in tables["responses"][0]


def test_the_workbook_and_psych_ds_have_them_too(database, tmp_path):
    export_study(database, "tiny", tmp_path / "book.xlsx")
    header, *cells = openpyxl.load_workbook(tmp_path / "book.xlsx")["trials"].iter_rows(values_only=True)
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    assert list(header) == list(exported()["trials"][0])
    assert [rows[-4]["kind"], rows[-2]["response"], rows[-1]["response"]] == ["=far", "=1+1", "I am HIDDEN"]
    export_study(database, "tiny", tmp_path / "shared", layout="psych-ds")
    described = json.loads((tmp_path / "shared/dataset_description.json").read_text())["variableMeasured"]
    assert {variable["name"] for variable in described} >= set(header)
    assert "| `kind` | The tag `kind`" in (tmp_path / "shared/codebook.md").read_text()
