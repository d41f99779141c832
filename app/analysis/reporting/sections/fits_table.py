"""A table of ranked fits, for learners and for the informative speaker alike."""

from collections.abc import Iterator, Mapping

from ...fitting import Comparison, Fit
from ..parts import Notice, Part, Table
from ..statistics.scores import Row


def fits_table(
    caption: str, comparison: Comparison, extra: Mapping[str, Row] | None = None
) -> Iterator[Part]:
    """The ranked models and the verdict. `extra` has further columns for each model."""
    rows = [_row(comparison, fit) | (extra or {}).get(fit.model, {}) for fit in comparison.fits]
    if any(fit.standard_errors for fit in comparison.fits):
        caption += " Standard errors are in brackets."
    if comparison.hierarchical:
        caption += " People may differ, by the standard deviations among the parameters."
    headings = {"held_out_ln_l": "Held-out ln L", "sse": "Squared error", "behind_se": "SE"}
    hidden = ["table", "params", "standard_errors", "too_close"]
    yield Table("fits", caption, rows, headings=headings, hidden=hidden)
    is_close = any(each.too_close for each in comparison.behind_the_best.values())
    yield Notice(comparison.verdict) if is_close else comparison.verdict
    if warnings := [warning for fit in comparison.fits for warning in fit.warnings]:
        yield " ".join(warnings)


def _row(comparison: Comparison, fit: Fit) -> Row:
    behind = comparison.behind_the_best.get(fit.model)
    return {
        "table": comparison.table,
        "model": fit.model,
        "parameters": ", ".join(_parameter(fit, name) for name in fit.params) or "none",
        "params": fit.params,
        "standard_errors": fit.standard_errors,
        "n": fit.n,
        "log_likelihood": fit.log_likelihood,
        "bic": fit.bic,
        "sse": fit.sse,
        "held_out_ln_l": fit.cv_log_likelihood,
        "behind": behind and behind.difference,
        "behind_se": behind and behind.se,
        "too_close": behind and behind.too_close,
    }


def _parameter(fit: Fit, name: str) -> str:
    error = f" ({fit.standard_errors[name]:.2g})" if name in fit.standard_errors else ""
    return f"{name} {fit.params[name]:.3g}{error}"
