"""Each bundled study, from consent to exit, in Chromium against gunicorn."""

import pytest

from tests.support.participant import TABLET, Participant
from tests.support.studies import exported

FITS = """() => [...document.querySelectorAll(".tile")].every((tile) => {
  const box = tile.getBoundingClientRect();
  const inside = box.left >= 0 && box.top >= 0 && box.right <= innerWidth && box.bottom <= innerHeight;
  return inside && box.width >= 80;
}) && document.documentElement.scrollHeight <= innerHeight"""


def assert_holds_the_clicks(responses, participant):
    names = {(row["block"], row["word"]): row["object_name"] for row in responses}
    stored = [
        (
            row["word_name"],
            [names[row["block"], pair] for pair in row["choices"].split()],
            row["response_name"],
        )
        for row in responses
    ]
    assert stored == participant.choices
    assert [row["correct"] == "1" for row in responses] == [
        row["response_name"] == row["object_name"] for row in responses
    ]


def assert_holds_the_bets(bets, participant):
    def by_feature(column, read):
        return [
            {row[f"{f}_feature"]: read(row[column.format(f)]) for f in ("target", "other")} for row in bets
        ]

    assert by_feature("bet_{}_typed", str) == participant.bets
    amounts = [{name: float(typed.lstrip("$")) for name, typed in bet.items()} for bet in participant.bets]
    assert by_feature("bet_{}", float) == amounts
    assert by_feature("count_{}", int) == by_feature("{}_extension", int) == participant.counts
    assert [row["excluded"] for row in bets] == ["0"] * 4


def assert_holds_the_touches(choices, child):
    assert [row["trial_type"] for row in choices] == ["filler", "inference"] * 4
    touched = [("left", "right")[side] for side in child.sides]
    assert [row["chose_target"] == "1" for row in choices] == [
        row["test_side"] == side for row, side in zip(choices, touched, strict=True)
    ]


def test_the_demo_exports_exactly_what_was_clicked_and_bet(serve, new_page):
    server, page = serve(), new_page()
    participant = Participant(page).consent(server.test_link("demo", speed=10)).go_until("test")
    heard = [participant.names[digest] for digest in page.evaluate("played")]
    participant.go_until()

    tables = exported("demo")
    assert [row["status"] for row in tables["participants"]] == ["finished"]
    assert "automation" in tables["participants"][0]["flags"]
    assert len(tables["responses"]) == 6
    assert_holds_the_clicks(tables["responses"], participant)
    assert_holds_the_bets(tables["bets"], participant)
    words = {row["word"]: row["word_name"] for row in tables["responses"]}
    if not participant.pauses:
        assert [words[pair] for row in tables["training"] for pair in row["words"].split()] == heard[2:-1]
    assert page.inner_text("#code") == exported("demo", identities=True)["identities"][0]["code"]
    assert server.errors == ""


@pytest.mark.parametrize(("number", "blocks", "device"), [(1, 2, TABLET), (2, 3, {}), (3, 4, {})])
@pytest.mark.thorough
def test_a_word_learning_experiment(serve, new_page, number, blocks, device):
    study, page = f"kachergis2017-exp{number}", new_page(**device)
    participant = Participant(page).consent(serve(study).test_link(study, speed=100)).go_until("test")
    assert page.locator(".tile").count() == 18
    assert page.evaluate(FITS)
    participant.go_until()

    tables = exported(study)
    assert len(tables["responses"]) == 18 * blocks
    assert len({row["condition"] for row in tables["responses"]}) == blocks
    assert_holds_the_clicks(tables["responses"], participant)
    assert [row["answer"] for row in tables["answers"]] == ["No", "Nothing to add"]


def test_the_betting_experiment_as_a_live_participant(serve, new_page):
    link = f"{serve('frank2014-exp1').url}/s/frank2014-exp1"
    participant = Participant(new_page(**TABLET)).consent(link).go_until()
    bets = exported("frank2014-exp1", ["live"])["bets"]
    assert_holds_the_bets(bets, participant)
    assert sorted(row["condition"] for row in bets) == ["1v1", "1v2", "1v3", "2v3"]


@pytest.mark.parametrize("number", [2, 3, 4])
def test_a_childrens_experiment(serve, new_page, number):
    study, page = f"frank2014-exp{number}", new_page(**TABLET)
    child = Participant(page).consent(serve(study).test_link(study), age_years=4, language_exposure=90)
    child.go_until("pointing")
    assert page.inner_text("main").strip() == "Pause"
    page.click(".pause")
    child.go_until()

    rows = exported(study)["choices"]
    assert_holds_the_touches(rows, child)
    assert int(rows[0]["pauses"]) >= 1
    assert {row["age_years"] for row in rows} == {"4"}
