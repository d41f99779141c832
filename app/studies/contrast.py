"""Checking a study's planned analysis against the trials that its participants can get."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from ..formula import parse_formula
from ..planned import PlannedAnalysis, Selection, Test, as_level, factor_column
from ..settings import SettingError, under
from ..tasks import MEASURES
from ..wording import column_name, some_of, suggestion
from .assignment import AGE
from .breakdowns import PREVIOUS
from .run_tables import column_names
from .scoring import possible_trials, values_in
from .study import Study

_WHY: dict[Test, str] = {
    "one-sample": "Without `against`, the comparison is with chance",
    "paired": "The same people do both sides",
    "welch": "Nobody does both sides",
}
# They differ from one response to the next, in ways that no design controls.
_NO_FACTORS = ("correct", "chance", "rt_ms", "response", "objects", "target")
_Cells = tuple[tuple[str, Any], ...]


class _Trials(NamedTuple):
    """Alike trials, with only the columns that the analysis selects on."""

    participant: tuple[object, ...]
    """Equal for trials that suit the same arm, age and answers."""
    one_condition_of: int | None
    """The block, if it gives each participant only one of its conditions."""
    columns: dict[str, Any]


def completed_analysis(study: Study, analysis: PlannedAnalysis) -> PlannedAnalysis:
    """The analysis with its measure, phases, test and sample size filled in."""
    measure = _measure(study, analysis.measure)
    filled: dict[str, Any] = {
        "measure": measure,
        "participants": analysis.participants or study.target_sample,
    }
    if analysis.formula:
        with under("formula"):
            _check_formula(study, measure, analysis.formula)
    if analysis.formula_where:
        with under("formula_where"):
            trials = _trials(study, measure, [analysis.formula_where], with_unscored=True)
            _check_selection(analysis.formula_where, *trials)
    if analysis.compare is None:
        return analysis.model_copy(update=filled)
    sides = {key: side for key in ("compare", "against") if (side := getattr(analysis, key)) is not None}
    every, selectable = _trials(study, measure, list(sides.values()))
    chosen = {}
    for key, selection in sides.items():
        with under(key):
            if not any(selection.matches(trials.columns) for trials in every):
                _refuse_unscored(study, measure, selection)
            _check_selection(selection, every, selectable)
        filled[key] = _tests_unless_said(selection, every)
        chosen[key] = [trials for trials in every if filled[key].matches(trials.columns)]
    test: Test = "one-sample"
    if "against" in sides:
        if any(filled["compare"].matches(trials.columns) for trials in chosen["against"]):
            problem = "Some trials are on both sides of the contrast."
            raise SettingError(f"{problem} Narrow one of the two.", "against")
        test = "paired" if _one_person_can_do_both(chosen["compare"], chosen["against"]) else "welch"
    if analysis.test not in (None, test):
        raise SettingError(f"{_WHY[test]}, so the test must be '{test}'.", "test")
    return analysis.model_copy(update=filled | {"test": test})


def _measure(study: Study, asked: str | None) -> str:
    possible = list(study.measures)
    if not possible:
        raise SettingError("The study has no block whose responses are scored, so nothing to analyse.")
    if asked and asked not in possible:
        problem = (
            "No block of this study has this measure." if asked in MEASURES else "There is no such measure."
        )
        raise SettingError(f"{problem} {suggestion(asked, possible)}", "measure")
    if not asked and len(possible) > 1:
        raise SettingError(f"The study has several tasks. Set `measure` to {' or '.join(possible)}.")
    return asked or possible[0]


def _check_formula(study: Study, measure: str, text: str) -> None:
    """It may name any column of the measure's tables, and any tag, factor or question."""
    blocks = [block for block in study.block if block.measure == study.measures[measure]]
    own = column_names(*(table for block in blocks for table in block.plan_type.tables))
    factors = [*study.factor_names, *study.question_names, *([AGE] if study.children else [])]
    names = [column_name(name) for name in factors]
    renamed = [factor_column(name, own) for name in names]
    known = own.union(study.tag_names, names, renamed, ("score", "chance", PREVIOUS))
    for name in parse_formula(text).variables:
        if name not in known:
            raise SettingError(_no_such_column(name, sorted(known)))


def _no_such_column(name: str, known: Sequence[str]) -> str:
    return f"No tag, factor, question or column is called '{name}'. {suggestion(name, known)}"


