"""Every analysis of a data set."""

from ..analysis.data import Data
from ..analysis.report import Report, build_report
from ..analysis.report.evidence import Fits
from ..analysis.report.page import page_path
from ..progress import Progress, quietly
from . import Place
from .loading import as_data


def report(
    data: Data | Place,
    out: Place | None = None,
    *,
    fits: Fits = "quick",
    seed: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Every analysis of the data, which a notebook displays. `out` gets the HTML page."""
    path = None if out is None else page_path(out)
    built = build_report(as_data(data), fits, seed, progress or quietly)
    if path:
        built.save(path)
    return built
