"""Every analysis of a data set."""

from collections.abc import Iterable

from ..analysis.reading.data import Data
from ..analysis.reporting.building import build_report
from ..analysis.reporting.evidence import Fits
from ..analysis.reporting.page import Report, page_path
from ..progress import Progress, quietly
from ..published import Replicated
from . import Place, each_of
from .loading import as_data


def report(
    data: Data | Place,
    out: Place | None = None,
    *,
    fits: Fits = "quick",
    as_published: Replicated | Iterable[Replicated] = (),
    seed: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Every analysis of the data, which a notebook displays. `out` gets the HTML page.

    `as_published` names the published experiments that a lone table replicates, such as "kachergis2017-exp3".
    """
    path = None if out is None else page_path(out)
    built = build_report(as_data(data), fits, seed, progress or quietly, each_of(as_published))
    if path:
        built.save(path)
    return built
