"""Saving events, and what the log then means."""

import json
from dataclasses import replace

import pytest
from flask import request_started
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from daxlab.store.studies import add_study
from daxlab.store.tables import StoredEvent, now
from daxlab.tasks.base import SimulatedParticipant
from tests.support.studies import BETS, COMMENTS, QUIZ, exported, learning, study_from
from tests.support.visitor import Visitor

TRAINING, TEST, BET, COUNT, COMMENT = 0, 6, 12, 13, -1


@pytest.fixture
def visitor(client, database):
    add_study(database, study_from(learning(), BETS, QUIZ, COMMENTS))
    return Visitor(client).enrol()


def take_part_in(client, database, *parts, participant=None):
    add_study(database, study_from(*parts))
    return Visitor(client, participant=participant).enrol()


def log(database):
    with database.reading() as session:
        return session.execute(select(StoredEvent.load, StoredEvent.sequence, StoredEvent.data)).all()


def changed(event, data=(), **envelope):
    return event | envelope | {"data": event["data"] | dict(data)}


def test_resending_changes_nothing(visitor, database):
    visitor.save(*visitor.events[:8])
    before = log(database)
    visitor.save(*visitor.events[:8], changed(visitor.events[TEST], {"rt_ms": 1}))
    assert log(database) == before
    assert len(before) == 8


def test_a_save_is_answered_alike_with_and_without_flask(visitor, client):
    body, address = json.dumps({"events": visitor.events[:1]}), f"{visitor.address}/events"
    requests = []
    with request_started.connected_to(lambda _: requests.append(1), client.application):
        direct, large = (client.post(address, data=body.ljust(size)) for size in (0, 100_000))
    assert requests == [1], "only the large one"
    assert (direct.status, direct.data) == (large.status, large.data)
    assert sorted(direct.headers) == sorted(large.headers)
    assert direct.json == {"ended": False, "latest_load": 1, "passed": []}


def test_there_is_no_exit_until_every_step_is_saved(visitor, client):
    visitor.save(*visitor.events[:3], *visitor.events[4:])
    refused = visitor.post("finish")
    assert (refused.status_code, refused.json["error"]) == (409, "Step 3 of block 0 has not been saved yet.")
    assert 'id="code"' not in client.get(visitor.address).text
    assert visitor.finish() == visitor.finish()


def test_a_trials_first_response_counts_even_if_it_arrives_last(visitor, database):
    first = changed(visitor.events[TEST], {"response": 1, "rt_ms": 111})
    visitor.load_page().events[TEST]["data"] |= {"response": 2, "rt_ms": 222}
    visitor.finish()
    assert visitor.save(first) == {"ended": True, "latest_load": 2, "passed": []}
    responses = exported()["responses"]
    assert len(responses) == 6
    assert (responses[0]["response"], responses[0]["rt_ms"]) == (responses[0]["choices"].split()[0], "111.0")
    assert len(log(database)) == len(visitor.events) + 1


@pytest.mark.parametrize(("browser", "hours_ahead"), [("A browser", 0), ("Another", 3), ("Another", -3)])
def test_a_stale_tabs_later_answer_does_not_count_whatever_the_clocks(
    visitor, monkeypatch, browser, hours_ahead
):
    start = now()

    def save(event, second, hours=0, **data):
        monkeypatch.setattr("daxlab.store.recording.now", lambda: start + 1000 * second)
        visitor.save(changed(event, data) | {"at": start + 1000 * second + hours * 3_600_000})

    stale = visitor.events
    for event in stale[:TEST]:
        save(event, 0)
    save(visitor.load_page(browser=browser).events[TEST], 60, hours_ahead, rt_ms=2000)
    save(stale[TEST], 90, rt_ms=111)
    (response,) = exported()["responses"]
    assert (response["rt_ms"], response["delay_ms"], response["excluded"]) == ("2000.0", "58000", "0")


