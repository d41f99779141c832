"""Every analysis of a data set."""

from collections.abc import Iterable, Sequence

from ..analysis.reading.data import Data
from ..analysis.reporting.building import build_report
from ..analysis.reporting.page import Report, page_path
from ..analysis.reporting.report_data import Fits, ReportOptions
from ..formula import parse_formula
from ..progress import Progress, quietly
from ..published import Replicated
from . import Place, each_of
from .loading import as_data


def report(
    data: Data | Place | Sequence[Place],
    out: Place | None = None,
    *,
    fits: Fits = "quick",
    as_published: Replicated | Iterable[Replicated] = (),
    formula: str | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Every analysis of the data, which a notebook displays.

    Args:
        data: a path, several that are taken as one, or what `load_data` returned.
        out: where to write the HTML page.
        fits: whether the learners are fitted to a sample of many participants, to all, or to none.
        as_published: the published experiments that a lone table replicates, such as "kachergis2017-exp3".
        formula: a mixed model of your own, in lme4's notation.
        seed: the same one gives the same result.
        progress: is told a label, the work done and the total.

    >>> formula = "correct ~ log2(lag) + (log2(lag) | participant)"
    >>> daxlab.report("trials.csv", "report.html", formula=formula).tables["formula"]  # doctest: +SKIP
    """
    path = None if out is None else page_path(out)
    model = None if formula is None else parse_formula(formula)
    options = ReportOptions(
        fits=fits, seed=seed, papers=each_of(as_published), formula=model, progress=progress or quietly
    )
    built = build_report(as_data(data), options)
    if path:
        built.save(path)
    return built
