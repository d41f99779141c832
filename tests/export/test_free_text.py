"""Whatever people type stays text, and can be had back exactly."""

import io
import secrets

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from daxlab.export import export_study
from daxlab.store.database import open_database
from daxlab.store.endings import set_exclusion
from daxlab.store.studies import add_study
from daxlab.web import create_app
from tests.export.sample import column, csv_rows, open_study, sheets, take_part
from tests.support.studies import COMMENTS, study_from
from tests.support.visitor import Visitor

TYPED = [
    'a, b; "c"',
    "one\ntwo\r\nthree\rfour\n",
    "ðə ˈdæks 🙂",  # noqa: RUF001
    "=1+1",
    "+1",
    "-5",
    "@SUM(A1)",
    "{=1+1}",
    "\t=1+1",
    " =1+1 ",
    "'quoted",
    "007",
    "http://example.org",
    "\x00\x01\x0b\x1f\ufffe\uffff",
    "_x0041_ _x005F_",
    "_x0041_x0042_",
    "_x0041\x01",
    "<r><t>a & b</t></r>",
    "#N/A",
    "x" * 5000,
]
NUMBER = '[[block]]\nkind = "questionnaire"\nquestions.change = { prompt = "Change?", type = "number" }\n'


def streamed(database, name="tiny", **options):
    stream = io.BytesIO()
    export_study(database, name, stream, **options)
    return stream.getvalue()


def assert_come_back(database, typed, name="tiny"):
    written = [row["answer"] for row in csv_rows(streamed(database, name, table="answers"))]
    assert [text for text in written if text.lstrip().startswith(tuple("=+-@"))] == []
    assert [text.removeprefix("'") for text in written] == typed
    assert column(sheets(streamed(database, name, layout="xlsx"))["answers"], "answer") == typed


def test_awkward_answers_come_back_as_typed_and_are_never_formulas(database, client):
    open_study(database, COMMENTS)
    for comment in TYPED:
        take_part(client, comment=comment)
    assert_come_back(database, TYPED)


PIECES = st.sampled_from(
    [*"=+-@'\",;_<>& \t\r\n\x00\x85", "_x000D", "_x005F_", "<r>", "</r>"]
) | st.characters(codec="utf-8")


@settings(derandomize=True, max_examples=8, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.lists(PIECES, min_size=1, max_size=8).map("".join).filter(str.strip), min_size=40, max_size=40
    )
)
def test_any_text_comes_back(typed):
    database, name = open_database(), f"s{secrets.token_hex(8)}"
    asked = "".join(f'questions.q{n} = {{ prompt = "?", type = "text" }}\n' for n in range(len(typed)))
    add_study(database, study_from(f'[[block]]\nkind = "questionnaire"\n{asked}', name=name))
    visitor = Visitor(create_app(database).test_client(), f"/s/{name}").enrol()
    visitor.events[0]["data"]["answers"] = {f"q{n}": text for n, text in enumerate(typed)}
    visitor.finish()
    assert_come_back(database, typed, name)
    database.close()


def test_a_negative_number_stays_a_number(database, client):
    open_study(database, NUMBER)
    visitor = Visitor(client).enrol()
    visitor.events[0]["data"]["answers"]["change"] = -2.5
    visitor.finish()
    assert csv_rows(streamed(database, table="answers"))[0]["answer"] == "-2.5"
    assert column(sheets(streamed(database, layout="xlsx"))["answers"], "answer") == [-2.5]


def test_user_agents_and_the_researchers_reasons_are_text_too(database, client):
    open_study(database, COMMENTS)
    visitor = Visitor(client)
    visitor.address = visitor.answer_consent().location
    visitor.token = visitor.address.rpartition("/")[2]
    visitor.load_page(browser="=cmd").finish()
    set_exclusion(database, visitor.token, '=why, "this"')

    [row] = csv_rows(streamed(database, table="participants"))
    assert (row["browser"], row["exclusion_reason"]) == ("'=cmd", '\'=why, "this"')
    sheet = sheets(streamed(database, layout="xlsx"))["participants"]
    assert column(sheet, "browser") + column(sheet, "exclusion_reason") == ["=cmd", '=why, "this"']
