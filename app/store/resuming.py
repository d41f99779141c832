"""What a new page must know of a run's earlier pages, to carry on as they would have."""

from collections.abc import Sequence
from typing import Any

from ..tasks.base import Plan
from .database import Database
from .records import read_record
from .tables import Run, now


def progress_of(database: Database, run: Run, plans: Sequence[Plan]) -> list[dict[str, Any]]:
    """Each block's `Plan.progress`, with how long each of its waits has run in place of when it began.

    That is reckoned by the server's clock, so neither a second device nor a changed clock shortens a wait.
    """
    if run.loads == 1 or not any(plan.needs_progress for plan in plans):
        return [{} for _ in plans]
    with database.reading() as session:
        record = read_record(database, session, run, plans)
    present = now() - record.clock_lag_ms
    blocks = [plan.progress(record.log(block)) for block, plan in enumerate(plans)]
    for progress in blocks:
        progress["waited_ms"] = {step: present - began for step, began in progress.pop("waits", {}).items()}
    return blocks
