import sys
from pathlib import Path
from typing import Literal

import click


@click.command()
@click.argument("study")
@click.option(
    "--out",
    required=True,
    metavar="DIR|FILE|-",
    help="A folder, FILE.zip, FILE.xlsx or, with --table, FILE.csv. With -, standard output gets a zip, "
    "the workbook or the one table.",
)
@click.option(
    "--format",
    "layout",
    type=click.Choice(["csv", "psych-ds", "xlsx"], case_sensitive=False),
    help="psych-ds is for sharing.  [default: csv, or xlsx for FILE.xlsx]",
)
@click.option("--table", metavar="NAME", help="Only this table, such as trials.")
@click.option(
    "--include",
    multiple=True,
    type=click.Choice(["test", "simulated"]),
    help="Add these runs to the live ones; repeat for both.",
)
@click.option("--identities", is_flag=True, help="Add identities.csv, with the recruiters' ids.")
@click.option("--demographics", is_flag=True, help="Add demographics.csv, once Prolific's have been joined.")
def command(
    study: str,
    out: str,
    layout: Literal["csv", "psych-ds", "xlsx"] | None,
    table: str | None,
    include: tuple[Literal["test", "simulated"], ...],
    identities: bool,
    demographics: bool,
) -> None:
    """Write a study's data as tidy tables."""
    from ..api.exporting import export_study
    from ..wording import count

    streaming = out == "-"
    if streaming and sys.stdout.isatty() and (not table or layout not in (None, "csv")):
        raise click.UsageError("A terminal cannot show a zip or a workbook. Redirect it, or name a file.")
    earlier = sorted(Path(out).glob("*.csv")) if Path(out).is_dir() else []
    counts = export_study(
        study,
        sys.stdout.buffer if streaming else out,
        include=include,
        layout=layout,
        table=table,
        identities=identities,
        demographics=demographics,
    )
    if not streaming:
        click.echo(f"Wrote {out}")
        for name, rows in counts.items():
            click.echo(f"  {name}: {count(rows, 'row')}")
        if counts.get("trials") and counts.get("responses") == 0:
            click.echo("Use the table of trials. That of responses is only for watching, then a plain test.")
    for path in earlier:
        if not path.exists():
            click.echo(f"Removed the earlier {path.name}, which this export did not ask for.", err=True)
    if not any(counts.values()) and not include:
        click.echo("There are no live rows. Add others with --include test or --include simulated.", err=True)
