"""Choosing the least-filled cell of a study's design."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from ..tasks.base import Block, Factor, Levels
from .study import Study

# A participant's level of every factor that has more than one.
Cell = dict[str, str]


def _block_factors(study: Study, cell: Cell) -> Iterator[tuple[Block, dict[str, Factor]]]:
    """Each of the participant's blocks, with its factors under their names in a cell."""
    levels = {name: cell[name] for name in study.between}
    for index, block in study.blocks_for(levels):
        earlier = sum(other.kind == block.kind for other in study.block[:index])
        prefix = f"{block.kind} {earlier + 1}" if earlier else block.kind
        yield block, {f"{prefix} {factor.name}": factor for factor in block.factors(levels)}


def assigned_blocks(study: Study, cell: Cell) -> Iterator[tuple[Block, Levels]]:
    for block, factors in _block_factors(study, cell):
        yield block, {factor.name: cell.get(name, factor.levels[0]) for name, factor in factors.items()}


def assign(study: Study, given: Cell, filled: Sequence[tuple[Cell, int]], random: Random) -> Cell:
    """The next participant's cell, among those who share the `given` levels, such as an age.

    Factors are chosen one inside another, so that arms stay level however many lists each has. Ties go to
    the level that is rarest overall, which balances each factor long before every cell has someone.
    """
    cell = dict(given)
    peers = nearest = [(other, people) for other, people in filled if given.items() <= other.items()]

    def choose(name: str, levels: Sequence[str]) -> None:
        nonlocal nearest
        inside, overall = _tally(nearest, name), _tally(peers, name)
        cell[name] = min(levels, key=lambda level: (inside[level], overall[level], random.random()))
        nearest = [(other, people) for other, people in nearest if other.get(name) == cell[name]]

    for name, levels in study.between.items():
        choose(name, levels)
    for _, factors in _block_factors(study, cell):
        for name, factor in factors.items():
            if len(factor.levels) > 1:
                choose(name, factor.levels)
    return cell


def _tally(filled: Sequence[tuple[Cell, int]], name: str) -> Counter[str | None]:
    tally: Counter[str | None] = Counter()
    for cell, people in filled:
        tally[cell.get(name)] += people
    return tally


def describe_cell(cell: Cell) -> str:
    return "; ".join(f"{name}={level}" for name, level in cell.items())
