"""What happens as the database fills: enrolment, saves and the export."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from statistics import median

from .client import Connection
from .contestants import Daxlab, PsiTurk, Visit
from .table import Line

LONG_RUN = 1980


async def _median_ms(repeats: int, *requests: Callable[[], Awaitable[float]]) -> list[float]:
    """They take turns, so that each meets the same noise. The first turn warms up."""
    turns = [[await request() for request in requests] for _ in range(1 + repeats)]
    return [1000 * median(seconds) for seconds in zip(*turns[1:], strict=True)]


async def _saver(daxlab: Daxlab, browser: Connection, earlier: int = 0) -> Callable[[], Awaitable[float]]:
    """Saves a run's next event. Replayed trials make a run as long as need be."""
    visit = Visit(daxlab.database, browser)
    await visit.enrol()
    await visit.open()
    visit.events = [event | {"sequence": number} for number, event in enumerate(visit.events * 10)]
    for start in range(0, earlier, 500):
        await visit.save(start, min(start + 500, earlier))
    steps = iter(range(earlier, len(visit.events)))
    return lambda: visit.save(step := next(steps), step + 1)


async def enrolment_and_saves(empty: Daxlab, full: Daxlab, psiturk: PsiTurk | None = None) -> list[Line]:
    with ExitStack() as stack:
        browsers = {
            each: stack.enter_context(Connection(stack.enter_context(each.serving()).port))
            for each in filter(None, (empty, full, psiturk))
        }
        on = "" if full.database.is_sqlite else ", PostgreSQL"
        after = f"after {full.participants():,} participants{on}"
        enrolments = [partial(each.enrol, browser) for each, browser in browsers.items()]
        drawn, first, late, *peer = await _median_ms(
            30, partial(full.enrol_and_draw, browsers[full]), *enrolments
        )
        savers = [await _saver(each, browsers[each]) for each in (empty, full)]
        usual, in_full, in_long = await _median_ms(
            100, *savers, await _saver(empty, browsers[empty], LONG_RUN)
        )
    enrolment = partial(Line, f"Enrolment {after}", f"{late:.1f} ms")
    return [
        enrolment(f"the first, {first:.1f} ms", late / first, at_most=1.5),
        *(enrolment(f"psiTurk {theirs:.0f} ms", theirs / late, at_least=20) for theirs in peer),
        *(
            Line(
                "The same, with the plan drawn and the page sent",
                f"{drawn:.1f} ms",
                f"psiTurk {theirs:.0f} ms",
                theirs / drawn,
                at_least=30,
            )
            for theirs in peer
        ),
        *(
            Line(f"One save {when}", f"{ms:.1f} ms", f"the first, {usual:.1f} ms", ms / usual)
            for when, ms in ((after, in_full), (f"after {LONG_RUN:,} of the same run{on}", in_long))
        ),
    ]


def export(daxlab: Daxlab, psiturk: PsiTurk) -> tuple[list[Line], float]:
    """Also returns daxlab's usual peak memory."""
    work = f"Export of {daxlab.participants():,} participants"
    ours, theirs = daxlab.export(), psiturk.export()
    daxlab.outdate_kept_rows()
    from_logs = daxlab.export()
    peer = f"psiTurk {theirs.seconds:.1f} s, {theirs.megabytes:,.0f} MB"
    megabytes = max(ours.megabytes, from_logs.megabytes)
    return [
        *(
            Line(
                f"{work}, {how}",
                f"{cost.seconds:.1f} s",
                peer,
                theirs.seconds / cost.seconds,
                at_least=target,
            )
            for how, cost, target in (("from kept rows", ours, 10), ("with no rows kept", from_logs, 3))
        ),
        Line("The higher peak memory of the two, MB", f"{megabytes:.0f}", "", megabytes, at_most=200),
    ], ours.megabytes


def larger_export(daxlab: Daxlab, usual_megabytes: float) -> list[Line]:
    work = f"Peak memory in an export of {daxlab.participants():,}"
    cost = daxlab.export()
    ours, usual = (
        f"{cost.megabytes:.0f} MB, in {cost.seconds:.0f} s",
        f"a tenth as many, {usual_megabytes:.0f} MB",
    )
    return [Line(work, ours, usual, cost.megabytes / usual_megabytes, at_most=1.25)]
