"""What every section of a report works from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import polars as pl

from ...errors import InputError
from ...exclusion_rules import AT_CHANCE, is_at_chance
from ...formula import Formula
from ...progress import Progress, quietly
from ...published import PAPERS, Paper, Replicated
from ...studies import Study
from ...tables import Table
from ...wording import suggestion
from ..reading.data import Data
from ..reading.exclusions import LeftOut
from .factors import TREATMENT, column_of, modelled, varied, with_answers, with_treatment
from .other_tasks import OtherTask, other_tasks
from .record import Record, read_record
from .scored_trials import as_number, main_trials, scored_bets, scored_choices, scored_words
from .statistics.items import with_shared_pairs
from .statistics.pairs import with_word_frequencies

Fits = Literal["quick", "full", "none"]


@dataclass(frozen=True)
class ReportOptions:
    fits: Fits = "quick"
    seed: int = 0
    papers: Sequence[Replicated] = ()
    """The experiments that the data replicate, in place of the one that their study names."""
    formula: Formula | None = None
    """A mixed model to add."""
    progress: Progress = quietly


@dataclass(frozen=True)
class ReportData:
    """Made by `prepare`."""

    data: Data
    record: Record
    options: ReportOptions
    papers: Sequence[Replicated]
    """The experiments that these data are said to replicate."""

    # The participants and their study.

    @cached_property
    def participant_ids(self) -> set[str]:
        """Those who are analysed."""
        frames = [rows for rows in self.data.tables.values() if "participant" in rows.columns]
        frames += (task.trials for task in self.other_tasks)
        return {participant for rows in frames for participant in rows["participant"].unique()}

    @cached_property
    def low_scorers(self) -> int:
        """How many more are excluded only for their accuracy."""
        return len(self.data.participant_ids - self.participant_ids)

    def of_participants(self, table: Table) -> Table:
        """The rows of those who are analysed."""
        return table.where(table.texts("participant").is_in(self.participant_ids))

    def about_participants(self, column: str) -> pl.Series:
        """A column of participants.csv for those who are analysed, where it is filled in."""
        if not self.data.participants:
            return pl.Series(column, [], pl.String)
        return self.of_participants(self.data.participants).texts(column, required=False).drop_nulls()

    @cached_property
    def versions(self) -> list[int]:
        used = set(self.about_participants("version"))
        return [number for number in sorted(self.record.versions) if str(number) in used]

    @cached_property
    def study(self) -> Study | None:
        """The newest version that an analysed participant took, or else the one on offer."""
        study = self.record.versions.get(max(self.versions, default=self.record.history.current_version or 0))
        return study and study.model_copy(update={"replicates": next(iter(self.papers), None)})

    def paper_of(self, condition: str) -> Paper | None:
        """The replicated experiment that has this condition."""
        return next((PAPERS[name] for name in self.papers if condition in PAPERS[name].conditions), None)

    # Their trials.

    @cached_property
    def all_responses(self) -> pl.DataFrame | None:
        """Every response to a word. Those of low scorers are there too, with `kept` false."""
        parts = {True: self.data.responses, False: self.data.low_scorers}
        if not (
            present := [rows.with_columns(kept=kept) for kept, rows in parts.items() if rows is not None]
        ):
            return None
        rows = pl.concat(present, how="diagonal_relaxed")
        rows = scored_words(rows, "correct", self.data.episodes, self.papers)
        own = varied(rows, [*self.data.own_columns, "age_group"])
        rows = rows if self.study else with_treatment(rows, own)
        within = (
            TREATMENT if TREATMENT in rows.columns and TREATMENT not in self.data.own_columns else "condition"
        )
        tags = modelled(rows, [name for name in own if name not in self.factors(rows)])
        return self._with_answers(with_shared_pairs(rows, tags, within))

    @cached_property
    def responses(self) -> pl.DataFrame | None:
        """Every response to a word by those who are analysed, in training too, right answer or not."""
        return None if self.all_responses is None else _unless_empty(self.all_responses.filter("kept"))

    @cached_property
    def other_tasks(self) -> list[OtherTask]:
        return other_tasks(self.data, self.record.versions.values())

    def with_other_tasks(self, measure: str, trials: pl.DataFrame | None) -> pl.DataFrame | None:
        """These trials, and those of every other task that has the measure."""
        others = [
            self._with_answers(task.trials) for task in self.other_tasks if task.measure.name == measure
        ]
        if not others:
            return trials
        return pl.concat(others if trials is None else [trials, *others], how="diagonal_relaxed")

    @cached_property
    def trials(self) -> dict[str, pl.DataFrame]:
        """The trials that count towards each measure. Children's fillers are not among them."""
        trials = {}
        if self.responses is not None:
            trials["accuracy"] = main_trials(self.responses)
        if self.data.bets is not None:
            trials["bet"] = self._with_answers(scored_bets(self.data.bets, self.papers))
        if self.data.choices is not None:
            inference = scored_choices(self.data.choices, self.papers).filter(trial_type="inference")
            trials["choice"] = self._with_answers(inference)
        return {measure: rows for measure, rows in trials.items() if rows.height}

    def selectable(self, measure: str, *, with_low_scorers: bool = False) -> pl.DataFrame | None:
        """All the scored trials of a measure. A test against chance needs the low scorers, since people who
        were chosen for their accuracy would always pass it."""
        if measure != "accuracy":
            return self.trials.get(measure)
        rows = self.all_responses if with_low_scorers else self.responses
        return None if rows is None else _unless_empty(rows.drop_nulls("score"))

    def offering(self, columns: Collection[str], trials: pl.DataFrame) -> pl.DataFrame:
        """Only tests of trained pairs have a `frequency` unasked. Other words get theirs if it is named."""
        if "frequency" in columns and "episode" in trials.columns and trials["frequency"].has_nulls():
            return with_word_frequencies(trials, self.data.episodes)
        return trials

    @cached_property
    def _answers(self) -> pl.DataFrame | None:
        return self.data.other_table("answers") if self.study and self.study.question_names else None

    def _with_answers(self, trials: pl.DataFrame) -> pl.DataFrame:
        return with_answers(trials, self._answers, self.study.question_names if self.study else ())

    # What varies among those trials.

    def factors(self, trials: pl.DataFrame) -> list[str]:
        """Those that the study declares."""
        names = (column_of(name, trials) for name in (self.study.factor_names if self.study else ()))
        return [name for name in names if name in trials.columns and trials[name].n_unique() > 1]

    def tags(self, trials: pl.DataFrame) -> list[str]:
        """The trial tables' tags or a lone table's own columns, and whatever else sets trials apart."""
        own = varied(trials, [*self.data.own_columns, "stage", "experiment", "age_group", TREATMENT])
        return [name for name in own if name not in self.factors(trials)]

    def traits(self, trials: pl.DataFrame) -> list[str]:
        """The participants' answers to questionnaires, and their age."""
        questions = self.study.question_names if self.study else []
        return varied(trials, [*(column_of(name, trials) for name in questions), "age_years"])