def _refuse_unscored(study: Study, measure: str, selection: Selection) -> None:
    every, _ = _trials(study, measure, [selection], with_unscored=True)
    if any(selection.matches(trials.columns) for trials in every):
        raise SettingError(
            "These trials have no right answer, and so no accuracy. To test how often people choose some "
            "option, put it in the rows' `answer`."
        )


def _trials(
    study: Study, measure: str, sides: Sequence[Selection], *, with_unscored: bool = False
) -> tuple[list[_Trials], list[str]]:
    """Every different trial with a right answer, and the names of the columns that can select among them."""
    answers = {name: _possible_answers(study, name, sides) for name in study.question_names}
    selectable: dict[str, None] = {}
    distinct: dict[tuple[int, int | None, _Cells], None] = {}
    for arm, levels in enumerate(study.arms()):
        only_one = {place for place, block in study.blocks_for(levels) if block.gives_one_condition(levels)}
        for trial in possible_trials(study, levels, answers):
            if trial.measure == measure and (with_unscored or trial.chance is not None):
                selectable |= dict.fromkeys(trial.columns)
                named = [side.column_for(key, trial.columns) for side in sides for key in side.keys]
                cells = {name: trial.columns.get(name) for name in ("condition", "phase", *named)}
                distinct[arm, trial.block if trial.block in only_one else None, tuple(cells.items())] = None
    if not distinct:
        raise SettingError("No trial of this study has a right answer, so there is no accuracy to test.")
    traits = {AGE, *map(column_name, answers)}
    every = []
    for arm, block, alike in distinct:
        for columns in _each_possibility(alike):
            own = [value for name, value in columns.items() if name.removeprefix("factor_") in traits]
            every.append(_Trials((arm, *own), block, columns))
    return every, [name for name in selectable if name not in _NO_FACTORS]


def _possible_answers(study: Study, name: str, sides: Sequence[Selection]) -> tuple[Any, ...]:
    """Numbers cannot all be listed, so those that the analysis names stand for them."""
    question = study.questions[name]
    named = [value for side in sides for value in side.columns.get(column_name(name), ())]
    return tuple(question.levels) or tuple(filter(question.admits, named))


def _each_possibility(cells: _Cells) -> Iterator[dict[str, Any]]:
    """A possible trial's columns, with one value in each."""
    names = [name for name, _ in cells]
    for values in product(*(values_in(cell) or [None] for _, cell in cells)):
        yield dict(zip(names, values, strict=True))


def _check_selection(selection: Selection, every: list[_Trials], selectable: list[str]) -> None:
    """Each key must narrow what the keys before it have left, to something."""
    for key, wanted in selection.keys.items():
        keys = ("levels", key) if key in selection.levels else (key,)
        column = selection.column_for(key, selectable)
        if column not in selectable and key not in Selection.model_fields:
            raise SettingError(_no_such_column(key, selectable), *keys)
        known = sorted(
            {trials.columns[column] for trials in every if trials.columns.get(column) is not None},
            key=_numbers_first,
        )
        if not known:
            raise SettingError(f"These trials have no {key}. Remove this key.", *keys)
        for value in wanted:
            if as_level(value) not in map(as_level, known):
                names = [str(each) for each in known]
                hint = (
                    suggestion(value, names)
                    if isinstance(value, str)
                    else f"Choose from: {some_of(names, 20)}."
                )
                raise SettingError(f"None of these trials has the {key} {value!r}. {hint}", *keys)
        levels = set(map(as_level, wanted))
        every = [trials for trials in every if as_level(trials.columns.get(column)) in levels]


def _numbers_first(value: object) -> tuple[bool, object]:
    return isinstance(value, str), value


def _tests_unless_said(selection: Selection, every: list[_Trials]) -> Selection:
    """Guesses during training are not averaged with a test, unless the selection asks for that."""
    phases = {trials.columns["phase"] for trials in every if selection.matches(trials.columns)}
    if len(phases) < 2 or selection.columns.keys() & {"phase", "stage"}:
        return selection
    return Selection.model_validate(selection.model_dump() | {"phase": "test"})


def _one_person_can_do_both(first: list[_Trials], second: list[_Trials]) -> bool:
    others: dict[object, set[tuple[int | None, str]]] = {}
    for participant, block, columns in second:
        others.setdefault(participant, set()).add((block, columns["condition"]))
    return any(
        block is None or block != other_block or columns["condition"] == other_condition
        for participant, block, columns in first
        for other_block, other_condition in others.get(participant, ())
    )
