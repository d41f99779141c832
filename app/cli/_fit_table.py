"""Fits as tables on the terminal."""

from collections.abc import Iterable, Mapping, Sequence

import click

from ..analysis.fitting.fit_result import Comparison, Fit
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


def print_comparisons(comparisons: Sequence[Comparison]) -> None:
    for number, comparison in enumerate(comparisons):
        fits = comparison.fits
        group = f" of {comparison.group}" if comparison.group else ""
        click.echo(f"{chr(10) if number else ''}{_TITLES[comparison.table]}{group} (n = {fits[0].n:,})")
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
                " ".join(f"{name}={value:.4g}" for name, value in fit.params.items()),
            ]
            for fit in fits
        ]
        print_columns(["model", *titles, "parameters"], rows, numeric=range(1, 1 + len(titles)))
        if comparison.verdict:
            click.echo(comparison.verdict)
        for fit in fits:
            for note in [*_intervals(fit), *fit.warnings]:
                click.echo(note)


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
