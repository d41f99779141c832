"""The server's address, for commands that print links without being the server."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..store.database import Database

url_option = click.option(
    "--url", metavar="BASE", help="The server's address.  [default: DAXLAB_URL, or where it was last served]"
)


def public_address(database: "Database", typed: str | None) -> str:
    from ..store.links import last_address
    from ..web.proxy import public_url

    return (typed or public_url() or last_address(database) or "http://127.0.0.1:8000").rstrip("/")
