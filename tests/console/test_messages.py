"""What the console says when something is wrong, and what it calls a download."""

import io
import re
from urllib.parse import quote

import pytest
from sqlalchemy.exc import OperationalError
from werkzeug.http import parse_options_header

from daxlab.store.studies import add_study
from daxlab.web.console import access
from tests.console.researcher import TINY, Browser, database_of, prolific_link, take_part, text_of
from tests.support.studies import BETS, HEADER, learning, study_from


def test_a_study_with_a_japanese_name_downloads_under_it(app, owner):
    add_study(database_of(app), study_from(BETS, name="単語学習"))
    data = f"/console/studies/{quote('単語学習')}/data"
    assert re.search(r'aria-current="page">(\w+)', owner.get(data).text)[1] == "Data"
    with owner.get(f"{data}/export?format=xlsx") as response:
        header = response.headers["Content-Disposition"]
    assert parse_options_header(header)[1]["filename"] == "単語学習.xlsx"
    assert "filename=study.xlsx;" in header


def test_error_pages_lead_back_into_the_console(app, owner):
    in_study, nowhere = owner.get(f"{TINY}/participants/gone"), owner.get("/console/nothing/here")
    assert (in_study.status_code, nowhere.status_code) == (404, 404)
    assert f'href="{TINY}/results"' in in_study.text
    assert all("Go to your studies" in page.text and "Sign out" in page.text for page in (in_study, nowhere))
    assert "Sign out" not in Browser(app).get("/console/nothing/here").text
    assert "/console" not in app.test_client().get("/s/nothing").text


def test_the_error_page_needs_no_database(owner, monkeypatch):
    def down():
        raise OperationalError("SELECT", {}, OSError("down"))

    monkeypatch.setattr(access, "database", down)
    page = owner.get(TINY)
    assert (page.status_code, "Try again Go to your studies" in text_of(page)) == (503, True)


def test_refusals_name_no_path_of_the_server_and_no_flag(app, owner):
    said = [
        text_of(owner.get(f"{TINY}/data/report?runs=live", follow_redirects=True)),
        owner.upload("/console/upload", "new.toml", (HEADER + learning('words = "bundled:toy"')).encode()),
        owner.upload(f"{TINY}/data/demographics", "prolific.csv", b"age,sex\n1,2\n"),
    ]
    for page, cause in zip(said, ("nothing to report", "bundled:toy", "prolific.csv"), strict=True):
        assert cause in page
        assert not re.search(r"--\w|\s/\w+/|\+upload", page), page


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("/var/tmp/daxlab-unfinished-a_1/files/tmpx9/mine/a.wav is empty.", "mine/a.wav is empty."),
        ("a.csv has no id. Name it with --column id=HEADER. It has: x.", "a.csv has no id. It has: x."),
        ("It is too noisy; raise --people.", "It is too noisy."),
        ("'--x' cannot be a name.\n  a -- b", "'--x' cannot be a name.\n  a -- b"),
    ],
)
def test_only_what_needs_a_command_line_is_dropped(app, printed, shown):
    with app.app_context():
        assert app.jinja_env.filters["for_the_console"](printed) == shown


def test_an_unmatched_lines_number_is_not_a_count(app, owner):
    take_part(app, prolific_link(1))
    table = b"Submission id,Participant id,Age\nsession001,person001,30\nsession002,person002,40\n"
    page = owner.post(f"{TINY}/data/demographics", file=(io.BytesIO(table), "prolific.csv"))
    assert re.search(r"\b1 row\b.*\bline 3\b", owner.outcome(page))
