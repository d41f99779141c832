"""A formula's terms as columns of numbers, coded as R codes them."""

import operator
from collections.abc import Callable, Sequence
from itertools import product
from math import prod

import polars as pl

from ....errors import InputError
from ....formula import Expression, Operation, Term, written

INTERCEPT = "intercept"
MOST_COLUMNS = 30
_MISSING = ["NA", "N/A", "#N/A", "NaN", "NULL"]

Columns = dict[str, pl.Series]
"""Predictors under the names that a reader sees."""

_OPERATIONS: dict[str, Callable[..., pl.Series]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "I": lambda x: x,
    "log": lambda x: x.log(),
    "log2": lambda x: x.log(2),
    "log10": lambda x: x.log10(),
    "logit": lambda x: (x / (1 - x)).log(),
    "sqrt": lambda x: x.sqrt(),
    "exp": lambda x: x.exp(),
    "scale": lambda x: (x - x.mean()) / (x.std() or 1),
}


class TooManyColumnsError(InputError):
    pass


def as_variable(column: pl.Series) -> pl.Series:
    """Numbers if every cell is one, and otherwise text. An Enum keeps its levels."""
    if isinstance(column.dtype, pl.Enum):
        return column
    if column.dtype.is_nested():
        raise InputError(f"A formula cannot use {column.name}, which holds lists.")
    if column.dtype != pl.String:
        return column.cast(pl.Float64)
    texts = column.replace(_MISSING, None)
    numbers = texts.str.replace(",", ".").cast(pl.Float64, strict=False)
    return numbers if numbers.null_count() == texts.null_count() else texts


def numbers_of(expression: Expression, variables: pl.DataFrame) -> pl.Series:
    values = _values_of(expression, variables)
    if not values.dtype.is_numeric():
        example = next((each for each in values.cast(pl.String) if not each.replace(".", "").isdigit()), None)
        holds = f"holds '{example}'" if example else "is a factor"
        raise InputError(f"The formula needs {written(expression)} to be numbers, but it {holds}.")
    return values


def _values_of(expression: Expression, variables: pl.DataFrame) -> pl.Series:
    if isinstance(expression, str):
        return variables[expression]
    if not isinstance(expression, Operation):
        return pl.repeat(expression, variables.height, eager=True)
    if expression.name == "factor":
        values = _values_of(expression.operands[0], variables)
        if not values.dtype.is_numeric():
            return values
        names = {value: f"{value:.12g}" for value in values.unique().sort()}
        return values.replace_strict(names, return_dtype=pl.Enum(list(dict.fromkeys(names.values()))))
    operands = [numbers_of(operand, variables) for operand in expression.operands]
    result = _OPERATIONS[expression.name](*operands)
    if not result.is_finite().all():
        row = (~result.is_finite()).arg_true()[0]
        given = zip(expression.operands, operands, strict=True)
        where = " and ".join(
            f"{written(each)} is {x[row]:g}" for each, x in given if not isinstance(each, float)
        )
        raise InputError(f"In the formula, {written(expression)} has no value where {where or 'it is used'}.")
    return result


def levels_in(values: pl.Series) -> list[str]:
    """An Enum's are in its own order, and text's in that of the alphabet. The first is the baseline."""
    distinct = values.unique()
    if isinstance(values.dtype, pl.Enum):
        return distinct.sort().to_list()
    return sorted(distinct, key=lambda level: (level.lower(), level))


def baselines(terms: Sequence[Term], variables: pl.DataFrame) -> dict[str, str]:
    values = {written(part): _values_of(part, variables) for term in terms for part in term}
    return {name: levels_in(each)[0] for name, each in values.items() if not each.dtype.is_numeric()}


def columns_of(terms: Sequence[Term], variables: pl.DataFrame) -> dict[Term, Columns]:
    """Treatment coding. A factor drops its baseline where the term without it is in the model too."""
    present = {frozenset(term) for term in terms}
    columns: dict[Term, Columns] = {}
    for term in terms:
        parts = [_coded(part, variables, drops_baseline=frozenset(term) - {part} in present) for part in term]
        if sum(map(len, columns.values())) + prod(map(len, parts)) > MOST_COLUMNS + 1:
            raise TooManyColumnsError(f"It would have more than {MOST_COLUMNS} terms.")
        ones = pl.repeat(1.0, variables.height, eager=True)
        columns[term] = {
            " \N{MULTIPLICATION SIGN} ".join(name for name, _ in chosen) or INTERCEPT: prod(
                (values for _, values in chosen), start=ones
            )
            for chosen in product(*(part.items() for part in parts))
        }
        if len(term) == 1 and not _values_of(term[0], variables).dtype.is_numeric():
            present.add(frozenset())  # All of a factor's levels together stand for the intercept.
    return columns


def _coded(part: Expression, variables: pl.DataFrame, *, drops_baseline: bool) -> Columns:
    values, name = _values_of(part, variables), written(part)
    if values.dtype.is_numeric():
        return {name: values}
    levels = levels_in(values)
    if len(levels) > MOST_COLUMNS + 1:
        raise TooManyColumnsError(
            f"It would have more than {MOST_COLUMNS} terms: {name} has {len(levels):,} levels."
        )
    coded = levels[1:] if drops_baseline else levels
    return {f"{name} {level}": (values == level).cast(pl.Float64) for level in coded}