def prepare(data: Data, options: ReportOptions) -> ReportData:
    record = read_record(data.source) if data.participants else Record()
    for paper in options.papers:
        _check_paper(paper, data)
    papers = list(dict.fromkeys(options.papers)) or _replicated(data, record)
    # An export has been through its own study's rules.
    if not data.participants and any(PAPERS[paper].excludes_at_chance for paper in papers):
        data = _without_people_at_chance(data)
    return ReportData(data, record, options, papers)


def rows_of_paper(paper: Paper, rows: pl.DataFrame) -> pl.DataFrame:
    """Those in its conditions. In a table that it knows by its columns, those of its `experiment`."""
    if not paper.columns:
        return rows.filter(pl.col("condition").str.to_lowercase().is_in(paper.conditions))
    if not set(paper.columns) <= set(rows.columns):
        return rows.clear()
    if "experiment" in rows.columns:
        return rows.filter(as_number(pl.col("experiment")) == paper.experiment)
    return rows


def _unless_empty(rows: pl.DataFrame) -> pl.DataFrame | None:
    return rows if rows.height else None


def _check_paper(name: Replicated, data: Data) -> None:
    if name not in PAPERS:
        raise InputError(f"There is no published experiment '{name}'. {suggestion(name, PAPERS)}")
    paper = PAPERS[name]
    if data.tables and not any(rows_of_paper(paper, rows).height for rows in data.tables.values()):
        if paper.columns:
            raise InputError(f"{data.source} has no rows of {name}, with columns {', '.join(paper.columns)}.")
        raise InputError(f"{data.source} has no condition of {name}: {', '.join(paper.conditions)}.")


def _replicated(data: Data, record: Record) -> list[Replicated]:
    """By the word of the version on offer if its design is analysed, and else of the newest that is."""
    if not (runs := data.participants):
        return []
    runs = runs.where(runs.texts("participant").is_in(data.participant_ids))
    used = [number for number in record.versions if str(number) in runs.texts("version", required=False)]
    on_offer = not used or runs.flags("on_offer", required=False).any()
    study = record.versions.get((record.history.current_version or 0) if on_offer else max(used))
    return [study.replicates] if study and study.replicates else []


def at_chance_throughout(responses: pl.DataFrame) -> list[str]:
    """The participants who are at or below chance in every block."""
    each = (
        main_trials(responses).group_by("participant", maintain_order=True).agg("block", "correct", "chance")
    )
    return [who for who, *columns in each.iter_rows() if is_at_chance(zip(*columns, strict=True))]


def _without_people_at_chance(data: Data) -> Data:
    if (responses := data.responses) is None or "excluded" in responses.columns:
        return data
    if not (people := at_chance_throughout(responses)):
        return data
    is_low = pl.col("participant").is_in(people)
    low = responses.filter(is_low)
    left_out = LeftOut("responses", f"{AT_CHANCE}, as published", low.height, len(people))
    return replace(
        data,
        responses=_unless_empty(responses.filter(~is_low)),
        low_scorers=low,
        left_out=(*data.left_out, left_out),
    )
