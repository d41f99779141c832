"""Loading a study, and drawing its trial orders."""

import csv
from os import fspath
from pathlib import Path

from .. import studies
from ..errors import InputError
from ..orders import Order, PairStatistics, generate_order, order_statistics, read_order, write_order
from ..planning.conditions import named_conditions
from ..studies import Study
from . import Place


def load_study(study: Place) -> Study:
    """A study file or a bundled name, checked with its stimuli. `InputError` names any mistake's line."""
    return studies.load_study(fspath(study)).study


def design(study: Place, *, seed: int | None = None, out: Place | None = None) -> dict[str, Order]:
    """A trial order for each condition. `out` gets them, their heat maps and `pair-statistics.csv`."""
    orders = {
        name: condition.known_order
        if seed is None or condition.order_file
        else generate_order(condition, seed)
        for name, condition in named_conditions(load_study(study)).items()
    }
    if out is not None:
        _write_orders(orders, Path(out))
    return orders


def _write_orders(orders: dict[str, Order], out: Path) -> None:
    from ..analysis.heat_map import heat_map

    for name, order in orders.items():
        # A study may be using the file that is there.
        if (path := out / f"{name}.txt").exists() and read_order(path) != order:
            raise InputError(f"{path} holds another order. Remove it, or choose another folder.")
    out.mkdir(parents=True, exist_ok=True)
    with (out / "pair-statistics.csv").open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["condition", "pair", *PairStatistics._fields])
        for name, order in orders.items():
            write_order(order, out / f"{name}.txt")
            heat_map(order, name).savefig(out / f"{name}.png")
            for pair, statistics in sorted(order_statistics(order).items()):
                table.writerow([name, pair, *(round(value, 4) for value in statistics)])
