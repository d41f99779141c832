"""Where a replication differs from its paper's procedure."""

from collections.abc import Iterator

from ...published import PAPERS
from ...studies import Study, replication

_PAPERS_TIMING = {"lead_ms": 2000, "word_ms": 1000, "gap_ms": 2000, "blank_ms": 0}


def departures(study: Study) -> Iterator[tuple[str, str]]:
    """Each with the paper that it departs from."""
    if paper := study.replicates:
        yield from ((PAPERS[paper].citation, text) for text in replication.departures(study, paper))


def changed_pace(study: Study | None) -> set[str]:
    """The conditions that were not played at the pace of Kachergis, Yu & Shiffrin (2017)."""
    return {
        name
        for block in (study.block if study else ())
        for name, condition in block.designs().items()
        if condition.timing.model_dump() != _PAPERS_TIMING
    }
