"""The server's address, for commands that print links without being the server."""

import click

url_option = click.option(
    "--url", metavar="BASE", help="The server's address.  [default: DAXLAB_URL, or http://127.0.0.1:8000]"
)


def public_address(typed: str | None) -> str:
    from ..web.proxy import public_url

    return (typed or public_url() or "http://127.0.0.1:8000").rstrip("/")
