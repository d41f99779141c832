"""Plain aligned columns, which are never wrapped or cut, so that they can be piped and pasted."""

from collections.abc import Container, Sequence

import click


def print_columns(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Container[int] = ()) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        cells = [
            cell.rjust(widths[at]) if at in numeric else cell.ljust(widths[at]) for at, cell in enumerate(row)
        ]
        click.echo("  ".join(cells).rstrip())
