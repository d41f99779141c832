from typing import Literal

import click

from ._address import public_address, url_option


@click.group()
def command() -> None:
    """Manage who can sign in to the console, and which studies each sees."""


@command.command()
@click.argument("name")
@url_option
def add(name: str, url: str | None) -> None:
    """Make an account, and print the one-time link at which its password is chosen."""
    from ..store.console.accounts import add_account
    from ..store.database import open_database

    database = open_database()
    _print_link(name, public_address(database, url), add_account(database, name))


@command.command()
@click.argument("name")
@url_option
def reset(name: str, url: str | None) -> None:
    """End an account's password, sign-ins and download tokens, and print a new one-time link."""
    from ..store.console.accounts import reset_account
    from ..store.database import open_database

    database = open_database(create=False)
    _print_link(name, public_address(database, url), reset_account(database, name))


def _print_link(name: str, address: str, secret: str) -> None:
    from ..store.console.passes import DAYS_VALID

    click.echo(
        f"{name} chooses a password at this link. It works once, within {DAYS_VALID['invitation']} days:"
    )
    click.echo(f"{address}/console/welcome?token={secret}")


@command.command("list")
def list_all() -> None:
    """Show each account with its studies."""
    from ..store.console.members import list_accounts
    from ..store.database import open_database
    from ._columns import print_columns

    rows = [
        (
            account.name,
            "set" if account.password_hash else "not set",
            ", ".join(f"{study} ({role})" for study, role in roles.items()),
        )
        for account, roles in list_accounts(open_database(create=False))
    ]
    if rows:
        print_columns(("account", "password", "studies"), rows)
    else:
        click.echo("There are no accounts. Make one with: daxlab accounts add NAME")


@command.command()
@click.argument("name")
@click.argument("study")
@click.option(
    "--role",
    type=click.Choice(["owner", "read-only", "none"], case_sensitive=False),
    default="read-only",
    show_default=True,
    help="Only owners change anything or see recruiters' ids. none takes the study away.",
)
def grant(name: str, study: str, role: Literal["owner", "read-only", "none"]) -> None:
    """Let an account see a study."""
    from ..store.console import members
    from ..store.database import open_database
    from ..studies import study_name

    study = study_name(study)
    members.grant(open_database(create=False), name, study, None if role == "none" else role)
    click.echo(f"{name} no longer sees {study}." if role == "none" else f"{name} sees {study} as {role}.")


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete an account. Its studies and their data stay."""
    from ..store.console.members import remove_account
    from ..store.database import open_database

    remove_account(open_database(create=False), name)
    click.echo(f"Removed {name}.")
