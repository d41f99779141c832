"""A participant's scored trials over all their blocks, and the means that the console plots."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from ..planned import factor_column
from ..tasks import MEASURES
from ..tasks.base import ACCURACY, Levels, Plan, Rows, Score, ScoredTrial, Split
from ..wording import column_name
from .assignment import AGE
from .study import Study

# Each plan of a participant, with its rows.
Blocks = Sequence[tuple[Plan, Rows]]


def answers_given(blocks: Blocks) -> dict[str, Any]:
    return {name: answer for plan, rows in blocks for name, answer in plan.answers_given(rows).items()}


def participant_factors(study: Study, cell: Levels, blocks: Blocks) -> dict[str, Any]:
    """What is the same on all of a participant's trials: their arm, their age and their answers."""
    answers = answers_given(blocks)
    factors = {name: answers.get(name) for name in study.question_names} | {**study.levels_in(cell)}
    if AGE in cell:
        factors[AGE] = int(cell[AGE])
    return factors


def run_trials(study: Study, cell: Levels, blocks: Blocks) -> list[ScoredTrial]:
    """One participant's scored trials, each with its `block`, its `split` and every factor as a column."""
    of_participant = participant_factors(study, cell, blocks)
    places = study.block_of_each_plan(study.levels_in(cell))
    trials = []
    for number, (place, (plan, rows)) in enumerate(zip(places, blocks, strict=False)):
        if own := plan.scored_trials(rows):
            trials += in_study(study, place, own, of_participant | plan.levels, plan_number=number)
    return trials


def possible_trials(
    study: Study, levels: Levels, answers: Mapping[str, Any] | None = None
) -> Iterator[ScoredTrial]:
    """Every sort of trial in one arm, with the block's place in the study as its `block`.

    Read a column through `values_in`, since it may hold several.
    """
    ages = {AGE: tuple(study.children.ages)} if study.children else {}
    for place, block in study.blocks_for(levels):
        factors = {**(answers or {}), **levels, **ages}
        yield from in_study(study, place, block.possible_trials(levels), factors, plan_number=place)


def values_in(cell: Any) -> Sequence[Any]:
    """The values that a column of a possible trial can have."""
    if isinstance(cell, tuple | range):
        return cell
    return () if cell is None else (cell,)


def in_study(
    study: Study, place: int, trials: Sequence[ScoredTrial], factors: Mapping[str, Any], plan_number: int = 0
) -> list[ScoredTrial]:
    """Trials of the block at this place in the study, with these factors and with their splits."""
    block = study.block[place]
    table = block.plan_type.scored_table()
    taken = {column.name for column in table.columns} if table else set()
    taken = (taken | {"condition", "phase", "frequency", "group_size"}) - {AGE}
    added = {factor_column(column_name(name), taken): level for name, level in factors.items()}
    repeated = _repeated_conditions(study, place)
    return [
        trial._replace(
            columns=trial.columns | added,
            block=plan_number,
            split=repeated.get(trial.columns["condition"], ()) + block.split_of(trial.columns),
        )
        for trial in trials
    ]


def _repeated_conditions(study: Study, place: int) -> dict[str, Split]:
    """A condition that several blocks of one kind have is split by the block's number among them."""
    kind = study.block[place].kind
    alike = [index for index, block in enumerate(study.block) if block.kind == kind]
    uses = Counter(name for index in alike for name in study.block[index].condition_names())
    return {name: (("block", str(alike.index(place) + 1)),) for name in uses if uses[name] > 1}


def main_trials(trials: Iterable[ScoredTrial]) -> list[ScoredTrial]:
    """The trials that count towards a participant's accuracy, their bonus and the at-chance rule.

    They are each block's tests that have a right answer or, if it has none, such responses in training.
    """
    marked = [trial for trial in trials if trial.measure == ACCURACY.name and trial.score is not None]
    tested_blocks = {trial.block for trial in marked if trial.columns["phase"] == "test"}
    return [trial for trial in marked if trial.columns["phase"] == "test" or trial.block not in tested_blocks]


def level_of(trial: ScoredTrial) -> Any:
    """Where the trial falls along its measure's usual plot."""
    return trial.columns.get(MEASURES[trial.measure].level or "")


def mean_scores(trials: Iterable[ScoredTrial]) -> list[Score]:
    """The mean in each cell of the usual plots, without excluded trials."""
    cells = defaultdict(list)
    for trial in trials:
        if trial.score is not None and not trial.exclusion:
            cells[trial.measure, trial.columns["condition"], level_of(trial), trial.split].append(trial.score)
    return [
        Score(measure, condition, level, fmean(scores), split)
        for (measure, condition, level, split), scores in cells.items()
    ]
