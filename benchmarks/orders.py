"""CPU time to draw, check and measure trial orders. Run `python -m benchmarks.orders` in the checkout."""

from collections.abc import Callable
from statistics import median
from time import process_time

from daxlab.orders import Design, check_order, fresh_order, generate_order, order_statistics
from tests.orders.paper import CONDITIONS
from tests.orders.spaced_and_foiled import FIELD_DESIGNS

OTHER_DESIGNS = {
    "18 pairs": Design(),
    "180 pairs": Design(pairs=180),
    "1,000 pairs": Design(pairs=1000),
    "180 pairs, diversity 8": Design(pairs=180, diversity=8),
    "1,000 pairs, diversity 8": Design(pairs=1000, diversity=8),
    "40 pairs, Zipfian": Design(pairs=40, zipf=1, least_gap=0),
}


def milliseconds(work: Callable[[int], object], seeds: int) -> list[float]:
    times = []
    for seed in range(seeds):
        start = process_time()
        work(seed)
        times.append(1000 * (process_time() - start))
    return times


def measure(design: Design) -> list[float]:
    known = generate_order(design, 0)
    seeds = 100 if len(known) < 100 and design not in FIELD_DESIGNS.values() else 10
    fresh = milliseconds(lambda seed: fresh_order(design, seed, known), seeds)
    return [
        median(milliseconds(lambda seed: generate_order(design, seed), seeds)),
        median(fresh),
        max(fresh),
        median(milliseconds(lambda _: check_order(known, design), seeds)),
        median(milliseconds(lambda _: order_statistics(known), seeds)),
    ]


def main() -> None:
    print("| Design | Generate | Fresh | Slowest fresh | Check | Statistics |\n|---|--:|--:|--:|--:|--:|")
    for name, design in {**CONDITIONS, **OTHER_DESIGNS, **FIELD_DESIGNS}.items():
        cells = [f"{time:.2f}" if time < 1 else f"{time:.1f}" for time in measure(design)]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
