"""Who holds a place in each cell, and whether a study has the finishers that it wants."""

import json
from typing import NamedTuple

from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Session

from ..studies import Study
from ..studies.assignment import finishers_missing
from ..studies.shares import Tally
from .tables import FOR_EVER, Mode, Run, now


class Places(NamedTuple):
    """Places are `held` by `finishers` who are not excluded, and by unfinished runs within their time."""

    held: Tally
    finishers: Tally


def _count_places() -> Select[str, int, int]:
    """Hops from cell to cell in the index and counts ranges of each, in half the time of a GROUP BY."""
    in_study = (Run.study_id == bindparam("study"), Run.mode == bindparam("mode"))
    first = select(func.min(Run.cell).label("cell")).where(*in_study)
    cells = first.cte(recursive=True)
    following = first.where(Run.cell > cells.c.cell).correlate(cells).scalar_subquery()
    cells = cells.union_all(select(following).where(cells.c.cell.is_not(None)))
    in_cell = select(func.count()).where(*in_study, Run.cell == cells.c.cell)
    unfinished = in_cell.where(Run.place_until > bindparam("now"), Run.place_until < FOR_EVER)
    finished = in_cell.where(Run.place_until == FOR_EVER)
    return select(cells.c.cell, unfinished.scalar_subquery(), finished.scalar_subquery())


_PLACES = _count_places()


def count_places(session: Session, study_id: int, mode: Mode) -> Places:
    rows = session.execute(_PLACES, {"study": study_id, "mode": mode, "now": now()})
    counts = [(json.loads(cell), inside, finished) for cell, inside, finished in rows if inside or finished]
    return Places(
        held=[(cell, inside + finished) for cell, inside, finished in counts],
        finishers=[(cell, finished) for cell, _, finished in counts if finished],
    )


def still_needed(session: Session, study_id: int, study: Study) -> int:
    """How many more must finish before every cell has its share of the target sample."""
    return finishers_missing(study, count_places(session, study_id, "live").finishers)
