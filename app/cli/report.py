"""`daxlab report`."""

import json
from pathlib import Path
from typing import Literal

import click

from ._options import data_argument, json_option, orders_option, seed_option
from ._progress import stages


@click.command()
@data_argument
@orders_option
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
    help="Where many people have their own trial orders, quick fits the learners to a sample of them.",
)
@click.option("--version", metavar="N", help="Report on the design of this version. [default: the newest]")
@click.option(
    "--pool-designs", is_flag=True, help="Analyse all versions together, even if their designs differ."
)
@seed_option
@json_option
def command(
    data: Path,
    orders: Path | None,
    out: Path,
    figures: bool,
    fits: Literal["quick", "full", "none"],
    version: str | None,
    pool_designs: bool,
    seed: int,
    as_json: bool,
) -> None:
    """Analyse DATA as the papers do, and write one self-contained HTML page.

    DATA is an export (a folder or zip), or one table of responses, item means, bets or children's choices.
    """
    from ..analysis.data import load_data
    from ..analysis.report import build_report
    from ..analysis.report.page import page_path

    page, folder = page_path(out), out.with_name(f"{out.stem}-figures")
    with stages() as progress:
        progress("Reading the data", 0, 1)
        report = build_report(load_data(data, orders, version, pool_designs), fits, seed, progress)
        progress("Drawing the figures", 0, 1 + figures)
        report.save(page)
        if figures:
            progress("Drawing the figures", 1, 2)
            report.save_figures(folder)
    for notice in report.notices:
        click.echo(notice, err=True)
    beside = f", and its figures to {folder}" if figures and report.figures else ""
    click.echo(f"Wrote {page}{beside}.", err=as_json)
    if as_json:
        click.echo(json.dumps(report.as_json(), indent=2))
