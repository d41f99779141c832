"""`daxlab draft`: the steps of the console's editor that load a study."""

from pathlib import Path

import click

account_option = click.option("--account", required=True, metavar="NAME", help="An owner's console account.")


@click.group()
def command() -> None:
    """Work on the draft that a study has in the console's editor."""


@command.command()
@click.argument("study")
@click.option("--like", required=True, metavar="NAME", help="The study of the gallery to start from.")
@account_option
def new(study: str, like: str, account: str) -> None:
    """Add a study and its draft, as New study does."""
    from ..editing.gallery import gallery
    from ..errors import InputError
    from ..store.console.draft_checks import create_study
    from ..store.database import open_database
    from ..wording import suggestion

    if like not in gallery():
        raise InputError(f"The gallery has no '{like}'. {suggestion(like, gallery())}")
    create_study(open_database(create=False), study, gallery()[like], account)


@command.command()
@click.argument("study")
def check(study: str) -> None:
    """Print a draft's mistakes as JSON or, if it has none, what publishing it would change."""
    import json

    from ..store.console.draft_checks import check_draft
    from ..store.database import open_database

    click.echo(json.dumps(check_draft(open_database(create=False), study)))


@command.command()
@click.argument("study")
def store(study: str) -> None:
    """Store a draft as a version for test runs alone, and print its number."""
    from ..store.console.draft_checks import load_draft, unpacked_draft
    from ..store.database import open_database
    from ..store.studies import add_version_to_simulate

    database = open_database(create=False)
    with unpacked_draft(database, study) as (folder, _):
        click.echo(add_version_to_simulate(database, load_draft(folder)).number)


@command.command()
@click.argument("study")
@click.argument("folder", type=click.Path(path_type=Path))
def copy(study: str, folder: Path) -> None:
    """Check a draft, and write its files to a new FOLDER, which any other command takes as a STUDY."""
    import shutil

    from ..store.console.draft_checks import load_draft, unpacked_draft
    from ..store.database import open_database

    with unpacked_draft(open_database(create=False), study) as (unpacked, _):
        load_draft(unpacked)
        shutil.copytree(unpacked, folder)


@command.command()
@click.argument("study")
@click.option("--revision", type=int, required=True, help="The revision that `draft check` printed.")
@account_option
def publish(study: str, revision: int, account: str) -> None:
    """Make a draft the version that new participants get."""
    from ..store.console.draft_checks import publish_draft
    from ..store.database import open_database

    version = publish_draft(open_database(create=False), study, revision, account)
    click.echo(f"New participants get version {version.number}.")
