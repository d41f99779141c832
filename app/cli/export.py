from pathlib import Path
from typing import Literal

import click


@click.command()
@click.argument("study")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The folder to write.")
@click.option(
    "--include",
    multiple=True,
    type=click.Choice(["test", "simulated"]),
    help="Add these runs to the live ones; repeat for both.",
)
@click.option("--identities", is_flag=True, help="Add identities.csv, with the recruiters' ids.")
def command(
    study: str, out: Path, include: tuple[Literal["test", "simulated"], ...], identities: bool
) -> None:
    """Write a study's data as tidy tables."""
    from ..export import export_study
    from ..store.database import open_database
    from ..studies import study_name
    from ..wording import count

    database = open_database(create=False)
    counts = export_study(database, study_name(study), out, ("live", *include), identities=identities)
    for table, rows in counts.items():
        click.echo(f"{out / table}.csv: {count(rows, 'row')}")
    if not counts["participants"] and not include:
        click.echo("There are no live runs. Add others with --include test or --include simulated.", err=True)
