"""Telling a researcher that their file is not what participants get."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..studies import Study


def print_difference(uploaded: "Study", own: "Study") -> None:
    if keys := uploaded.keys_unlike(own):
        click.echo(
            f"  That version was uploaded, and stays. Your file differs from it in: {', '.join(keys)}.\n"
            "  Upload your changes too, or `serve --force` to use the file and drop the upload's."
        )
