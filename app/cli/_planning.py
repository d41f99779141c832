"""What the planning commands share."""

import json
from typing import Any

import click

person_sd_option = click.option(
    "--person-sd",
    type=float,
    metavar="LOGITS",
    help="SD of the ability that a person keeps. Without it, the model's own differences, or 1.55.",
)
block_sd_option = click.option(
    "--block-sd",
    type=float,
    metavar="LOGITS",
    help="SD of its change between their blocks. Without it, the model's own differences, or 1.0.",
)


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
