"""`daxlab report`."""

import json
from pathlib import Path
from typing import Literal

import click

from ..errors import InputError
from ._options import data_argument, json_option, orders_option, seed_option
from ._progress import announce_compiling, progress_bar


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
    help="Where people have their own trial orders, quick fits the learners to a sample of them.",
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

    if out.suffix.lower() in (".csv", ".tsv", ".xlsx", ".zip", ".txt", ".toml"):
        raise InputError(
            f"The report is a web page, and would overwrite or pass for {out}. Name it FILE.html."
        )
    with announce_compiling(), progress_bar() as progress:
        report = build_report(load_data(data, orders, version, pool_designs), fits, seed, progress)
    report.save(out)
    written = f"Wrote {out}"
    if figures:
        report.save_figures(folder := out.with_name(f"{out.stem}-figures"))
        written += f", and its figures to {folder}" * bool(report.figures)
    for notice in report.notices:
        click.echo(notice, err=True)
    click.echo(f"{written}.", err=as_json)
    if as_json:
        click.echo(json.dumps(report.as_json(), indent=2))
