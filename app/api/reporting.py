"""Every analysis of a data set."""

from collections.abc import Callable
from pathlib import Path

from ..analysis.data import Data
from ..analysis.report import Report, build_report
from ..analysis.report.evidence import Fits
from . import Place
from .loading import as_data


def report(
    data: Data | Place,
    out: Place | None = None,
    *,
    fits: Fits = "quick",
    seed: int = 0,
    progress: Callable[[str, float, float], None] | None = None,
) -> Report:
    """Every analysis of the data, which a notebook displays. `out` gets the HTML page."""
    built = build_report(as_data(data), fits, seed, progress)
    if out is not None:
        built.save(Path(out))
    return built
