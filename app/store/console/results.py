"""Means over participants. The usual ones come from runs' summaries, and the rest from their kept rows."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import fsum, sqrt
from statistics import fmean
from typing import NamedTuple

from pydantic import TypeAdapter
from pydantic_core import from_json
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ...studies import Cell
from ...studies.breakdowns import Breakdowns, CellMean, Level, View
from ...studies.views import Key, Views, arm_of
from ...tasks.base import Score
from ..database import Database
from ..records import read_records
from ..rendered import read_rendered
from ..studies import study_of
from ..tables import FOR_EVER, Mode, Run
from .designs import Design
from .progress import runs_in, state_of_run

_RUNS_TOGETHER = 250
_SCORES = TypeAdapter(list[CellMean])
# Answers that are numbers, such as ages, are put in quartiles when there are more than this many.
_MOST_NUMBERS = 8

# How many participants have each mean, with each weight.
Tally = Counter[tuple[float, int]]


class Mean(NamedTuple):
    """`error` is the standard error, given two people."""

    people: int
    value: float
    error: float | None


@lru_cache(maxsize=50)
def views_of(database: Database, version_id: int) -> Views:
    return Views(study_of(database, version_id))


def _runs_of(design: Design, mode: Mode) -> tuple[ColumnElement[bool], ...]:
    versions = [version.id for version in design.versions]
    return *runs_in(design.newest.study_id, mode), Run.version_id.in_(versions)


def mean_scores(
    database: Database, session: Session, design: Design, mode: Mode, view: View
) -> dict[Key, Mean]:
    """Over those who finished and are not excluded. Each person counts once in each mean."""
    kept = select(Run.id, Run.summary).where(*_runs_of(design, mode), Run.place_until == FOR_EVER)
    rows = session.connection().execute(kept.order_by(Run.id))
    values: dict[Key, Tally] = defaultdict(Counter)
    for _, some in groupby(rows, lambda row: row[0] // _RUNS_TOGETHER):
        ids, summaries = zip(*some, strict=True)
        for key, each in _count_scores(database, design.newest.id, ids, hash(summaries), view).items():
            values[key].update(each)
    question = study_of(database, design.newest.id).questions.get(view.by)
    if question and not question.levels:
        values = _in_quartiles(values)
    return {key: _mean(each) for key, each in values.items()}


def _in_quartiles(values: dict[Key, Tally]) -> dict[Key, Tally]:
    """With each level, which is a number, replaced by the range of its quartile."""
    people: Counter[Level] = Counter()
    for key, each in values.items():
        people[key.level] += each.total()
    numbers = sorted(level for level in people if isinstance(level, int | float))
    if len(numbers) <= _MOST_NUMBERS:
        return values
    quartiles, below, everyone = defaultdict(list), 0, people.total()
    for number in numbers:
        quartiles[4 * below // everyone].append(number)
        below += people[number]
    ranges: dict[Level, str] = {
        number: f"{members[0]:g} to {members[-1]:g}" if len(members) > 1 else f"{number:g}"
        for members in quartiles.values()
        for number in members
    }
    grouped: dict[Key, Tally] = defaultdict(Counter)
    for key, each in values.items():
        grouped[key._replace(level=ranges.get(key.level, key.level))].update(each)
    return grouped


def count_exclusions(session: Session, design: Design, mode: Mode) -> Counter[str]:
    """How many runs each of the study's rules has excluded, by its reason."""
    excluded = select(Run.summary).where(*_runs_of(design, mode), state_of_run() == "excluded")
    reasons = (from_json(summary)["exclusion"] for summary in session.scalars(excluded) if summary)
    return Counter(reason for each in reasons if each for reason in each.split("; "))


@lru_cache(maxsize=400)
def _count_scores(
    database: Database, version_id: int, run_ids: tuple[int, ...], summaries_hash: int, view: View
) -> dict[Key, Tally]:
    """How many people have each score. It is read again only when one of these runs has changed."""
    study = study_of(database, version_id)
    values: dict[Key, Tally] = defaultdict(Counter)
    with database.reading() as session:
        is_usual = view == View()
        runs = (
            _scores(database, session, version_id, run_ids)
            if is_usual
            else _in_view(database, session, view, run_ids)
        )
        for cell, scores in runs:
            own = defaultdict(list)
            for mean in scores:
                arm = arm_of(study, cell, mean.measure, view.by)
                own[Key(mean.measure, mean.condition, arm, mean.split, mean.level)].append(mean)
            # A summary of an earlier release has a mean for each bet, and so several in one cell.
            for key, means in own.items():
                values[key][fmean(mean.value for mean in means), means[0].weight] += 1
    return values


def _in_view(
    database: Database, session: Session, view: View, run_ids: tuple[int, ...]
) -> Iterator[tuple[Cell, Sequence[CellMean]]]:
    for run, rendered in read_rendered(database, session, Run.id.in_(run_ids)):
        yield json.loads(run.cell), Breakdowns.model_validate_json(rendered.breakdowns).in_view(view)


def _scores(
    database: Database, session: Session, version_id: int, run_ids: tuple[int, ...]
) -> Iterator[tuple[Cell, Sequence[CellMean]]]:
    """From each run's summary, or from its log if the summary was stored before conditions were split."""
    is_split, from_logs = any(key.split for key in views_of(database, version_id).cells), []
    for run_id, cell, summary in session.execute(
        select(Run.id, Run.cell, Run.summary).where(Run.id.in_(run_ids))
    ):
        stored = from_json(summary or "")["scores"]
        if is_split and any(len(score) < len(Score._fields) for score in stored):
            from_logs.append(run_id)
        else:
            yield json.loads(cell), _SCORES.validate_python(stored)
    for record in read_records(database, session, Run.id.in_(from_logs)):
        yield record.cell, [CellMean(*score) for score in record.summary.scores]


def _mean(tally: Tally) -> Mean:
    """With equal weights, the error is the usual one. Otherwise it is clustered by participant."""
    people = tally.total()
    weights = sum(weight * many for (_, weight), many in tally.items())
    mean = fsum(value * weight * many for (value, weight), many in tally.items()) / weights
    squares = fsum((weight * (value - mean)) ** 2 * many for (value, weight), many in tally.items())
    return Mean(people, mean, sqrt(squares * people / (people - 1)) / weights if people > 1 else None)
