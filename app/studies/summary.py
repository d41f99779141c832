"""What one run's rows come to: scores, quality flags, and the study's exclusion rules."""

from collections.abc import Iterator, Sequence
from statistics import median

from pydantic import BaseModel

from ..exclusion_rules import AT_CHANCE, is_at_chance
from ..tasks import MEASURES
from ..tasks.base import CHECKS, Score, ScoredTrial
from .scoring import Blocks, answers_given, main_trials, mean_scores
from .study import Exclusions

FASTEST_CHOICE_MS = 400


class Summary(BaseModel):
    """It is stored with the run, so a new field needs a default."""

    tested: int
    correct: int
    median_rt_ms: float | None
    interruptions: int
    missed_attention_checks: int
    worst_onset_error_ms: float | None
    scores: list[Score]
    flags: list[str]
    exclusion: str


def summarise(
    blocks: Blocks,
    trials: Sequence[ScoredTrial],
    rules: Exclusions,
    language_exposure: int | None = None,
    flags: Sequence[str] = (),
) -> Summary:
    """`trials` are the blocks' scored trials. `flags` are those that the rows cannot show.

    A flag asks for a look, and excludes nobody.
    """
    main = main_trials(trials)
    times = [ms for trial in main if (ms := trial.columns.get("rt_ms")) is not None]
    rt_ms = round(median(times), 1) if times else None
    if rt_ms is not None and rt_ms < FASTEST_CHOICE_MS:
        flags = [*flags, "fast-choices"]
    checks = (row for _, rows in blocks for row in rows.get(CHECKS.name, ()))
    missed = sum(row.check == "attention" and not row.passed for row in checks)
    reasons = list(_broken_rules(rules, blocks, main, missed, language_exposure))
    if trials and all(trial.exclusion for trial in trials):
        reasons.append(f"every {MEASURES[trials[0].measure].excluded_unit} is excluded")
    onsets = [onset for plan, rows in blocks for onset in plan.timed_onsets(rows)]
    errors = [onset.error_ms for onset in onsets if onset.error_ms is not None]
    return Summary(
        tested=len(main),
        correct=sum(trial.score == 1 for trial in main),
        median_rt_ms=rt_ms,
        interruptions=len(onsets) - len(errors),
        missed_attention_checks=missed,
        worst_onset_error_ms=round(max(errors), 1) if errors else None,
        scores=mean_scores(trials),
        flags=list(flags),
        exclusion="; ".join(reasons),
    )


def _broken_rules(
    rules: Exclusions, blocks: Blocks, main: Sequence[ScoredTrial], missed: int, language_exposure: int | None
) -> Iterator[str]:
    if rules.at_chance and is_at_chance((trial.block, trial.score, trial.chance or 0) for trial in main):
        yield AT_CHANCE
    if rules.most_missed_attention_checks is not None and missed > rules.most_missed_attention_checks:
        yield f"missed {missed} of the attention checks"
    if language_exposure is not None and language_exposure < (rules.least_language_exposure or 0):
        yield f"hears the language {language_exposure}% of the time"
    for question, answer in answers_given(blocks).items():
        if answer in rules.answers.get(question, ()):
            yield f"answered '{answer}' to {question}"
