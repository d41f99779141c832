"""What each tested pair's training was like. It applies where a word names the object of its own number."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate

import polars as pl

from ....episodes import Episode, Trial
from ....orders import Order, PairStatistics, order_statistics
from ...reading.questions import questions_of

STATISTICS = PairStatistics._fields
_SCHEMA = {
    name: pl.Int64 if kind is int else pl.Float64 for name, kind in PairStatistics.__annotations__.items()
}


def training_of(episode: Episode) -> Order:
    """Its training as a trial order: without questions, and whatever the places and the spoken order."""
    return tuple(
        _as_shown(trial.words, trial.objects) for trial in episode.trials if trial.phase == "training"
    )


@lru_cache(maxsize=100_000)
def _as_shown(words: tuple[int, ...], objects: tuple[int, ...]) -> Trial:
    return Trial(tuple(sorted(words)), tuple(sorted(objects)))


def training_before(episode: Episode) -> list[int]:
    """For each question, how many training trials had been seen. One in training has them all."""
    seen = list(accumulate(trial.phase == "training" for trial in episode.trials))
    return [
        count if trial.phase == "test" else seen[-1]
        for count, trial in zip(seen, episode.trials, strict=True)
        for _ in trial.questions
    ]


def _tests_pairs(episode: Episode) -> bool:
    questions = (question for _, question in episode.questions())
    return all(each.over == "objects" and episode.target(each) == (each.cue,) for each in questions)


def with_pair_statistics(rows: pl.DataFrame, episodes: Sequence[Episode]) -> pl.DataFrame:
    """They are null in a condition that is not a test of trained pairs.

    It also adds `order`, a number that is the same for those who were to see the same objects in turn.
    """
    used = rows["episode"].unique().sort().to_list()
    trainings = {position: training_of(episodes[position]) for position in used}
    planned: dict[tuple[tuple[int, ...], ...], int] = {}
    # Replayed and cut-off trials make no other order.
    orders = [
        planned.setdefault(
            tuple(dict.fromkeys(trial.objects for trial in each if trial.objects)), len(planned)
        )
        for each in trainings.values()
    ]
    rows = rows.with_columns(order=pl.col("episode").replace_strict(used, orders, return_dtype=pl.Int64))
    if set(STATISTICS) <= set(rows.columns):  # An export has them for the order as planned.
        given = rows.with_columns(pl.col(STATISTICS).cast(pl.Float64, strict=False))
        if not any(given[name].has_nulls() for name in STATISTICS):
            return given.with_columns(pl.col("frequency", "group_size").cast(pl.Int64))
    statistics = pl.DataFrame(_statistics(rows, episodes, trainings), _SCHEMA, orient="row")
    is_complete = pl.col("frequency").is_not_null().all().over(rows["condition"])
    statistics = statistics.select(pl.when(is_complete).then(pl.all()))
    if "frequency" in rows.columns:  # A table's own column of this name stays, as a factor.
        rows = rows.with_columns(factor_frequency="frequency")
    return rows.with_columns(statistics)


def _statistics(
    rows: pl.DataFrame, episodes: Sequence[Episode], trainings: dict[int, Order]
) -> list[tuple[float | None, ...]]:
    statistics_of = cache(order_statistics)

    @cache
    def of_one_round(position: int, seen: int, rounds: int) -> dict[int, PairStatistics]:
        trials = trainings[position]
        # The word may be missing from the last round alone, or not yet heard at all.
        return statistics_of(trials) | statistics_of(trials[seen - seen // rounds : seen])

    before = {at: training_before(episodes[at]) for at in trainings if _tests_pairs(episodes[at])}
    rounds = pl.when(pl.col("phase") == "test").then("round").otherwise(pl.col("round").max().over("episode"))
    unknown = (None,) * len(STATISTICS)
    asked = zip(
        rows.select("episode", "question", rounds).iter_rows(), questions_of(rows, episodes), strict=True
    )
    return [
        of_one_round(at, before[at][number], rounds).get(question.cue, unknown) if at in before else unknown
        for (at, number, rounds), (_, _, question) in asked
    ]


def with_word_frequencies(rows: pl.DataFrame, episodes: Sequence[Episode]) -> pl.DataFrame:
    """Where `frequency` is null, it becomes the training trials of a round that have the word."""
    heard = cache(
        lambda at: Counter(word for trial in training_of(episodes[at]) for word in set(trial.words))
    )
    asked = zip(rows["episode"], questions_of(rows, episodes), strict=True)
    in_all = pl.Series(
        [heard(position)[question.cue] for position, (_, _, question) in asked], dtype=pl.Int64
    )
    return rows.with_columns(pl.col("frequency").fill_null(in_all // pl.col("round").max().over("episode")))


def _groups(order: Order) -> dict[int, frozenset[int]]:
    groups: dict[int, frozenset[int]] = {}
    for trial in order:
        present = frozenset(trial.words + trial.objects)
        if present and not present <= groups.get(min(present), frozenset()):
            linked = present.union(*(groups.get(pair, ()) for pair in present))
            groups.update(dict.fromkeys(linked, linked))
    return groups


def errors_within_groups(responses: pl.DataFrame, episodes: Sequence[Episode]) -> pl.DataFrame:
    """The errors that could have fallen inside or outside the word's group: `score` is 1 if inside."""
    groups_of_order = cache(_groups)
    groups = cache(lambda position: groups_of_order(training_of(episodes[position])))
    errors = responses.filter(pl.col("correct") == 0).drop_nulls("group_size")
    inside, chance = [], []
    for position, (_, trial, question) in zip(errors["episode"], questions_of(errors, episodes), strict=True):
        foils = set(trial.objects) - {question.cue}
        in_group = foils & groups(position)[question.cue]
        chosen = question.format.chosen(question.response, trial.objects)
        inside.append(not in_group.isdisjoint(chosen))
        chance.append(len(in_group) / len(foils) if len(chosen) == 1 and foils.issuperset(chosen) else None)
    scored = errors.with_columns(
        score=pl.Series(inside, dtype=pl.Float64), chance=pl.Series(chance, dtype=pl.Float64)
    )
    return scored.filter(pl.col("chance").is_between(0, 1, closed="none"))
