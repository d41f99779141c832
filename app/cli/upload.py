from pathlib import Path

import click

from ._consent import print_consent_notes


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--account", required=True, metavar="NAME", help="The console account that owns the study.")
@click.option("--version-of", metavar="STUDY", help="Add a version to this study, instead of a new study.")
def command(file: Path, account: str, version_of: str | None) -> None:
    """Add a zipped study folder as the console's upload does.

    A new study starts as a draft. It can name only its own files and the bundled stimuli.
    """
    from ..store.console.uploads import add_upload, load_upload
    from ..store.database import open_database

    database = open_database(create=False)
    loaded = load_upload(file, version_of)
    version = add_upload(database, loaded, account, version_of)
    if version_of:
        click.echo(f"New participants of {version_of} get version {version.number}.")
    else:
        click.echo(f"Added {loaded.study.name} as a draft. It takes about {loaded.study.minutes:g} minutes.")
    print_consent_notes(database, loaded.study)
    for note in loaded.notes():
        click.echo(note)
