"""Checking a study's planned analysis against the trials that its participants can get."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from ..orders import Order, order_statistics
from ..planned import BLOCK_KINDS, Measure, PlannedAnalysis, Selection, Test
from ..settings import SettingError, under
from ..tasks.base import Block, Levels
from ..tasks.betting import Betting
from ..tasks.pointing import Pointing
from ..tasks.word_learning import WordLearning
from ..wording import suggestion
from .study import Study

_WHY: dict[Test, str] = {
    "one-sample": "Without `against`, the comparison is with chance",
    "paired": "The same people do both sides",
    "welch": "Nobody does both sides",
}


class _Trials(NamedTuple):
    """Alike trials. `rivals` names a set of conditions of which each person gets only one."""

    person: tuple[int, int | None]
    rivals: int | None
    columns: dict[str, Any]


def completed_analysis(study: Study, plan: PlannedAnalysis) -> PlannedAnalysis:
    """The plan with its measure, test and sample size filled in."""
    measure = _measure(study, plan.measure)
    if plan.compare is None:
        return plan.model_copy(update={"measure": measure})
    every = list(_trials(study, BLOCK_KINDS[measure]))
    with under("compare"):
        first = _selected(plan.compare, every)
    test: Test = "one-sample"
    if plan.against:
        with under("against"):
            second = _selected(plan.against, every)
            if first & second:
                raise SettingError("Some trials are on both sides of the contrast. Narrow one of the two.")
        together = _one_person_can_do_both([every[at] for at in first], [every[at] for at in second])
        test = "paired" if together else "welch"
    if plan.test not in (None, test):
        raise SettingError(f"{_WHY[test]}, so the test must be '{test}'.", "test")
    participants = plan.participants or study.target_sample
    return plan.model_copy(update={"measure": measure, "test": test, "participants": participants})


def _measure(study: Study, asked: Measure | None) -> Measure:
    kinds = {block.kind for block in study.block}
    possible = [measure for measure, kind in BLOCK_KINDS.items() if kind in kinds]
    if asked and asked not in possible:
        raise SettingError(f"This needs a {BLOCK_KINDS[asked]} block.", "measure")
    if not possible:
        raise SettingError("The study has no word-learning, betting or pointing block to analyse.")
    if not asked and len(possible) > 1:
        raise SettingError(f"The study has several tasks. Set `measure` to {' or '.join(possible)}.")
    return asked or possible[0]


def _trials(study: Study, kind: str) -> Iterator[_Trials]:
    @cache
    def pairs(order: Order) -> set[tuple[int, int]]:
        return {(pair.frequency, pair.group_size) for pair in order_statistics(order).values()}

    ages = study.children.ages if study.children else [None]
    for (arm, levels), age in product(enumerate(study.arms()), ages):
        for index, block in study.blocks_for(levels):
            names, only_one = _conditions(block, levels) if block.kind == kind else ([], False)
            for name in names:
                columns = {"condition": name, **levels, **({} if age is None else {"age_years": age})}
                details: list[dict[str, Any]] = [{}]
                if isinstance(block, WordLearning):
                    condition = block.conditions[name]
                    details = [
                        {**condition.levels, "frequency": frequency, "group_size": size, "round": number + 1}
                        for frequency, size in pairs(condition.known_order)
                        for number in range(condition.rounds or 1)
                    ]
                for detail in details:
                    yield _Trials((arm, age), index if only_one else None, columns | detail)


def _conditions(block: Block, levels: Levels) -> tuple[list[str], bool]:
    """The conditions open to people at these levels, and whether each person gets only one."""
    if isinstance(block, Betting):
        return list(block.conditions), len(block.items) == 1
    if isinstance(block, Pointing):
        return list(block.conditions), True
    selections = [level.split("+") for level in block.factors(levels)[0].levels]
    return list(dict.fromkeys(name for each in selections for name in each)), len(selections[0]) == 1


def _selected(selection: Selection, every: list[_Trials]) -> set[int]:
    chosen = set(range(len(every)))
    for column, wanted in selection.columns.items():
        keys = ("levels", column) if column in selection.levels else (column,)
        known = sorted({every[at].columns[column] for at in chosen if column in every[at].columns})
        if not known:
            raise SettingError(f"These trials have no {column}. Remove this key.", *keys)
        for value in wanted:
            if value not in known:
                named = isinstance(value, str)
                hint = suggestion(value, known) if named else f"Choose from: {', '.join(map(str, known))}."
                raise SettingError(f"None of these trials has the {column} {value!r}. {hint}", *keys)
        chosen = {at for at in chosen if every[at].columns.get(column) in wanted}
    return chosen


def _one_person_can_do_both(first: list[_Trials], second: list[_Trials]) -> bool:
    others: dict[object, set[tuple[int | None, str]]] = {}
    for person, rivals, columns in second:
        others.setdefault(person, set()).add((rivals, columns["condition"]))
    return any(
        rivals is None or rivals != other_rivals or columns["condition"] == other_condition
        for person, rivals, columns in first
        for other_rivals, other_condition in others.get(person, ())
    )
