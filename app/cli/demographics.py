from pathlib import Path

import click


@click.command()
@click.argument("study")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Also write the table to this CSV."
)
def command(study: str, file: Path, out: Path | None) -> None:
    """Join Prolific's demographic export to a study's participants.

    The table is kept under daxlab's pseudonyms, without Prolific's ids, for `export --demographics`.
    """
    from ..export import export_study
    from ..store.console.demographics import KEY, join_demographics
    from ..store.database import open_database
    from ..studies import study_name
    from ..tables import read_table
    from ..wording import count, some_of

    if out and out.suffix.lower() != ".csv":
        raise click.UsageError("Give --out a name that ends in .csv.")
    database, name = open_database(create=False), study_name(study)
    result = join_demographics(database, name, read_table(file, [KEY]))
    click.echo(f"Joined {count(result.joined, 'participant')}.")
    if result.revoked:
        click.echo(f"Nothing is kept of {result.revoked:,} who revoked their consent on Prolific.")
    if result.unmatched:
        rows = count(len(result.unmatched), "row")
        where = f"line{'s' if len(result.unmatched) > 1 else ''} {some_of(result.unmatched)}"
        click.echo(f"Left out {rows} whose person never consented, or withdrew: see {where} of the file.")
    if result.lacking:
        click.echo(f"Finishers whom the file lacks: {some_of(result.lacking)}.")
    if out:
        export_study(database, name, out, table="demographics", demographics=True)
        click.echo(f"Wrote {out}")
