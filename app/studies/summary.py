"""What one run's rows come to: scores, quality flags, and the study's exclusion rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from pydantic import BaseModel

from ..exclusion_rules import AT_CHANCE, is_at_chance
from ..tasks.base import Plan, Score
from .study import Exclusions

# One block's rows, by table.
Rows = dict[str, Sequence[Any]]
FASTEST_CHOICE_MS = 400


class Summary(BaseModel):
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
    blocks: Sequence[tuple[Plan, Rows]], rules: Exclusions, language_exposure: int | None, flags: list[str]
) -> Summary:
    """`flags` are those that the rows cannot show. A flag asks for a look and excludes nobody."""
    tables: dict[str, list[Any]] = defaultdict(list)
    for _, rows in blocks:
        for name, each in rows.items():
            tables[name] += each
    responses, training = tables["responses"], tables["training"]
    scores = [score for plan, rows in blocks for score in plan.scores(rows)]
    missed = sum(row.check == "attention" and not row.passed for row in tables["checks"])
    rt_ms = round(median(row.rt_ms for row in responses), 1) if responses else None
    if rt_ms is not None and rt_ms < FASTEST_CHOICE_MS:
        flags = [*flags, "fast-choices"]
    reasons = list(_broken_rules(rules, tables, missed, language_exposure))
    if responses and not scores:
        reasons.append("every block is excluded")
    elif tables["bets"] and not scores:
        reasons.append("every bet is excluded")
    errors = [abs(row.observed_onset_ms - row.planned_onset_ms) for row in training if not row.interrupted]
    return Summary(
        tested=len(responses),
        correct=sum(row.correct for row in responses),
        median_rt_ms=rt_ms,
        interruptions=len(training) - len(errors),
        missed_attention_checks=missed,
        worst_onset_error_ms=round(max(errors), 1) if errors else None,
        scores=scores,
        flags=flags,
        exclusion="; ".join(reasons),
    )


def _broken_rules(
    rules: Exclusions, tables: dict[str, list[Any]], missed: int, language_exposure: int | None
) -> Iterator[str]:
    responses = ((row.block, row.correct, 1 / len(row.choices.split())) for row in tables["responses"])
    if rules.at_chance and is_at_chance(responses):
        yield AT_CHANCE
    if rules.most_missed_attention_checks is not None and missed > rules.most_missed_attention_checks:
        yield f"missed {missed} of the attention checks"
    if language_exposure is not None and language_exposure < (rules.least_language_exposure or 0):
        yield f"hears the language {language_exposure}% of the time"
    for row in tables["answers"]:
        if row.answer in rules.answers.get(row.question, ()):
            yield f"answered '{row.answer}' to {row.question}"
