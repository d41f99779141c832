"""Loading a study, and looking at the trials that it gives."""

import csv
from collections.abc import Iterator, Sequence
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from .. import studies
from ..episodes import Trial
from ..errors import InputError
from ..orders import Order, PairStatistics, generate_order, order_statistics, read_order, write_order
from ..store.csv_lines import LINE_END, csv_lines
from ..studies import Study
from ..tasks import TABLES
from ..tasks.base import Column, SimulatedParticipant
from . import Place

if TYPE_CHECKING:
    from ..tasks.word_learning import LearningPlan, WordLearning
    from ..tasks.word_learning.trial_rows import TrialRow

_MOST_NAMES_ON_AN_AXIS = 60


class Example(NamedTuple):
    """One simulated participant in a condition that has stages."""

    plan: "LearningPlan"
    rows: Sequence["TrialRow"]


class Preview(NamedTuple):
    """Both are keyed by the names that their files get."""

    orders: dict[str, Order]
    examples: dict[str, Example]


def load_study(study: Place) -> Study:
    """A study file or a bundled name, checked with its stimuli. `InputError` names any mistake's line.

    >>> load_study("demo").title
    'Learning new words'
    """
    return studies.load_study(fspath(study)).study


def design(study: Place, *, seed: int | None = None, out: Place | None = None) -> dict[str, Order]:
    """The trial order of each condition that has a design or an order file.

    A condition with several such stages has one for each, under `CONDITION.STAGE`.

    study: a study file, or the name of a bundled study.
    seed: of the generated orders. Without it, the study's own `order_seed`.
    out: a folder for the orders, their heat maps and `pair-statistics.csv`. For a condition with stages, it
        also gets one simulated participant's trials, as `CONDITION-example.csv` and a heat map.

    >>> len(design("demo", seed=3)["demo"])
    9
    """
    return preview(study, seed=seed, out=out).orders


def preview(study: Place, *, seed: int | None = None, out: Place | None = None) -> Preview:
    """As `design`, with the examples too."""
    loaded, found = load_study(study), Preview({}, {})
    for label, block, condition in _conditions(loaded):
        stages = [stage for stage in block.stages(condition) if stage.known_order]
        for stage in stages:
            order = stage.known_order if seed is None or stage.order_file else generate_order(stage, seed)
            found.orders[label if len(stages) == 1 else f"{label}.{stage.title}"] = order
        if block.stage:
            found.examples[label] = _example(loaded, block, condition, seed or 0)
    if not found.orders and not found.examples:
        raise InputError(f"{loaded.name} has no word-learning block, and so no trial orders.")
    if out is not None:
        _write_orders(found.orders, Path(out))
        for label, example in found.examples.items():
            _write_example(label, example, Path(out))
    return found


def _conditions(study: Study) -> Iterator[tuple[str, "WordLearning", str]]:
    """Each with a label that no other has."""
    taken = set()
    for number, block in enumerate(study.block, 1):
        for name in block.designs():
            yield f"{name}.block-{number}" if name in taken else name, cast("WordLearning", block), name
            taken.add(name)


def _example(study: Study, block: "WordLearning", condition: str, seed: int) -> Example:
    """In the first arm that gets the condition."""
    required = block.only_for | block.conditions[condition].levels
    arm = {factor: required.get(factor, levels[0]) for factor, levels in study.between.items()}
    plan = block.example_plan(condition, seed, arm)
    return Example(plan, plan.rows_by_table(plan.simulate(SimulatedParticipant(seed)))["trials"])


def _write_orders(orders: dict[str, Order], out: Path) -> None:
    from ..analysis.heat_map import heat_map

    for name, order in orders.items():
        # A study may be using the file that is there.
        if (path := out / f"{name}.txt").exists() and read_order(path) != order:
            raise InputError(f"{path} holds another order. Remove it, or choose another folder.")
    out.mkdir(parents=True, exist_ok=True)
    if not orders:
        return
    with (out / "pair-statistics.csv").open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["condition", "pair", *PairStatistics._fields])
        for name, order in orders.items():
            write_order(order, out / f"{name}.txt")
            heat_map(order, name).savefig(out / f"{name}.png")
            for pair, statistics in sorted(order_statistics(order).items()):
                table.writerow([name, pair, *(round(value, 4) for value in statistics)])


def _write_example(label: str, example: Example, out: Path) -> None:
    own = TABLES["trials"].columns
    tags = list(dict.fromkeys(tag for row in example.rows for tag in row.tags))
    columns = [*own, *(Column(tag, "", free_text=True) for tag in tags)]
    rows = [(*row[: len(own)], *map(row.tags.get, tags)) for row in example.rows]
    lines = csv_lines(columns, [tuple(column.name for column in columns), *rows])
    (out / f"{label}-example.csv").write_bytes("".join(line + LINE_END for line in lines).encode())
    _draw_example(label, example, out)


def _draw_example(label: str, example: Example, out: Path) -> None:
    """Which words met which objects in training, under their names."""
    from ..analysis.heat_map import heat_map

    training = [row for row in example.rows if row.phase == "training" and row.word and not row.practice]
    sides = ([row.word for row in training], [name for row in training for name in row.objects.split()])
    words, objects = (sorted(dict.fromkeys(side), key=example.plan.names.number) for side in sides)
    word_at, object_at = ({name: at for at, name in enumerate(side, 1)} for side in (words, objects))
    order = tuple(
        Trial((word_at[row.word],), tuple(map(object_at.__getitem__, row.objects.split())))
        for row in training
    )
    if not objects:
        return
    figure = heat_map(order, f"{label}: one participant's training")
    if max(len(words), len(objects)) <= _MOST_NAMES_ON_AN_AXIS:
        axes = figure.axes[0]
        axes.set_xticks(list(object_at.values()), objects, rotation=90, fontsize=6, parse_math=False)
        axes.set_yticks(list(word_at.values()), words, fontsize=6, parse_math=False)
    figure.savefig(out / f"{label}-example.png", bbox_inches="tight")
