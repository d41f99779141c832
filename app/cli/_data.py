"""DATA, and the options that say which of it to analyse."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ._progress import progress_bar


def _parse_columns(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for text in texts:
        ours, _, theirs = (part.strip() for part in text.partition("="))
        if not ours or not theirs:
            raise click.BadParameter(
                f"'{text}' is not a column and your header, such as participant=Subject."
            )
        if ours.lower() in columns:
            raise click.BadParameter(f"{ours} is given twice.")
        columns[ours.lower()] = theirs
    return columns


def _parse_where(
    context: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for text in texts:
        column, _, value = (part.strip() for part in text.partition("="))
        if not column or not value:
            raise click.BadParameter(f"'{text}' is not a column and a value, such as experiment=1.")
        wanted.setdefault(column, []).append(value.lstrip("= "))
    return wanted


_PARAMETERS = (
    click.argument(
        "paths", metavar="DATA...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
    ),
    click.option(
        "--orders",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder with <condition>.txt for each condition, where DATA has no training.csv.",
    ),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME=HEADER",
        callback=_parse_columns,
        help="Your own header for one of daxlab's columns, as in participant=Subject; repeat for more.",
    ),
    click.option(
        "--where",
        multiple=True,
        metavar="COLUMN=VALUE",
        callback=_parse_where,
        help="Analyse only such rows, as in experiment=1; repeat for other columns or values.",
    ),
    click.option(
        "--mode",
        type=click.Choice(["live", "simulated", "test", "all"], case_sensitive=False),
        help="Which runs to analyse.  [default: the first of these that DATA has]",
    ),
    click.option(
        "--version", metavar="N", help="Analyse the design of this version.  [default: the one on offer]"
    ),
    click.option("--pool-designs", is_flag=True, help="Analyse all versions, even if their designs differ."),
)


def takes_data(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command its `data`, loaded."""

    @wraps(command)
    def with_data(
        paths: tuple[Path, ...],
        orders: Path | None,
        columns: dict[str, str],
        where: dict[str, list[str]],
        version: str | None,
        pool_designs: bool,
        mode: str | None,
        **rest: Any,
    ) -> None:
        from ..analysis.reading.loading import load_data

        with progress_bar() as progress:
            progress("Reading the data", 0, 1)
            data = load_data(
                paths,
                orders,
                version=version,
                pool_designs=pool_designs,
                mode=mode,
                columns=columns,
                where=where,
            )
        command(data=data, **rest)

    for parameter in reversed(_PARAMETERS):
        parameter(with_data)
    return with_data
