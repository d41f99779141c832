"""Options that several commands share."""

import math
from pathlib import Path

import click


def _parse_params(
    context: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, float]:
    params: dict[str, float] = {}
    for text in texts:
        typed_name, _, number = text.partition("=")
        name = typed_name.strip().lower()
        try:
            value = float(number)
        except ValueError:
            value = math.nan
        if not name or not math.isfinite(value):
            raise click.BadParameter(f"'{text}' is not a name and a number, such as chi=0.3.")
        if name in params:
            raise click.BadParameter(f"{name} is given twice.")
        params[name] = value
    return params


param_option = click.option(
    "--param",
    "params",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parse_params,
    help="Set one of the learner's parameters; repeat for more. `daxlab models` lists them.",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    metavar="N",
    default=0,
    show_default=True,
    help="The same seed gives the same result.",
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output."
)
data_argument = click.argument("data", type=click.Path(exists=True, path_type=Path))
orders_option = click.option(
    "--orders",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with <condition>.txt for each condition, where DATA has no training.csv.",
)
