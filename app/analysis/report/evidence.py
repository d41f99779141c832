"""The data as the report's sections use them: each trial with a `score` and its `chance` level."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import polars as pl

from ... import published
from ...planned import Measure
from ...progress import Progress
from ...tables import Table, column_name
from ..data import Data
from ..exclusions import LeftOut
from ..statistics.pairs import at_chance_throughout, with_pair_statistics
from .papers import EXPERIMENTS
from .record import Record, Version, read_record

Fits = Literal["quick", "full", "none"]


@dataclass(frozen=True)
class Evidence:
    data: Data
    record: Record
    trials: dict[Measure, pl.DataFrame]
    """Children's fillers are not among them."""
    fits: Fits
    seed: int
    progress: Progress
    before_exclusion: pl.DataFrame | None = None
    """The responses, if the report itself has applied the paper's exclusion."""

    @cached_property
    def people(self) -> set[str]:
        return {person for trials in self.trials.values() for person in trials["participant"].unique()}

    def of_people(self, table: Table) -> Table:
        """The rows of those who are analysed."""
        return table.where(table.texts("participant").is_in(self.people))

    def about_people(self, column: str) -> pl.Series:
        """A column of participants.csv for those who are analysed, where it is filled in."""
        if not self.data.participants:
            return pl.Series(column, [], pl.String)
        return self.of_people(self.data.participants).texts(column, required=False).drop_nulls()

    @cached_property
    def versions(self) -> list[int]:
        used = set(self.about_people("version"))
        return [number for number in sorted(self.record.versions) if str(number) in used]

    @property
    def study(self) -> Version | None:
        """The newest version that an analysed participant took, or else the one on offer."""
        return self.record.versions.get(max(self.versions, default=self.record.history.current_version or 0))

    def factors(self, trials: pl.DataFrame) -> list[str]:
        names = map(column_name, self.study.factors if self.study else [])
        return [name for name in names if name in trials.columns and trials[name].n_unique() > 1]


def as_number(text: pl.Expr) -> pl.Expr:
    """With a decimal point or comma. Anything else is null."""
    return text.str.replace(",", ".").cast(pl.Float64, strict=False)


def conditions_of(trials: pl.DataFrame) -> list[str]:
    """The papers' conditions in their order, then the others alphabetically."""
    known = [*published.ACCURACY, *published.BETS, *published.CHOICES]
    names = trials["condition"].unique()
    return sorted(names, key=lambda name: (known.index(name) if name in known else len(known), name))


def in_order(rows: pl.DataFrame, *then: str) -> pl.DataFrame:
    places = {name: place for place, name in enumerate(conditions_of(rows))}
    return rows.sort(pl.col("condition").replace_strict(places, default=0), *then, maintain_order=True)


def experiment_of(responses: pl.DataFrame) -> int | None:
    """Which of Kachergis et al.'s experiments has all of these conditions."""
    names = set(responses["condition"].unique())
    return next((number for number, own in EXPERIMENTS.items() if names <= set(own)), None)


def _scored(rows: pl.DataFrame, score: str, chance: pl.Expr) -> pl.DataFrame:
    papers = {name: name for name in (*published.ACCURACY, *published.BETS, *published.CHOICES)}
    condition = pl.col("condition")
    return rows.with_columns(
        condition.str.to_lowercase().replace_strict(papers, default=condition),
        score=pl.col(score).cast(pl.Float64),
        chance=chance,
    )


def scored_words(rows: pl.DataFrame, score: str, data: Data) -> pl.DataFrame:
    return in_order(with_pair_statistics(_scored(rows, score, 1 / pl.col("choices").list.len()), data))


def scored_choices(choices: pl.DataFrame) -> pl.DataFrame:
    age = pl.col("age_years") if "age_years" in choices.columns else pl.lit(None, pl.String)
    years = as_number(age).floor().cast(pl.Int64, strict=False)
    return in_order(_scored(choices, "chose_target", pl.lit(0.5)).with_columns(age_years=years), "age_years")


def gather(data: Data, fits: Fits, seed: int, progress: Progress) -> Evidence:
    record = read_record(data.source) if data.participants else Record()
    trials: dict[Measure, pl.DataFrame] = {}
    everyone = None
    if data.responses is not None:
        responses = scored_words(data.responses, "correct", data)
        # An export has been through its own study's rules. Other data of Experiment 1 get the paper's.
        if not data.participants and "excluded" not in responses.columns and experiment_of(responses) == 1:
            dropped = pl.col("participant").is_in(set(people := at_chance_throughout(responses)))
            if len(people):
                everyone, responses = responses, responses.filter(~dropped)
                reason = "at or below chance in every block, the paper's rule for Experiment 1"
                left_out = LeftOut("responses", reason, everyone.height - responses.height, len(people))
                data = replace(data, left_out=(*data.left_out, left_out))
        trials["accuracy"] = responses
    if data.bets is not None:
        trials["bet"] = in_order(_scored(data.bets, "bet_target", pl.lit(50.0)))
    if data.choices is not None:
        trials["choice"] = scored_choices(data.choices).filter(pl.col("trial_type") == "inference")
    trials = {measure: rows for measure, rows in trials.items() if rows.height}
    return Evidence(data, record, trials, fits, seed, progress, everyone)
