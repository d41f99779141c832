from datetime import UTC, datetime
from pathlib import Path

import click


@click.command()
@click.argument("out", metavar="FILE|DIR", type=click.Path())
def command(out: str) -> None:
    """Copy all studies, runs and accounts into one file.

    This is safe while serving. In a folder, the file is named by the time in UTC.
    """
    from ..store.backup import back_up
    from ..store.read_only import open_to_read
    from ..wording import count

    path = Path(out)
    if path.is_dir() or out.endswith(("/", "\\")):
        path /= f"daxlab-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite"
    with open_to_read() as database:
        contents = back_up(database, path)
    click.echo(f"Backed up {count(contents.runs, 'run')} to {contents.place}")
