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

    The table is kept under daxlab's pseudonyms, without Prolific's ids, and the console offers it.
    """
    from ..store.console.demographics import KEY, demographic_lines, join_demographics
    from ..store.database import open_database
    from ..store.studies import find_study
    from ..studies import study_name
    from ..tables import read_table
    from ..wording import count

    if out and out.exists() and out.samefile(file):
        raise click.UsageError("--out would overwrite Prolific's file. Choose another name.")
    database, name = open_database(create=False), study_name(study)
    result = join_demographics(database, name, read_table(file, [KEY]))
    click.echo(f"Joined {count(result.joined, 'participant')} from {count(result.rows, 'submission')}.")
    if result.revoked:
        click.echo(f"Nothing is kept of {result.revoked:,} who revoked their consent on Prolific.")
    if out:
        with database.reading() as session, out.open("w", encoding="utf-8", newline="") as stream:
            stream.writelines(demographic_lines(session, find_study(session, name).id))
        click.echo(f"Wrote {out}")
