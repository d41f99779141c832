"""A word-learning block's responses as scored trials, and the parts of a condition that are kept apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ...episodes import Trial
from ...episodes.history import DONT_KNOW, RIGHT, WRONG, kind_of_guess
from ...orders import order_statistics, subset_names
from ...planned import factor_column
from ...wording import column_name
from ..base import ACCURACY, ScoredTrial, Split
from .cells import NONE
from .drawn import DrawnBlock
from .rows import has_only_pairs, statistics_of
from .settings import Stage
from .trial_rows import TRIALS, TrialRow

if TYPE_CHECKING:
    from .plan import LearningPlan


def scored_trials(plan: DrawnBlock, rows: Iterable[TrialRow]) -> list[ScoredTrial]:
    """One for each row of `trials.csv` that asks a question, practice aside."""
    asked = [row for row in rows if row.respond and not row.practice]
    of_pairs = _pair_columns(plan) if asked else {}
    trials = []
    last_guess: dict[tuple[str, str], str | None] = {}
    for number, row in enumerate(asked):
        columns = row._asdict() | row.tags | of_pairs.get((row.round, row.cue or row.word), {})
        cue = (row.over, row.cue or row.word)
        columns["previous_guess"] = last_guess.get(cue)
        last_guess[cue] = kind_of_guess(row.correct, row.respond, row.response)
        del columns["tags"], columns["exclusion"]
        trials.append(ScoredTrial(ACCURACY.name, row.correct, row.chance, columns, row.exclusion, number))
    return trials


def _pair_columns(plan: DrawnBlock) -> dict[tuple[int, str], dict[str, int]]:
    """Each word's `frequency` in each round and, among plain pairs, its `group_size`.

    Where training follows the participant's responses, the design does not fix these, and there are none.
    """
    if plan.adapts:
        return {}
    training: dict[int, list[Trial]] = defaultdict(list)
    for trial in plan.trials:
        presentation = plan.presentations[trial.presentation]
        stage = plan.stages[presentation.stage]
        if presentation.phase == "training" and not stage.practice:
            training[stage.round].append(Trial(trial.words, trial.objects))  # type: ignore[arg-type]
    columns, only_pairs = {}, has_only_pairs(plan)
    for number, trials in training.items():
        if only_pairs:
            for word, pair in statistics_of(tuple(trials)).items():
                columns[number, str(word)] = {"frequency": pair.frequency, "group_size": pair.group_size}
        else:
            for word, frequency in Counter(word for trial in trials for word in set(trial.words)).items():
                columns[number, plan.names.of(word)] = {"frequency": frequency}
    return columns


def possible_trials(plan: "LearningPlan") -> list[ScoredTrial]:
    """An example plan's questions, with every value that another draw or a response could give a column."""
    confidence = {stage.name: stage.confidence or 0 for stage in plan.stages}
    taken = [column.name for column in TRIALS.columns]
    levels = {factor_column(column_name(name), taken): level for name, level in plan.levels.items()}
    marked_before = set()
    trials = []
    for trial in scored_trials(plan, plan.questions()):
        columns, cue = trial.columns, trial.columns["cue"] or trial.columns["word"]
        open_columns = {
            "lag": range(1, len(plan.trials)) if columns["lag"] else None,
            "previous_correct": (0, 1) if cue in marked_before else None,
            "previous_guess": (RIGHT, WRONG, DONT_KNOW) if cue in marked_before else None,
            "confidence": range(1, confidence[columns["stage"]] + 1) or None,
        }
        if trial.chance is not None:
            marked_before.add(cue)
        trials.append(trial._replace(columns=columns | open_columns | levels))
    return trials


class ConditionParts:
    """What must not be averaged within a condition: its rounds, stages and phases, and like subsets."""

    def __init__(self, stages: Sequence[Stage], rounds: int) -> None:
        self._has_rounds = rounds > 1
        phases = {stage.title: _phases_that_ask(stage) for stage in stages if not stage.practice}
        self._has_stages = sum(map(bool, phases.values())) > 1
        self._mixed_stages = {name for name, asking in phases.items() if len(asking) > 1}
        self._subsets = {word: part for stage in stages for word, part in _subsets_by_word(stage).items()}

    def of(self, columns: Mapping[str, Any]) -> Split:
        split = []
        if self._has_rounds:
            split.append(("round", str(columns["round"])))
        if self._has_stages:
            split.append(("stage", columns["stage"]))
        if columns["stage"] in self._mixed_stages:
            split.append(("phase", columns["phase"]))
        if subset := self._subsets.get(columns["cue"] or columns["word"]):
            split.append(subset)
        return tuple(split)


def _phases_that_ask(stage: Stage) -> set[str]:
    if not stage.trials:
        return set() if stage.respond == NONE else {stage.phase}
    return {row.phase or stage.phase for row in stage.trials.rows if (row.respond or stage.respond) != NONE}


def _subsets_by_word(stage: Stage) -> dict[str, tuple[str, str]]:
    """Each word's subset, by its name or its pair numbers, unless frequency alone tells the subsets apart."""
    subsets: dict[tuple[int, int], list[int]] = defaultdict(list)
    if stage.order_file:
        for word, pair in order_statistics(stage.order_file).items():
            subsets[pair.frequency, pair.group_size].append(word)
    first = 1
    for subset in stage.subsets:
        subsets[subset.frequency, first] += range(first, first + subset.pairs)
        first += subset.pairs
    if len({frequency for frequency, _ in subsets}) == len(subsets):
        return {}
    names = subset_names(stage) if stage.subsets else {}
    return {
        # "pair numbers" has a space, which no factor's name can have.
        stage.word_name(word): ("subset", names[word]) if word in names else ("pair numbers", _span(words))
        for words in subsets.values()
        for word in words
    }


def _span(words: list[int]) -> str:
    if len(words) > 1 and words[-1] - words[0] == len(words) - 1:
        return f"{words[0]}\N{EN DASH}{words[-1]}"
    return ", ".join(map(str, words))