@pytest.mark.parametrize(
    ("place", "data", "envelope", "cause"),
    [
        (TEST, {}, {"block": 4}, "events.1.block: this run's plan has no block 4"),
        (TEST, {}, {"step": 12}, "events.1.step: block 0 of this run has no step 12"),
        (TEST, {}, {"step": -1}, "events.1.step: Input should be greater"),
        (TEST, {}, {"load": 2}, "load: this run has had no page load 2"),
        (TEST, {}, {"sequence": 2**31}, "events.1.sequence"),
        (TEST, {}, {"at": "noon"}, "events.1.at"),
        (TEST, {"response": 7}, {}, "events.1.data.response: this trial offers 6 options"),
        (TEST, {"response": 0}, {}, "events.1.data.response"),
        (TEST, {"response": True}, {}, "events.1.data.response"),
        (TEST, {"rt_ms": float("nan")}, {}, "events.1.data.rt_ms"),
        (TEST, {"correct": 1}, {}, "events.1.data.correct"),
        (TRAINING, {"words_ms": [1]}, {}, "events.1.data.words_ms: this trial has 2 words"),
        (BET, {"bets": ["1" * 21, ""]}, {}, "events.1.data.bets.0"),
        (COUNT, {"counts": [4, 1]}, {}, "events.1.data.counts.0"),
        (COMMENT, {"answers": {"comments": "a" * 5001}}, {}, "of at most 5000 characters"),
        (COMMENT, {"answers": {"comments": "a", "age": 3}}, {}, "answers.age: there is no such question"),
    ],
)
def test_a_bad_event_is_refused_by_its_field(visitor, database, place, data, envelope, cause):
    visitor.save(visitor.events[1])
    refused = visitor.send(visitor.events[2], changed(visitor.events[place], data, **envelope))
    assert refused.status_code == 400
    assert cause in refused.json["error"]
    assert len(log(database)) == 1


def test_a_request_that_is_no_batch(visitor, client):
    bodies = [b"", b"{", b"[]", b"\xff", b'{"events": []}', b"[" * 100_000, b'{"events": "\\ud800"}']
    for body in bodies:
        response = client.post(f"{visitor.address}/events", data=body)
        assert (response.status_code, list(response.json)) == (400, ["error"])
    too_large = client.post(f"{visitor.address}/events", data=b" " * 2_000_001)
    assert too_large.status_code == 413
    assert "2,000,000 bytes" in too_large.json["error"]


def test_a_runs_events_are_limited(visitor):
    repeats = [changed(visitor.events[TEST], sequence=number) for number in range(1500)]
    assert "at most 500" in visitor.send(*repeats).json["error"]
    for start in (0, 500, 1000):
        visitor.save(*repeats[start : start + 500])
    assert "limit of 1110 events" in visitor.send(changed(repeats[0], sequence=1500)).json["error"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3),
    max_leaves=4,
)


def test_whatever_is_sent_is_stored_or_refused_and_the_run_still_exports(visitor, database):
    @settings(derandomize=True, max_examples=250, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(visitor.events), st.booleans(), st.integers(0, 5), JSON)
    def send(event, in_data, place, value):
        event = json.loads(json.dumps(event)) | {"sequence": 100 + len(before := log(database))}
        table = event["data"] if in_data else event
        table[list(table)[place % len(table)]] = value
        status = visitor.send(event).status_code
        after = log(database)
        assert set(before) <= set(after)
        assert status == 200 or (status, len(after)) == (400, len(before))

    send()
    visitor.finish()
    assert len(exported()["responses"]) == 6


def test_a_replayed_trial_is_exported_as_seen(visitor):
    cut_short = changed(visitor.events[0], {"words_ms": [2000], "interruption": "left"})
    visitor.save(cut_short)
    assert visitor.load_page().opened["blocks"][0]["done"] == []
    visitor.finish()
    tables = exported()
    first, again = tables["training"][:2]
    assert [(row["trial"], row["interrupted"], row["page_load"]) for row in (first, again)] == [
        ("1", "1", "1"),
        ("1", "0", "2"),
    ]
    assert first["words"] == again["words"].split()[0]
    assert {row["word"] for row in tables["responses"] if row["exposures"] == "3"} == {first["words"]}
    assert {(row["frequency"], row["excluded"]) for row in tables["responses"]} == {("2", "0")}


