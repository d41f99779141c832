"""`daxlab report`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from ._data import takes_data
from ._options import json_option, seed_option
from ._progress import stages

if TYPE_CHECKING:
    from ..analysis.reading.data import Data
    from ..published import Replicated


@click.command()
@takes_data
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The HTML page to write."
)
@click.option(
    "--figures/--no-figures",
    default=True,
    show_default=True,
    help="Also write each figure as SVG and PDF: for report.html, into report-figures/.",
)
@click.option(
    "--fits",
    type=click.Choice(["quick", "full", "none"], case_sensitive=False),
    default="quick",
    show_default=True,
    help="With many participants, quick fits the learners to a sample of them.",
)
@click.option(
    "--as-published",
    "papers",
    multiple=True,
    metavar="EXPERIMENT",
    help="Add the means, model and exclusion rule of a paper's experiment, such as kachergis2017-exp3. "
    "An export whose study has `replicates` gets them anyway.",
)
@click.option(
    "--formula",
    metavar="F",
    help="Add your own mixed model, in lme4's notation: 'correct ~ condition + (1 | participant)'.",
)
@seed_option
@json_option
def command(
    data: "Data",
    out: Path,
    figures: bool,
    fits: Literal["quick", "full", "none"],
    papers: tuple["Replicated", ...],
    formula: str | None,
    seed: int,
    as_json: bool,
) -> None:
    """Analyse DATA, and write one self-contained HTML page.

    DATA is an export in any format, or a table of trials, responses, item means, bets or children's choices.
    Several are taken as one.
    """
    from ..analysis.reporting.building import build_report
    from ..analysis.reporting.page import page_path
    from ..analysis.reporting.report_data import ReportOptions
    from ..formula import parse_formula

    page, folder = page_path(out), out.with_name(f"{out.stem}-figures")
    model = None if formula is None else parse_formula(formula)
    with stages() as progress:
        options = ReportOptions(fits=fits, seed=seed, papers=papers, formula=model, progress=progress)
        report = build_report(data, options)
        progress("Drawing the figures", 0, 1 + figures)
        report.save(page)
        if figures:
            progress("Drawing the figures", 1, 2)
            report.save_figures(folder)
    for notice in [*data.left_out, *report.notices]:
        click.echo(notice, err=True)
    beside = f", and its figures to {folder}" if figures and report.figures else ""
    click.echo(f"Wrote {page}{beside}.", err=as_json)
    if as_json:
        click.echo(json.dumps(report.as_json(), indent=2))
