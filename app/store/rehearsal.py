"""Answering for a participant, in test and simulated runs."""

from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..tasks.base import Plan, SimulatedParticipant
from .database import Database
from .endings import steps_done
from .recording import SentEvent, record
from .runs import find_run, plans_of
from .tables import now

# Above any sequence number that a browser reaches, so that its own events and ours never share a key.
FIRST_REHEARSED_SEQUENCE = 2**30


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
    if run.mode == "live" or run.preview:
        raise InputError("Only a test run can skip ahead.")
    events = rehearsed_events(
        plans_of(database, token), SimulatedParticipant(run.seed), run.loads or 1, FIRST_REHEARSED_SEQUENCE
    )
    left = [event.model_copy(update={"at": now()}) for event in events if event.step not in done[event.block]]
    if left:
        record(database, token, [event for event in left if to_the_end or event.block == left[0].block])
