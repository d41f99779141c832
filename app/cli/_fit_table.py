"""Fits as tables on the terminal."""

from collections.abc import Iterable, Mapping, Sequence

import click

from ..analysis.fitting import Comparison, Fit, Score
from ._columns import print_columns

_TITLES = {"responses": "Responses", "items": "Item means", "bets": "Bets", "choices": "Children's choices"}
_COLUMNS = {
    "log_likelihood": ("ln L", ".1f"),
    "aic": ("AIC", ".1f"),
    "bic": ("BIC", ".1f"),
    "sse": ("SSE", ".2f"),
    "cv_log_likelihood": ("CV ln L", ".1f"),
    "cv_sse": ("CV SSE", ".2f"),
    "wins": ("wins", ".0%"),
}
# A longer row would wrap over several lines of a terminal, and break up the ranking.
_MOST_PARAMETERS_IN_A_ROW = 8


def print_comparisons(comparisons: Sequence[Comparison]) -> None:
    for number, comparison in enumerate(comparisons):
        fits = comparison.fits
        group = f" of {comparison.group}" if comparison.group else ""
        if number:
            click.echo()
        click.echo(f"{_TITLES[comparison.table]}{group} (n = {fits[0].n:,})")
        if comparison.likelihood:
            click.echo(_how_scored(comparison.likelihood, comparison.hierarchical))
        shown = {key: column for key, column in _COLUMNS.items() if getattr(fits[0], key) is not None}
        behind = {
            name: f"{each.difference:.1f} ± {each.se:.1f}"
            for name, each in comparison.behind_the_best.items()
        }
        titles = [title for title, _ in shown.values()]
        if behind:
            titles.append("behind ± SE")
        rows = [
            [
                fit.model,
                *(format(getattr(fit, key), style) for key, (_, style) in shown.items()),
                *([behind.get(fit.model, "")] if behind else []),
                _parameters(fit) if len(fit.params) <= _MOST_PARAMETERS_IN_A_ROW else "(below)",
            ]
            for fit in fits
        ]
        print_columns(["model", *titles, "parameters"], rows, numeric=range(1, 1 + len(titles)))
        if comparison.verdict:
            click.echo(comparison.verdict)
        for fit in fits:
            if len(fit.params) > _MOST_PARAMETERS_IN_A_ROW:
                click.echo(f"{fit.model}: {_parameters(fit)}")
            for note in [*_intervals(fit), *fit.warnings]:
                click.echo(note)


def print_score(score: Score) -> None:
    error = f" ± {score.simulation_error:.1f} from simulation" if score.simulation_error else ""
    click.echo(f"{score.model}: ln L {score.log_likelihood:.1f}{error} (n = {score.n:,})")
    click.echo(_how_scored(score.likelihood, score.hierarchical))
    click.echo(" ".join(f"{name}={value:.4g}" for name, value in score.params.items()))


def _how_scored(likelihood: str, hierarchical: bool) -> str:
    what = "as right or wrong" if likelihood == "accuracy" else "by what was chosen"
    return f"Scored {what}, {'with people who differ' if hierarchical else 'with everyone alike'}."


def _parameters(fit: Fit) -> str:
    return " ".join(_parameter(fit, name) for name in fit.params)


def _parameter(fit: Fit, name: str) -> str:
    text = f"{name}={fit.params[name]:.4g}"
    if name in fit.fixed:
        return f"{text}(fixed)"
    return f"{text}±{fit.standard_errors[name]:.2g}" if name in fit.standard_errors else text


def _intervals(fit: Fit) -> Iterable[str]:
    profiled = {name: profile.interval for name, profile in (fit.profiles or {}).items() if profile.interval}
    methods: dict[str, Mapping[str, tuple[float, float]] | None] = {
        "bootstrap": fit.intervals,
        "profile": profiled,
    }
    for method, intervals in methods.items():
        if intervals:
            ends = ", ".join(f"{name} {low:.4g} to {high:.4g}" for name, (low, high) in intervals.items())
            yield f"{fit.model}: 95% {method} intervals: {ends}"
