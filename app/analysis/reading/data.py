"""Loaded data: episodes, and frames whose rows point into them."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from ...episodes import Episode
from ...tables import Table
from .exclusions import LeftOut

FRAMES = ("responses", "items", "bets", "choices")


@dataclass(frozen=True)
class Data:
    """The rows to analyse. A frame that is absent, or has no rows left, is None.

    Columns that are not named here stay text, and `line` is each row's line in its file.
    """

    source: Path
    """The first of the paths that were loaded."""
    episodes: Sequence[Episode] = field(default=(), repr=False)
    responses: pl.DataFrame | None = None
    """A row per answered question, in the order of `episode` (a position in `episodes`) and `question` (one
    in that episode's `questions()`). It has `participant`, `condition`, `block`, `round`, `word`, `response`,
    `choices` (sorted) and the columns of `questions.py`. Pair numbers are integers, and names are text."""
    items: pl.DataFrame | None = None
    """A row per word of a condition, with people's `accuracy`. Its `question` is unanswered."""
    bets: pl.DataFrame | None = None
    """A row per trial of the betting task, with both extensions and both bets."""
    choices: pl.DataFrame | None = None
    """A row per trial of the children's pointing task, with `chose_target`. Choices in word learning are
    `responses`, whose column `choices` lists the options."""
    low_scorers: pl.DataFrame | None = None
    """As `responses`, of those who are excluded only for their accuracy. A test against chance needs them."""
    participants: Table | None = None
    """An export's, with no row left out."""
    training: Callable[[Collection[str]], Table | None] = field(default=lambda columns: None, repr=False)
    """Reads some columns of its training table, likewise."""
    left_out: tuple[LeftOut, ...] = ()
    own_columns: tuple[str, ...] = ()
    """The columns of a table of trials or responses that daxlab gives no meaning to: its tags and factors."""
    other_table: Callable[[str], pl.DataFrame | None] = field(default=lambda name: None, repr=False)
    """Reads any table of an export by its name, as text, without the excluded rows."""

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        return {name: rows for name in FRAMES if (rows := getattr(self, name)) is not None}

    @property
    def participant_ids(self) -> set[str]:
        frames = (*self.tables.values(), self.low_scorers)
        with_ids = (rows for rows in frames if rows is not None and "participant" in rows.columns)
        return {participant for rows in with_ids for participant in rows["participant"].unique()}


def as_one(parts: Sequence[Data]) -> Data:
    """Several sources together, with a column `source`. An id that several have is several people."""
    if len(parts) == 1:
        return parts[0]
    uses = Counter(participant for part in parts for participant in part.participant_ids)
    clashes = pl.col("participant").is_in([participant for participant, times in uses.items() if times > 1])
    stems = [part.source.stem for part in parts]
    episodes: list[Episode] = []
    frames: dict[str, list[pl.DataFrame]] = {}
    for part, stem in zip(parts, stems, strict=True):
        source = stem if stems.count(stem) == 1 else str(part.source)
        for name in (*FRAMES, "low_scorers"):
            if (rows := getattr(part, name)) is None:
                continue
            rows = rows.with_columns(source=pl.lit(source))
            if "episode" in rows.columns and name not in ("bets", "choices"):
                rows = rows.with_columns(pl.col("episode") + len(episodes))
            if "participant" in rows.columns:
                renamed = pl.format("{}/{}", "source", "participant")
                rows = rows.with_columns(participant=pl.when(clashes).then(renamed).otherwise("participant"))
            frames.setdefault(name, []).append(rows)
        episodes += part.episodes
    together = {name: pl.concat(rows, how="diagonal_relaxed") for name, rows in frames.items()}
    return Data(
        parts[0].source,
        tuple(episodes),
        responses=together.get("responses"),
        items=together.get("items"),
        bets=together.get("bets"),
        choices=together.get("choices"),
        low_scorers=together.get("low_scorers"),
        left_out=tuple(each for part in parts for each in part.left_out),
        own_columns=tuple(dict.fromkeys(name for part in parts for name in (*part.own_columns, "source"))),
    )
