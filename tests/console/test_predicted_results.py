"""Predicted results, which a command computes once for each version."""

import time
from concurrent.futures import ThreadPoolExecutor

from daxlab.planning.forecast import forecast
from daxlab.store.console import forecasts as stored
from daxlab.store.studies import add_study
from daxlab.web.console import commands, forecasts
from tests.console.researcher import STUDY, database_of, rows_of, take_part, text_of
from tests.support.studies import learning, study_from

RESULTS = "/console/studies/tiny/results"
ACCURACY = "Accuracy by condition and frequency, numbers"
WAITING = "being worked out"


def settled(owner):
    for _ in range(2400):
        if WAITING not in (page := owner.get(RESULTS)).text:
            return page
        time.sleep(0.1)
    raise AssertionError("The forecast never ended.")


def test_they_are_shown_before_the_data_and_beside_it_from_one_command(app, owner, monkeypatch):
    started, start = [], commands.Command.start
    monkeypatch.setattr(
        commands.Command, "start", lambda self, words: started.append(words) or start(self, words)
    )
    assert "See the predicted results" in owner.get("/console/studies/tiny").text
    assert WAITING in owner.get(RESULTS).text
    expected = forecast(study_from(*STUDY).study, 0, lambda *_: None).means
    accuracy = next(each for each in expected if each.measure == "accuracy")
    page = settled(owner)
    (row,) = rows_of(page, ACCURACY)
    assert (row[:3], row[5]) == (["small", "2", "0"], f"{accuracy.value:.2f}")
    assert f"Predicted by {accuracy.model}" in text_of(page)
    take_part(app)
    (row,) = rows_of(owner.get(RESULTS), ACCURACY)
    assert (row[2], row[5], len(started)) == ("1", f"{accuracy.value:.2f}", 1)


def test_a_failure_is_said_plainly_and_tried_again_later(app, owner, monkeypatch):
    monkeypatch.setattr(commands, "MOST_SECONDS", 0.01)
    take_part(app)
    page = settled(owner)
    assert "The results could not be predicted. This took longer than the limit" in text_of(page)
    assert rows_of(page, ACCURACY)[0][2] == "1"
    monkeypatch.setattr(forecasts, "_compute", lambda database, version, command, *_: command.close())
    monkeypatch.setattr(stored, "RETRY_MS", -1)
    assert WAITING in owner.get(RESULTS).text


def test_one_caller_claims_each_version_and_release(app, database, monkeypatch):
    for rounds in (2, 3):
        version = add_study(database_of(app), study_from(learning(f"rounds = {rounds}")))
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(stored.find_or_claim, [database] * 4, [version.id] * 4)).count(None) == 1
    stored.save_forecast(database, version.id, "done", '{"means": []}')
    monkeypatch.setattr(stored, "RETRY_MS", -1)
    assert stored.find_or_claim(database, version.id).state == "done"
    monkeypatch.setattr(stored, "_RELEASE", "another")
    assert stored.find_or_claim(database, version.id) is None
