"""`daxlab optimize`."""

import math
import os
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
    "Without it, the default predictor.",
)
@param_option
@click.option(
    "--condition", "conditions", multiple=True, metavar="NAME", help="Only this one; repeat for more."
)
@click.option(
    "--candidates",
    type=click.IntRange(1, 10_000_000),
    metavar="N",
    help="Orders to try for each condition. Without it, up to 80 for each of its trials.",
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

    if not out and not as_json:
        click.echo("Without --out FOLDER, the orders are measured but not written.", err=True)
    with stages() as progress:
        found = optimize(study, *models, out=out, progress=progress, **options)
    (print_json if as_json else _print)(found)
    if out:
        click.echo(f"\nWrote the orders to {out}. {_how_to_use(found, study, out)}", err=True)


def _how_to_use(found: "Optimization", study: str, out: Path) -> str:
    file = Path(study)
    where = study if file.is_file() else f"a copy from `daxlab new NAME --from {study}`"
    # Windows has no relative path between drives.
    same_drive = out.resolve().drive == file.resolve().drive
    folder = Path(os.path.relpath(out, file.parent)) if same_drive else out.resolve()
    edits = (
        f"  in {each.condition}, replace {', '.join(each.replaces)} with "
        f'order_file = "{(folder / each.condition).as_posix()}.txt"'
        for each in found.conditions
    )
    return "\n".join([f"To give everyone these orders, edit {where}:", *edits])


def _print(found: "Optimization") -> None:
    from ..planning.discrimination import LARGE_SAMPLE
    from ..planning.recovery import RELIABILITY

    def shown(value: float | None) -> str:
        if value is None:
            return f"over {LARGE_SAMPLE:,}"
        return f"{value:.3f}" if found.goal == "learning" else f"{value:,.0f}"

    if found.goal == "learning":
        click.echo(f"Accuracy of {found.models[0]}:\n")
    else:
        click.echo(
            f"Participants needed for BIC to tell {' from '.join(found.models)} in {RELIABILITY:.0%} of "
            "fresh experiments,\nwhichever is true, with both fitted to one condition alone:\n"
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
    print_columns(
        ["condition", "optimized", "random, median", "random, each", "orders tried"], rows, numeric=(1, 2, 4)
    )
    for each in found.conditions:
        value, usual = each.value or math.inf, each.usual or math.inf
        if value <= usual if found.goal == "learning" else value >= usual:
            click.echo(
                f"Note: {each.condition} did no better than a random order. Its design may leave little room."
            )
    for note in found.notes:
        click.echo(f"Note: {note}")