def test_a_trial_that_stalled_before_its_pictures_is_exported_and_analysed_without_them(
    visitor, daxlab, tmp_path
):
    unshown = {"shown_ms": None, "interruption": "stalled"}
    visitor.save(changed(visitor.events[0], unshown | {"words_ms": []}))
    visitor.save(changed(visitor.events[1], unshown | {"words_ms": [2000]}))
    visitor.load_page().events[0]["data"]["words_ms"][0] = -8.5
    visitor.finish()
    rows = exported()["training"]
    seen = [(len(row["words"].split()), row["objects"], row["observed_onset_ms"]) for row in rows[:2]]
    assert seen == [(0, "", ""), (1, "", "")]
    assert rows[2]["observed_word_onsets_ms"] == "-8.5 5000.0"
    daxlab("export", "tiny", "--out", tmp_path / "data")
    assert (
        json.loads(daxlab("fit", tmp_path / "data", "--model", "associative", "--json").stdout)["fits"][0][
            "n"
        ]
        == 6
    )


@pytest.mark.parametrize(("repeats", "reason"), [(3, ""), (4, "4 training trials were repeated")])
def test_too_many_repeats_mark_that_block_alone(client, database, repeats, reason):
    visitor = take_part_in(client, database, learning(conditions="ab"))
    visitor.save(*visitor.events[:repeats])
    visitor.load_page().finish()
    tables = exported()
    assert [row["exclusion_reason"] for row in tables["responses"]] == [reason] * 6 + [""] * 6
    assert tables["participants"][0]["excluded"] == "0"


def test_rounds_share_a_vocabulary_and_add_up_exposures(client, database):
    take_part_in(client, database, learning("rounds = 2\ntest = { choices = 3, confidence = 4 }")).finish()
    responses = exported()["responses"]
    assert [(row["round"], row["exposures"]) for row in responses] == [("1", "2")] * 6 + [("2", "4")] * 6
    assert len({(row["word"], row["word_name"], row["object_name"]) for row in responses}) == 6
    assert all(row["confidence"] in "1234" and len(row["choices"].split()) == 3 for row in responses)


@pytest.mark.parametrize(
    ("bets", "miscount", "reason"),
    [
        (["33 1/3", "66 2/3"], 0, ""),
        (["", "$100"], 0, ""),
        (["66", "33"], 0, "the bets do not add up to 100"),
        (["half", "half"], 0, "the bets do not add up to 100"),
        (["50", "50"], 1, "a count is wrong or missing"),
    ],
)
def test_a_failed_betting_check_marks_one_trial(visitor, bets, miscount, reason):
    visitor.events[BET]["data"]["bets"] = bets
    visitor.events[COUNT]["data"]["counts"][0] -= miscount
    visitor.finish()
    assert [row["exclusion_reason"] for row in exported()["bets"]] == [reason, "", "", ""]


class GetsRight(SimulatedParticipant):
    def __init__(self, how_many):
        super().__init__(0)
        self.how_many = how_many

    def complete(self, episode):
        def answered(trial):
            chosen = [each.cue if each.cue <= self.how_many else 1 for each in trial.questions]
            questions = zip(trial.questions, chosen, strict=True)
            return trial._replace(questions=tuple(each._replace(response=(own,)) for each, own in questions))

        return replace(episode, trials=tuple(map(answered, episode.trials)))


@pytest.mark.parametrize(("right", "reason"), [(1, "at or below chance in every block"), (2, "")])
def test_the_chance_rule(client, database, right, reason):
    take_part_in(
        client, database, "exclude.at_chance = true", learning(), participant=GetsRight(right)
    ).finish()
    assert exported()["participants"][0]["exclusion_reason"] == reason


def test_rules_on_attention_and_answers(client, database):
    rules = "exclude = { most_missed_attention_checks = 1, answers.comments = ['simulated'] }"
    visitor = take_part_in(client, database, rules, learning("attention_checks = 2"), COMMENTS)
    for event in visitor.events:
        if list(event["data"]) == ["rt_ms"]:
            event["data"]["rt_ms"] = None
    assert 'id="code"' in visitor.finish(), "an excluded participant is still paid"
    reason = "missed 2 of the attention checks; answered 'simulated' to comments"
    assert {row["exclusion_reason"] for table in exported().values() for row in table} == {reason}


def test_signs_of_automation_are_flags_and_no_exclusion(visitor):
    visitor.load_page(automated=True, browser="Another")
    for event in visitor.events[TEST:BET]:
        event["data"]["rt_ms"] = 90
    visitor.events[COMMENT]["data"]["pasted"] = True
    visitor.finish()
    (row,) = exported()["participants"]
    assert set(row["flags"].split()) == {
        *("automation", "pasted", "fast-choices", "impossibly-fast", "several-devices")
    }
    assert (row["status"], row["excluded"]) == ("finished", "0")
