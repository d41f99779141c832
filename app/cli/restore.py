from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
def command(file: Path) -> None:
    """Fill an empty database from a backup.

    A backup of SQLite or of PostgreSQL restores into either. A database that holds data is never changed:
    name a new one with DAXLAB_HOME or DATABASE_URL.
    """
    from ..store.backup import restore
    from ..wording import count

    if file.is_dir():
        found = sorted(file.glob("daxlab-*.sqlite"))
        hint = f"Its newest backup is {found[-1]}." if found else "Name a backup's file."
        raise click.ClickException(f"{file} is a folder. {hint}")
    contents = restore(file)
    click.echo(f"Restored {count(contents.runs, 'run')} to {contents.place}")
