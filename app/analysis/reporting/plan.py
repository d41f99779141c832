"""The planned analysis, and whether it is still the one that was fixed."""

from collections.abc import Iterator
from functools import partial
from math import isnan

import polars as pl

from ...planned import PlannedAnalysis, Selection
from ...tables import column_name
from ...wording import count
from .evidence import Evidence, as_number
from .parts import Notice, Part, Table, listed, number, p_value
from .statistics.scores import Row, compare

_MEASURES = {
    "accuracy": "accuracy",
    "bet": "bets on the scored feature",
    "choice": "choices of the unique feature",
}
_TESTS = {"paired": "paired", "welch": "Welch", "one-sample": "one-sample"}
_SIDES = {"two-sided": "two-sided", "greater": "one-sided (greater)", "less": "one-sided (less)"}


def planned_analysis(evidence: Evidence) -> Iterator[Part]:
    versions, history, study = evidence.record.versions, evidence.record.history, evidence.study
    if not study:
        return
    fixed = versions.get(history.opened_version or 0)
    if not fixed:
        if study.analysis:
            yield "The study has not opened to live participants, so its plan is not fixed yet."
        yield from _results(evidence, study.analysis, "not fixed")
        return
    day = f" on {history.opened_at:%Y-%m-%d at %H:%M} UTC" if history.opened_at else ""
    opening = (
        f"Version {history.opened_version} opened the study{day}, which fixed the plan and the exclusions."
    )
    # Live runs from before the opening were try-outs, and matter only if they are analysed.
    live = {
        n for n in _live_versions(evidence) if n >= (history.opened_version or 0) or n in evidence.versions
    }
    later = {
        n: versions[n] for n in sorted(versions) if n in {*live, *evidence.versions, history.current_version}
    }
    replanned = [n for n, version in later.items() if version.analysis != fixed.analysis]
    reruled = [n for n, version in later.items() if version.exclusion_rules != fixed.exclusion_rules]
    yield opening + " Neither has changed since." * (not replanned and not reruled)
    if replanned:
        early = " No live participant took a version with the fixed plan." * (live <= set(replanned))
        yield Notice(
            f"The planned analysis changed after the study opened, in version {listed(replanned)}.{early}"
        )
    if reruled:
        was, now = ("; ".join(each.exclusion_rules) or "nothing" for each in (fixed, later[reruled[-1]]))
        yield Notice(
            f"The exclusion rules changed after the study opened, in version {listed(reruled)}. "
            f"They left out {was}. Version {reruled[-1]} leaves out {now}. "
            "Each run is marked by the rules of its own version."
        )
    yield from _results(evidence, fixed.analysis, "fixed")
    if replanned and (changed := later[replanned[-1]].analysis):
        yield f"Version {replanned[-1]} has this plan instead."
        yield from _results(evidence, changed, "changed")


def _live_versions(evidence: Evidence) -> set[int]:
    runs = evidence.data.participants
    if not runs or not runs.has("mode", "version"):
        return set()
    return set(runs.where(runs.texts("mode") == "live").integers("version"))


def _results(evidence: Evidence, plan: PlannedAnalysis | None, status: str) -> Iterator[Part]:
    if not plan or not plan.measure or not plan.test:
        yield "The study file had no [analysis] table, so no test was planned."
        return
    quick = f", leaving out responses quicker than {plan.least_rt_ms:g} ms" * bool(plan.least_rt_ms)
    size = f", with {count(plan.participants, 'participant')}" if plan.participants else ""
    yield (
        f"The plan compares {_MEASURES[plan.measure]} in “{plan.compare}” with "
        f"{f'“{plan.against}”' if plan.against else 'chance'} by a {_SIDES[plan.alternative]} "
        f"{_TESTS[plan.test]} t-test on participants' means at the {plan.alpha:g} level{size}{quick}."
    )
    trials = evidence.trials.get(plan.measure) if plan.against else evidence.against_chance(plan.measure)
    if trials is None:
        return
    if evidence.low_scorers and plan.measure == "accuracy" and not plan.against:
        low_scorers = count(evidence.low_scorers, "participant")
        yield f"The test includes {low_scorers} whom other analyses leave out for low accuracy."
    if plan.least_rt_ms and "rt_ms" in trials.columns:
        trials = trials.filter(as_number(pl.col("rt_ms")) >= plan.least_rt_ms)
    against = _selected(trials, plan.against) if plan.against else None
    run = partial(compare, _selected(trials, plan.compare), against, plan.test, plan.alternative)
    result = run(over_items=False)
    if isnan(result["p"]):
        yield Notice(f"The test cannot be run on {count(result['n'], 'participant')}: too few, or all alike.")
    else:
        yield _verdict(result, plan.alpha)
    if plan.participants and (people := len(evidence.people)) != plan.participants:
        caution = (
            "Stopping on this result"
            if people < plan.participants
            else "If people were added because of a result, that"
        )
        yield Notice(
            f"{people:,} analysed, against {plan.participants:,} planned. {caution} would raise the "
            "chance of a false positive."
        )
    row = {"plan": status, "compare": str(plan.compare), "against": str(plan.against or "chance"), **result}
    row["significant"] = None if isnan(result["p"]) else result["p"] < plan.alpha
    hidden = ["plan", "compare", "against", "significant", "t_over_participants"]
    yield Table(
        "planned", "The planned test, with the difference's two-sided interval.", [row], 3, hidden=hidden
    )
    if (general := run())["t"] != result["t"] and not isnan(result["p"]):
        yield from _over_items(row | general, plan.alpha, hidden)


def _over_items(row: Row, alpha: float, hidden: list[str]) -> Iterator[Part]:
    if row["significant"] and row["p"] >= alpha:
        yield Notice(
            "The planned difference holds for the items that everyone shared. They differ too much among "
            "themselves to show that it would hold for other items."
        )
    row |= {"significant": row["p"] < alpha}
    yield Table(
        "planned_over_items", "The same contrast, over participants and items.", [row], 3, hidden=hidden
    )


def _selected(trials: pl.DataFrame, selection: Selection) -> pl.DataFrame:
    for name, values in selection.columns.items():
        if (column := column_name(name)) not in trials.columns:
            return trials.clear()
        cells = pl.col(column).cast(pl.String).str.to_lowercase()
        trials = trials.filter(cells.is_in([str(value).lower() for value in values]))
    return trials


def _verdict(result: Row, alpha: float) -> str:
    df, p = number(result["df"], 1).removesuffix(".0"), p_value(result["p"])
    return (
        f"The difference is {'' if result['p'] < alpha else 'not '}significant: "
        f"{number(result['mean'])} against {number(result['against_mean'])}, "
        f"t({df}) = {number(result['t'])}, p {p if '<' in p else f'= {p}'}."
    )
