"""`daxlab design`."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..api.designing import Example
    from ..orders import Order


@click.command()
@click.argument("study")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Without it, the study's own order_seed.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="A folder to write them to.")
def command(study: str, seed: int | None, out: Path | None) -> None:
    """Show each condition's stages, and the pair statistics of its trial orders.

    With --out, write each order as CONDITION.txt, its heat map as CONDITION.png, and pair-statistics.csv. For
    a condition with stages, also write one simulated participant's trials as CONDITION-example.csv and .png.
    """
    from ..api.designing import preview

    orders, examples = preview(study, seed=seed, out=out)
    if examples:
        _print_stages(examples)
    if orders:
        _print_statistics(orders)
    if out and orders:
        click.echo(f"Wrote the orders, their heat maps and pair-statistics.csv to {out}.")
    if out and examples:
        click.echo(f"Wrote an example of each condition's trials to {out}.")


def _print_stages(examples: dict[str, "Example"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    numbers = (
        Column(name, justify="right") for name in ("trials", "questions", "words", "objects", "minutes")
    )
    caption = "For one simulated participant"
    table = Table("condition", "stage", "respond", *numbers, box=box.SIMPLE_HEAD, caption=caption)
    for name, (plan, every_row) in examples.items():
        for stage in dict.fromkeys(row.stage for row in every_row):
            rows = [row for row in every_row if row.stage == stage]
            trials = {row.trial for row in rows}
            steps = [step for step in plan.steps if plan.trial_numbers[step.trial] in trials]
            formats = [row.respond for row in rows if row.respond]
            words = {row.word for row in rows if row.word}
            objects = {shown for row in rows for shown in row.objects.split()}
            counts = (str(len(each)) for each in (trials, formats, words, objects))
            minutes = f"{sum(map(plan.step_seconds, steps)) / 60:.1f}"
            table.add_row(name, stage, ", ".join(dict.fromkeys(formats)) or "none", *counts, minutes)
    Console(width=120).print(table)


def _print_statistics(orders: dict[str, "Order"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from ..orders import PairStatistics, order_statistics

    numbers = ("trials", "pairs", *(name.replace("_", "\n") for name in PairStatistics._fields))
    columns = (Column(name, justify="right") for name in numbers)
    table = Table("condition", *columns, box=box.SIMPLE_HEAD, caption="Means over alike pairs")
    for name, order in orders.items():
        alike = defaultdict(list)
        for _, pair in sorted(order_statistics(order).items()):
            alike[pair.frequency, pair.group_size].append(pair)
        for pairs in alike.values():
            frequency, group_size, *rest = (fmean(values) for values in zip(*pairs, strict=True))
            counts = (f"{value:.0f}" for value in (len(order), len(pairs), frequency, group_size))
            table.add_row(name, *counts, *(f"{value:.1f}" for value in rest))
    Console(width=120).print(table)
