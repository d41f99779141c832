"""What the planning commands share."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from ._progress import announce_compiling, progress_bar

person_sd_option = click.option(
    "--person-sd", type=float, metavar="LOGITS", help="SD of the ability that a person keeps. [default: 1.55]"
)
block_sd_option = click.option(
    "--block-sd", type=float, metavar="LOGITS", help="SD of its change between their blocks. [default: 1.0]"
)


@contextmanager
def stages() -> Iterator[Callable[[str, float, float], None]]:
    """A bar on a terminal. Elsewhere, as in a log, a line for each stage."""
    labels: set[str] = set()
    with announce_compiling(), progress_bar() as bar:

        def report(label: str, done: float, total: float) -> None:
            if label not in labels and not sys.stderr.isatty():
                click.echo(f"{label}...", err=True)
            labels.add(label)
            bar(label, done, total)

        yield report


def print_json(result: Any) -> None:
    click.echo(json.dumps(_plain(result), indent=2))


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "_asdict") or hasattr(value, "__dataclass_fields__"):
        value = value._asdict() if hasattr(value, "_asdict") else vars(value)
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value
