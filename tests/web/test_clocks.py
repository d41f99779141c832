"""A pause is time that really passed, whatever the devices' clocks say."""

from random import Random

import pytest

from daxlab.store.studies import add_study
from daxlab.store.tables import now
from daxlab.store.timeline import Load, Logged, in_order
from daxlab.tasks.base import Event
from tests.support.studies import exported, learning, study_from
from tests.support.visitor import Visitor

SECOND, MINUTE, HOUR = 1000, 60_000, 3_600_000
TRIAL_MS, FIRST_TEST = 8 * SECOND, 6


class Device:
    """Takes part with a step every 8 s of the server's time, and a clock that is `ahead` of it."""

    def __init__(self, visitor):
        self.visitor, self.time, self.ahead, self.unsent = visitor, now(), 0, []

    def play(self, steps, online=True):
        for step in steps:
            self.time += TRIAL_MS
            event = self.visitor.events[step] | {"at": self.time + self.ahead}
            if "rt_ms" in event["data"]:
                event["data"]["rt_ms"] = 2000
            self.unsent.append(event)
            if online:
                self.visitor.save(*self.unsent)
                self.unsent = []


@pytest.fixture
def device(client, monkeypatch, database):
    add_study(database, study_from(learning(conditions="ab")))
    made = Device(Visitor(client).enrol())
    monkeypatch.setattr("daxlab.store.recording.now", lambda: made.time)
    return made


def first_response():
    row = exported()["responses"][0]
    return row["exclusion_reason"], int(row["delay_ms"])


@pytest.mark.parametrize("step", [HOUR, -HOUR, 6 * MINUTE, -6 * MINUTE])
def test_a_clock_that_steps_makes_no_pause(device, step):
    device.play(range(FIRST_TEST))
    device.ahead = step
    device.play(range(FIRST_TEST, 12))
    assert first_response() == ("", 6000)


@pytest.mark.parametrize("ahead", [HOUR, -HOUR])
def test_a_second_device_with_the_same_browser_and_another_clock_makes_no_pause(device, ahead):
    device.play(range(FIRST_TEST))
    device.visitor.load_page()
    device.ahead = ahead
    device.play(range(FIRST_TEST, 12))
    assert first_response() == ("", 6000)


@pytest.mark.parametrize("online", [True, False])
@pytest.mark.parametrize("ahead", [0, HOUR])
def test_a_real_pause_marks_its_block_even_offline(device, online, ahead):
    device.ahead = ahead
    device.play(range(2))
    device.play(range(2, FIRST_TEST), online)
    device.time += 6 * MINUTE
    device.play(range(FIRST_TEST, 12), online)
    device.time += 20 * MINUTE
    device.play(range(12, 24))
    assert first_response() == ("a pause of 6.1 minutes", 366_000)
    assert [row["excluded"] for row in exported()["responses"]] == ["1"] * 6 + ["0"] * 6


@pytest.mark.parametrize("seed", range(20))
def test_events_saved_promptly_keep_their_true_gaps_through_any_steps_and_devices(seed):
    random, time, ahead, loads, log, times = Random(seed), 0, 0, {}, [], []
    for _ in range(12):
        time += random.choice([0, MINUTE, 10 * MINUTE])
        ahead += random.choice([0, 0, -1, 1]) * random.randrange(11 * MINUTE, HOUR)
        if not loads or random.random() < 0.3:
            loads[len(loads) + 1] = Load(time, {"browser": random.choice("ab")})
        for _ in range(random.randrange(2, 6)):
            times.append(time := time + random.randrange(3 * SECOND, 12 * SECOND))
            event = Event(len(log), True, {}, len(loads), time + ahead)
            log.append(Logged(0, event, time + random.randrange(500)))
    placed = [logged.event for logged in in_order(log, loads)]
    assert [event.step for event in placed] == list(range(len(log)))
    errors = [event.at - time for event, time in zip(placed, times, strict=True)]
    assert max(errors) - min(errors) <= 2500
