import csv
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
    from ..orders import generate_order
    from ..studies import load_study
    from ..tasks.word_learning import WordLearning

    orders: dict[str, Order] = {}
    for number, block in enumerate(load_study(study).study.block, 1):
        for name, condition in block.conditions.items() if isinstance(block, WordLearning) else ():
            fixed = seed is None or condition.order_file
            order = condition.known_order if fixed else generate_order(condition, seed or 0)
            orders[f"{name}.block-{number}" if name in orders else name] = order
    if not orders:
        raise click.ClickException(f"{study} has no word-learning block, and so no trial orders.")
    _print_statistics(orders)
    if out:
        _write(orders, out)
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


def _write(orders: dict[str, "Order"], out: Path) -> None:
    from ..analysis.heat_map import heat_map
    from ..orders import PairStatistics, order_statistics, read_order, write_order

    for name, order in orders.items():
        # A study may be using the file that is there.
        if (path := out / f"{name}.txt").exists() and read_order(path) != order:
            raise click.ClickException(f"{path} holds another order. Remove it, or choose another folder.")
    out.mkdir(parents=True, exist_ok=True)
    with (out / "pair-statistics.csv").open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["condition", "pair", *PairStatistics._fields])
        for name, order in orders.items():
            write_order(order, out / f"{name}.txt")
            heat_map(order, name).savefig(out / f"{name}.png")
            for pair, statistics in sorted(order_statistics(order).items()):
                table.writerow([name, pair, *(round(value, 4) for value in statistics)])
