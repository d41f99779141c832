"""`daxlab design`."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..orders import Order


@click.command()
@click.argument("study")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Without it, the study's own order_seed.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="A folder to write them to.")
def command(study: str, seed: int | None, out: Path | None) -> None:
    """Generate a trial order for each condition, and print its pair statistics.

    With --out, write each order as CONDITION.txt, its heat map as CONDITION.png, and pair-statistics.csv.
    """
    from ..api.designing import design

    _print_statistics(design(study, seed=seed, out=out))
    if out:
        click.echo(f"Wrote the orders, their heat maps and pair-statistics.csv to {out}.")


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
