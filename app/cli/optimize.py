"""`daxlab optimize`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ._columns import print_columns
from ._options import json_option, param_option, seed_option
from ._planning import print_json
from ._progress import stages

if TYPE_CHECKING:
    from ..planning.optimizing import Optimization


@click.command()
@click.argument("study")
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="LEARNER",
    help="A learner's name or a .py file: one to teach it most, two to tell them apart. "
    "Without it, the best predictor.",
)
@param_option
@click.option(
    "--condition", "conditions", multiple=True, metavar="NAME", help="Only this one; repeat for more."
)
@click.option(
    "--candidates",
    type=click.IntRange(1, 10_000_000),
    metavar="N",
    help="Orders to try for each condition. Without it, as many as suit a run of under a minute.",
)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="A folder for CONDITION.txt.")
@click.option("--force", "overwrite", is_flag=True, help="Replace order files that are already there.")
@seed_option
@json_option
def command(study: str, models: tuple[str, ...], out: Path | None, as_json: bool, **options: Any) -> None:
    """Search for trial orders that teach a learner most, or best tell two learners apart.

    Every order keeps its condition's constraints. With two learners, set a parameter as --param
    LEARNER.NAME=VALUE.
    """
    from ..api.planning import optimize

    with stages() as progress:
        found = optimize(study, *models, out=out, progress=progress, **options)
    (print_json if as_json else _print)(found)
    if not out:
        click.echo("Add --out FOLDER to write these orders.", err=True)
        return
    example = (out / f"{found.conditions[0].condition}.txt").as_posix()
    click.echo(
        f'Wrote the orders to {out}. To use one, put order_file = "{example}" (relative to the study file) '
        "in its condition, in place of the keys that describe its trials.",
        err=True,
    )


def _print(found: "Optimization") -> None:
    from ..planning.merits import RELIABILITY
    from ..planning.optimizing import SIZES

    def shown(value: float | None) -> str:
        if value is None:
            return f"over {SIZES[-1]:,}"
        return f"{value:.3f}" if found.goal == "learning" else f"{value:,.0f}"

    if found.goal == "learning":
        click.echo(f"Accuracy of {found.models[0]}:\n")
    else:
        click.echo(
            f"Participants needed for BIC to tell {' from '.join(found.models)} in {RELIABILITY:.0%} of "
            "fresh experiments,\nwhichever is true, with both refitted to one condition alone:\n"
        )
    rows = [
        [
            each.condition,
            shown(each.value),
            shown(each.usual),
            ", ".join(map(shown, each.random)),
            f"{each.candidates:,}",
        ]
        for each in found.conditions
    ]
    print_columns(["condition", "optimized", "random", "median of", "orders tried"], rows, numeric=(1, 2, 4))
    for each in found.conditions:
        value, usual = each.value or math.inf, each.usual or math.inf
        if value <= usual if found.goal == "learning" else value >= usual:
            click.echo(
                f"Note: {each.condition} did no better than a random order. Its design may leave little room."
            )
