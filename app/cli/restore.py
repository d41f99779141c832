from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Fill an empty database from a backup.

    A backup of SQLite or of PostgreSQL restores into either. A database that holds data is never changed:
    name a new one with DAXLAB_HOME or DATABASE_URL.
    """
    from ..store.backup import restore
    from ..wording import count

    contents = restore(file)
    click.echo(f"Restored {count(contents.runs, 'run')} to {contents.place}")
