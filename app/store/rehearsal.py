"""Answering for a participant, in test and simulated runs."""

from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..tasks.base import Plan, SimulatedParticipant
from .database import Database
from .endings import finish, steps_done
from .later_sessions import join_session, steps_elsewhere
from .recording import DeviceReport, SentEvent, open_page, record
from .runs import find_run, plans_of
from .tables import now

# Above any sequence number that a browser reaches, so that its own events and ours never share a key.
FIRST_REHEARSED_SEQUENCE = 2**30
_NO_DEVICE = DeviceReport(kind="simulated", browser="daxlab", width=0, height=0, automated=False)


def rehearsed_events(
    plans: Sequence[Plan], participant: SimulatedParticipant, load: int, first: int = 0
) -> Iterator[SentEvent]:
    """An event for every step of the plans."""
    answers = (
        (block, *each) for block, plan in enumerate(plans) for each in enumerate(plan.act(participant))
    )
    at = now()
    for sequence, (block, step, answer) in enumerate(answers, first):
        data = answer.model_dump()
        at += round(data.get("rt_ms") or 0)
        yield SentEvent(load=load, sequence=sequence, block=block, step=step, at=at, data=data)


def answer_ahead(database: Database, token: str, *, to_the_end: bool) -> None:
    """Answer what is left of a test run's current block, or of all its blocks."""
    with database.reading() as session:
        run = find_run(session, token)
        done = steps_done(session, run)
    for block, steps in enumerate(steps_elsewhere(database, token)):
        done[block] |= steps
    if run.mode == "live" or run.preview:
        raise InputError("Only a test run can skip ahead.")
    events = rehearsed_events(
        plans_of(database, token), SimulatedParticipant(run.seed), run.loads or 1, FIRST_REHEARSED_SEQUENCE
    )
    left = [event.model_copy(update={"at": now()}) for event in events if event.step not in done[event.block]]
    if left:
        record(database, token, [event for event in left if to_the_end or event.block == left[0].block])


def answer_before(database: Database, token: str, block: int, step: int) -> str:
    """Answer all that comes before this step of a new test run. Returns the address of the step's session."""
    plans = plans_of(database, token)
    events = list(rehearsed_events(plans, SimulatedParticipant(0), load=1))
    sessions = [plan.step_sessions() for plan in plans]
    last = sessions[block][step]
    for number in range(1, last + 1):
        if number > 1:
            finish(database, token)
            token = join_session(database, token, number, "preview", {})
        own = (event for event in events if sessions[event.block][event.step] == number)
        earlier = [event for event in own if number < last or (event.block, event.step) < (block, step)]
        if earlier:
            run, _ = open_page(database, token, _NO_DEVICE)
            record(
                database,
                token,
                [each.model_copy(update={"load": run.loads, "at": now()}) for each in earlier],
            )
    return token
