"""The data as the report's sections use them: each trial with a `score` and its `chance` level."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import polars as pl

from ...errors import InputError
from ...exclusion_rules import AT_CHANCE
from ...planned import Measure
from ...progress import Progress
from ...published import PAPERS, Replicated
from ...studies import Study
from ...tables import Table, column_name
from ...wording import suggestion
from ..reading.data import Data
from ..reading.exclusions import LeftOut
from .record import Record, read_record
from .statistics.items import with_named_items, with_shared_pairs
from .statistics.pairs import at_chance_throughout, with_pair_statistics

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
    papers: Sequence[Replicated] = ()
    """The experiments that these data are said to replicate."""
    with_low_scorers: pl.DataFrame | None = None
    """The word tests, together with those of anyone who is excluded for their accuracy."""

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

    @cached_property
    def study(self) -> Study | None:
        """The newest version that an analysed participant took, or else the one on offer."""
        study = self.record.versions.get(max(self.versions, default=self.record.history.current_version or 0))
        return study and study.model_copy(update={"replicates": next(iter(self.papers), None)})

    def against_chance(self, measure: Measure) -> pl.DataFrame | None:
        """The trials for a test against chance, which people chosen for their accuracy would always pass."""
        return self.with_low_scorers if measure == "accuracy" else self.trials.get(measure)

    @cached_property
    def low_scorers(self) -> int:
        everyone = self.with_low_scorers
        return 0 if everyone is None else len(set(everyone["participant"].unique()) - self.people)

    def is_published(self, condition: str) -> bool:
        return any(condition in PAPERS[paper].conditions for paper in self.papers)

    def factors(self, trials: pl.DataFrame) -> list[str]:
        names = map(column_name, self.study.factor_names if self.study else [])
        return [name for name in names if name in trials.columns and trials[name].n_unique() > 1]


def as_number(text: pl.Expr) -> pl.Expr:
    """With a decimal point or comma. Anything else is null."""
    return text.str.replace(",", ".").cast(pl.Float64, strict=False)


def conditions_of(trials: pl.DataFrame) -> list[str]:
    """In the order of the rows. `gather` has put the papers' conditions first, then the rest by name."""
    return trials["condition"].unique(maintain_order=True).to_list()


def in_order(rows: pl.DataFrame, *then: str, conditions: Sequence[str] = ()) -> pl.DataFrame:
    places = {name: place for place, name in enumerate(conditions or conditions_of(rows))}
    return rows.sort(pl.col("condition").replace_strict(places, default=0), *then, maintain_order=True)


def _scored(rows: pl.DataFrame, score: str, chance: pl.Expr, papers: Sequence[Replicated]) -> pl.DataFrame:
    published = {name: name for paper in papers for name in PAPERS[paper].conditions}
    condition = pl.col("condition")
    scored = rows.with_columns(
        condition.str.to_lowercase().replace_strict(published, default=condition) if published else condition,
        score=pl.col(score).cast(pl.Float64),
        chance=chance,
    )
    return in_order(
        scored, conditions=[*published, *sorted(set(scored["condition"].unique()) - {*published})]
    )


def scored_words(rows: pl.DataFrame, score: str, data: Data, papers: Sequence[Replicated]) -> pl.DataFrame:
    """`subset_size` is the group size where the design sets it, and null where it varies by chance."""
    words = with_pair_statistics(_scored(rows, score, 1 / pl.col("choices").list.len(), papers), data)
    steady = pl.col("group_size").n_unique().over("condition", "word") == 1
    return words.with_columns(steady=steady).with_columns(
        subset_size=pl.when(pl.col("steady").all().over("condition")).then("group_size")
    )


def scored_choices(choices: pl.DataFrame, papers: Sequence[Replicated]) -> pl.DataFrame:
    age = pl.col("age_years") if "age_years" in choices.columns else pl.lit(None, pl.String)
    years = as_number(age).floor().cast(pl.Int64, strict=False)
    scored = _scored(choices, "chose_target", pl.lit(0.5), papers).with_columns(age_years=years)
    return with_named_items(in_order(scored, "age_years"))


def gather(
    data: Data, fits: Fits, seed: int, progress: Progress, papers: Sequence[Replicated] = ()
) -> Evidence:
    record = read_record(data.source) if data.participants else Record()
    for paper in papers:
        _check_paper(paper, data)
    papers = list(dict.fromkeys(papers)) or _replicated(data, record)
    if "kachergis2017-exp1" in papers and not data.participants:
        data = _without_people_at_chance(data)  # An export has been through its own study's rules.
    trials: dict[Measure, pl.DataFrame] = {}
    everyone = None
    parts = {True: data.responses, False: data.low_scorers}
    if present := [rows.with_columns(kept=kept) for kept, rows in parts.items() if rows is not None]:
        everyone = with_shared_pairs(scored_words(pl.concat(present), "correct", data, papers), data.orders)
        trials["accuracy"] = everyone.filter("kept")
    if data.bets is not None:
        trials["bet"] = with_named_items(_scored(data.bets, "bet_target", pl.lit(50.0), papers))
    if data.choices is not None:
        trials["choice"] = scored_choices(data.choices, papers).filter(trial_type="inference")
    trials = {measure: rows for measure, rows in trials.items() if rows.height}
    return Evidence(data, record, trials, fits, seed, progress, papers, everyone)


def _check_paper(paper: Replicated, data: Data) -> None:
    if paper not in PAPERS:
        raise InputError(f"There is no published experiment '{paper}'. {suggestion(paper, PAPERS)}")
    present = {
        name for rows in data.tables.values() for name in rows["condition"].unique().str.to_lowercase()
    }
    if present and present.isdisjoint(PAPERS[paper].conditions):
        raise InputError(f"{data.source} has no condition of {paper}: {', '.join(PAPERS[paper].conditions)}.")


def _replicated(data: Data, record: Record) -> list[Replicated]:
    """By the word of the version on offer if its design is analysed, and else of the newest that is."""
    if not (runs := data.participants):
        return []
    people = {who for rows in data.tables.values() if "participant" in rows for who in rows["participant"]}
    runs = runs.where(runs.texts("participant").is_in(people))
    used = [number for number in record.versions if str(number) in runs.texts("version", required=False)]
    on_offer = not used or runs.flags("on_offer", required=False).any()
    study = record.versions.get((record.history.current_version or 0) if on_offer else max(used))
    return [study.replicates] if study and study.replicates else []


def _without_people_at_chance(data: Data) -> Data:
    if (responses := data.responses) is None or "excluded" in responses.columns:
        return data
    scores = responses.with_columns(score="correct", chance=1 / pl.col("choices").list.len())
    if not (people := at_chance_throughout(scores)):
        return data
    is_low = pl.col("participant").is_in(people)
    low = responses.filter(is_low)
    left_out = LeftOut("responses", f"{AT_CHANCE}, as published", low.height, len(people))
    return replace(
        data, responses=responses.filter(~is_low), low_scorers=low, left_out=(*data.left_out, left_out)
    )
