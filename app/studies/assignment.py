"""Choosing a cell of a study's design: one that lacks finishers, and among those the least filled."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from random import Random

from ..tasks.base import Block, Factor, Levels
from .shares import Cell, Group, Tally
from .study import Study

AGE = "age_years"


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


def _next_factor_in(study: Study, *, by_age: bool = True) -> Callable[[Cell], Factor | None]:
    """Gives the factor that a partly chosen cell needs next: the age, then the arm's, then its blocks'."""
    outer = [Factor(name, levels) for name, levels in study.between.items()]
    if study.children and by_age:
        outer.insert(0, Factor(AGE, [str(age) for age in dict.fromkeys(study.children.ages)]))

    @cache
    def inner(*arm: str) -> list[Factor]:
        blocks = _block_factors(study, dict(zip(study.between, arm, strict=True)))
        named = (each for _, factors in blocks for each in factors.items())
        return [Factor(name, factor.levels) for name, factor in named if len(factor.levels) > 1]

    def next_factor(cell: Cell) -> Factor | None:
        if unchosen := [factor for factor in outer if factor.name not in cell]:
            return unchosen[0]
        of_blocks = inner(*(cell[name] for name in study.between))
        return next((factor for factor in of_blocks if factor.name not in cell), None)

    return next_factor


def assign(
    study: Study, given: Cell, filled: Tally, random: Random, finishers: Tally = (), target: int = 0
) -> Cell:
    """The next participant's cell, among those who share the `given` levels, such as an age.

    Factors are chosen one inside another, so that arms stay level however many lists each has. A level that
    lacks its share of the `target` comes first, because those who hold its places may never finish. Last,
    ties go to the level that is rarest overall, which balances each factor long before every cell has
    someone.
    """
    next_factor = _next_factor_in(study, by_age=AGE in given)
    group, share = Group({}, finishers, next_factor), target
    peers = _with_levels(filled, given)
    cell: Cell = {}
    while factor := next_factor(cell):
        name, lacking = factor.name, group.lacking(share) if share else {}
        if name in given:
            cell[name] = given[name]
        else:
            inside, overall = _tally(_with_levels(peers, cell), name), _tally(peers, name)
            finished = _tally(_with_levels(finishers, cell), name)
            ranks = {
                level: (level not in lacking, inside[level], finished[level], overall[level], random.random())
                for level in factor.levels
            }
            cell[name] = min(ranks, key=ranks.__getitem__)
        if share := lacking.get(cell[name], 0):
            group = group.subgroups[cell[name]]
    return cell


def finishers_missing(study: Study, finishers: Tally) -> int:
    return Group({}, finishers, _next_factor_in(study)).missing(study.target_sample or 0)


def age_is_full(study: Study, age: int, finishers: Tally) -> bool:
    """Whether this age has its share of the target sample while another still lacks finishers."""
    lacking = Group({}, finishers, _next_factor_in(study)).lacking(study.target_sample or 0)
    return bool(lacking) and str(age) not in lacking


def _with_levels(tally: Tally, levels: Cell) -> Tally:
    return [(cell, people) for cell, people in tally if levels.items() <= cell.items()]


def _tally(filled: Tally, name: str) -> Counter[str | None]:
    tally: Counter[str | None] = Counter()
    for cell, people in filled:
        tally[cell.get(name)] += people
    return tally


def describe_cell(cell: Cell) -> str:
    return "; ".join(f"{name}={level}" for name, level in cell.items())
