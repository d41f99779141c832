"""The planned analysis, and whether it is still the one that was fixed."""

from collections.abc import Iterator
from functools import partial
from math import isnan

import polars as pl

from ....errors import InputError
from ....formula import parse_formula
from ....planned import PlannedAnalysis
from ....tasks import MEASURES
from ....wording import count, listed
from ...reading.selecting import matching
from ..parts import Notice, Part, Table, number, p_value
from ..report_data import ReportData
from ..scored_trials import as_number
from ..statistics.scores import Row, compare
from .own_formula import fitted_formula

_TESTS = {"paired": "paired", "welch": "Welch", "one-sample": "one-sample"}
_SIDES = {"two-sided": "two-sided", "greater": "one-sided (greater)", "less": "one-sided (less)"}


def planned_analysis(report: ReportData) -> Iterator[Part]:
    versions, history, study = report.record.versions, report.record.history, report.study
    if not study:
        return
    fixed = versions.get(history.opened_version or 0)
    if not fixed:
        if study.analysis:
            yield "The study has not opened to live participants, so its plan is not fixed yet."
        yield from _results(report, study.analysis, "not fixed")
        return
    day = f" on {history.opened_at:%Y-%m-%d at %H:%M} UTC" if history.opened_at else ""
    opening = (
        f"Version {history.opened_version} opened the study{day}, which fixed the plan and the exclusions."
    )
    # Live runs from before the opening were try-outs, and matter only if they are analysed.
    live = {n for n in _live_versions(report) if n >= (history.opened_version or 0) or n in report.versions}
    later = {
        n: versions[n] for n in sorted(versions) if n in {*live, *report.versions, history.current_version}
    }
    replanned = [n for n, version in later.items() if version.analysis != fixed.analysis]
    reruled = [n for n, version in later.items() if version.exclusion_rules != fixed.exclusion_rules]
    yield opening if replanned or reruled else f"{opening} Neither has changed since."
    if replanned:
        early = " No live participant took a version with the fixed plan." if live <= set(replanned) else ""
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
    yield from _results(report, fixed.analysis, "fixed")
    if replanned and (changed := later[replanned[-1]].analysis):
        yield f"Version {replanned[-1]} has this plan instead."
        yield from _results(report, changed, "changed")


def _live_versions(report: ReportData) -> set[int]:
    runs = report.data.participants
    if not runs or not runs.has("mode", "version"):
        return set()
    return set(runs.where(runs.texts("mode") == "live").integers("version"))


def _results(report: ReportData, plan: PlannedAnalysis | None, status: str) -> Iterator[Part]:
    if not plan:
        yield "The study file had no [analysis] table, so no test was planned."
        return
    yield from _contrast(report, plan, status)
    if plan.formula:
        yield from _model(report, plan, status)
    if plan.participants and (people := len(report.participant_ids)) not in (0, plan.participants):
        caution = (
            "Stopping on this result"
            if people < plan.participants
            else "If people were added because of a result, that"
        )
        yield Notice(
            f"{people:,} analysed, against {plan.participants:,} planned. {caution} would raise the "
            "chance of a false positive."
        )


def _slow_enough(trials: pl.DataFrame, plan: PlannedAnalysis) -> pl.DataFrame:
    if plan.least_rt_ms and "rt_ms" in trials.columns:
        return trials.filter(as_number(pl.col("rt_ms")) >= plan.least_rt_ms)
    return trials


def _model(report: ReportData, plan: PlannedAnalysis, status: str) -> Iterator[Part]:
    formula, measure = parse_formula(plan.formula or ""), plan.measure or "accuracy"
    where = plan.formula_where
    yield f"The plan has the mixed model {formula}{f', on “{where}”' if where else ''}."
    trials = report.responses if measure == "accuracy" else report.trials.get(measure)
    trials = report.with_other_tasks(measure, trials)
    if trials is not None:
        named = [*formula.variables, *(where.columns if where else ())]
        trials = report.offering(named, _slow_enough(trials, plan))
        if where and (trials := matching(trials, where)).is_empty():
            yield Notice(f"The planned model cannot be fitted. No response is in “{where}”.")
            return
        try:
            yield from fitted_formula(formula, trials, "planned_model", {"plan": status})
        except InputError as error:
            yield Notice(f"The planned model cannot be fitted. {error}")


def _contrast(report: ReportData, plan: PlannedAnalysis, status: str) -> Iterator[Part]:
    if not plan.measure or not plan.test or not plan.compare:
        return
    quick = f", leaving out responses quicker than {plan.least_rt_ms:g} ms" if plan.least_rt_ms else ""
    size = f", with {count(plan.participants, 'participant')}" if plan.participants else ""
    yield (
        f"The plan compares {MEASURES[plan.measure].meaning} in “{plan.compare}” with "
        f"{f'“{plan.against}”' if plan.against else 'chance'} by a {_SIDES[plan.alternative]} "
        f"{_TESTS[plan.test]} t-test on participants' means at the {plan.alpha:g} level{size}{quick}."
    )
    trials = report.selectable(plan.measure, with_low_scorers=not plan.against)
    trials = report.with_other_tasks(plan.measure, trials)
    if trials is None:
        return
    if report.low_scorers and plan.measure == "accuracy" and not plan.against:
        low_scorers = count(report.low_scorers, "participant")
        yield f"The test includes {low_scorers} whom other analyses leave out for low accuracy."
    named = [*plan.compare.columns, *(plan.against.columns if plan.against else ())]
    trials = report.offering(named, _slow_enough(trials, plan))
    against = matching(trials, plan.against) if plan.against else None
    run = partial(compare, matching(trials, plan.compare), against, plan.test, plan.alternative)
    result = run(over_items=False)
    if isnan(result["p"]):
        yield Notice(f"The test cannot be run on {count(result['n'], 'participant')}: too few, or all alike.")
    else:
        yield _verdict(result, plan.alpha)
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


def _verdict(result: Row, alpha: float) -> str:
    df, p = number(result["df"], 1).removesuffix(".0"), p_value(result["p"])
    return (
        f"The difference is {'' if result['p'] < alpha else 'not '}significant: "
        f"{number(result['mean'])} against {number(result['against_mean'])}, "
        f"t({df}) = {number(result['t'])}, p {p if '<' in p else f'= {p}'}."
    )
