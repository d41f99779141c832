"""Options that several commands share."""

import math

import click


def parse_params(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, float]:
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


def check_seed(context: click.Context, option: click.Parameter, seed: int | None) -> int | None:
    """As an `IntRange`, the upper limit would fill a line of every command's help."""
    if seed is not None and not 0 <= seed < 2**63:
        raise click.BadParameter("Give a whole number from 0, of up to 18 digits.")
    return seed


param_option = click.option(
    "--param",
    "params",
    multiple=True,
    metavar="NAME=VALUE",
    callback=parse_params,
    help="Set one of the learner's parameters; repeat for more. `daxlab models` lists them.",
)
seed_option = click.option(
    "--seed",
    type=int,
    callback=check_seed,
    metavar="N",
    default=0,
    show_default=True,
    help="The same seed gives the same result.",
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output."
)
