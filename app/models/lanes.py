"""A Numba type for eight numbers that are computed at once, in the processor's vector registers.

A rule is written as if for one learner, and each of its numbers carries eight: eight parameter sets
in a search, or eight simulated people. Arithmetic and comparisons read as usual and mix with plain
numbers; `where` stands in for `if`. Numba's own vectoriser gives up on loops as short as a trial's.
"""

# Numba's extension API has no type annotations.
# mypy: allow-untyped-decorators, allow-subclassing-any, disable-error-code="attr-defined"

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_jitable,
    register_model,
    type_callable,
)
from numba.np.arrayobj import populate_array

WIDTH = 8

Lanes: TypeAlias = Any
LaneArray: TypeAlias = Any


class _LanesType(types.Type):
    def __init__(self, scalar: Any, element: Any) -> None:
        self.scalar = scalar
        self.vector = ir.VectorType(element, WIDTH)
        super().__init__(f"lanes of {scalar}")

    def accepts(self, other: Any) -> bool:
        plain = types.Boolean if self.scalar == types.boolean else (types.Integer, types.Float)
        return bool(other == self) or isinstance(other, plain)

    def can_convert_from(self, typingctx: Any, other: Any) -> Any:
        return Conversion.safe if self.accepts(other) else None

    def unify(self, typingctx: Any, other: Any) -> Any:
        return self if self.accepts(other) else None


_NUMBERS = _LanesType(types.float64, ir.DoubleType())
_BITS = _LanesType(types.uint64, ir.IntType(64))
_TRUTHS = _LanesType(types.boolean, ir.IntType(1))


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


@lower_cast(types.Boolean, _LanesType)
@lower_cast(types.Number, _LanesType)
def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    scalar = context.cast(builder, value, source, target.scalar)
    first = builder.insert_element(target.vector(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _define(operations: list[Any], kinds: dict[Any, Callable[..., Any]], result: Any = None) -> None:
    """Teach Numba a binary operator, given how each kind of lanes carries it out."""

    def kind_of(left: Any, right: Any) -> Any:
        fitting = (k for k in kinds if k in (left, right) and k.accepts(left) and k.accepts(right))
        return next(fitting, None)

    def typer(left: Any, right: Any) -> Any:
        kind = kind_of(left, right)
        return kind and (result or kind)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = kind_of(*signature.args)
        operands = [context.cast(builder, v, t, kind) for v, t in zip(values, signature.args, strict=True)]
        return kinds[kind](builder, *operands)

    for operation in operations:
        type_callable(operation)(lambda context: typer)
        lower_builtin(operation, _LanesType, _LanesType)(lower)
        for plain in (types.Number, types.Boolean):
            lower_builtin(operation, _LanesType, plain)(lower)
            lower_builtin(operation, plain, _LanesType)(lower)


def _fused(instruction: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"])


def _compare(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


def _prefer(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def maximum(a: Lanes, b: Lanes) -> Lanes:
    return np.maximum(a, b)


def minimum(a: Lanes, b: Lanes) -> Lanes:
    return np.minimum(a, b)


_Builder = ir.IRBuilder
_define([operator.add, operator.iadd], {_NUMBERS: _fused("fadd"), _BITS: _Builder.add})
_define([operator.sub, operator.isub], {_NUMBERS: _fused("fsub"), _BITS: _Builder.sub})
_define([operator.mul, operator.imul], {_NUMBERS: _fused("fmul")})
_define([operator.truediv, operator.itruediv], {_NUMBERS: _Builder.fdiv})
_define([operator.and_, operator.iand], {_TRUTHS: _Builder.and_, _BITS: _Builder.and_})
_define([operator.or_, operator.ior], {_TRUTHS: _Builder.or_, _BITS: _Builder.or_})
_define([operator.xor, operator.ixor], {_BITS: _Builder.xor})
_define([operator.lshift], {_BITS: _Builder.shl})
_define([operator.rshift], {_BITS: _Builder.lshr})
_define([maximum], {_NUMBERS: _prefer(">")})
_define([minimum], {_NUMBERS: _prefer("<")})
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _define([getattr(operator, _name)], {_NUMBERS: _compare(_sign)}, _TRUTHS)


@intrinsic
def where(typingctx: Any, condition: Any, yes: Any, no: Any) -> Any:
    """Each lane takes `yes` if its condition holds, else `no`."""
    return _NUMBERS(_TRUTHS, _NUMBERS, _NUMBERS), lambda context, builder, _, values: builder.select(*values)


@intrinsic
def in_any_lane(typingctx: Any, condition: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        packed = builder.bitcast(values[0], ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", packed, packed.type(0))

    return types.boolean(_TRUTHS), lower


@intrinsic
def in_lane(typingctx: Any, numbers: Any, lane: Any) -> Any:
    """The plain number in one lane."""
    return types.float64(_NUMBERS, types.intp), lambda context, builder, _, values: builder.extract_element(
        *values
    )


@intrinsic
def sum_of_lanes(typingctx: Any, numbers: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = values[0]
        for distance in (4, 2, 1):
            partners = ir.VectorType(ir.IntType(32), WIDTH)([lane ^ distance for lane in range(WIDTH)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float64(_NUMBERS), lower


def _reinterpret(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(values[0], signature.return_type.vector)


@intrinsic
def to_bits(typingctx: Any, numbers: Any) -> Any:
    return _BITS(_NUMBERS), _reinterpret


@intrinsic
def from_bits(typingctx: Any, bits: Any) -> Any:
    return _NUMBERS(_BITS), _reinterpret


@intrinsic
def as_lanes(typingctx: Any, array: Any, shape: Any) -> Any:
    """A contiguous float array, whose last axis has WIDTH numbers, seen as an array of lanes."""
    result = types.Array(_NUMBERS, len(shape), "C", aligned=False)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(array)(context, builder, values[0])
        view = context.make_array(result)(context, builder)
        extents = cgutils.unpack_tuple(builder, values[1])
        strides = [context.get_constant(types.intp, 8 * WIDTH)]
        for extent in extents[:0:-1]:
            strides.insert(0, builder.mul(strides[0], extent))
        data = builder.bitcast(source.data, view.data.type)
        populate_array(view, data, extents, strides, strides[-1], source.meminfo)
        if context.enable_nrt:
            context.nrt.incref(builder, array, values[0])
        return view._getvalue()

    return result(array, types.UniTuple(types.intp, len(shape))), lower


@register_jitable
def vector(length: int) -> LaneArray:
    """Zeros."""
    return as_lanes(np.zeros(length * WIDTH), (length,))


@register_jitable
def matrix(rows: int, columns: int) -> LaneArray:
    """Zeros."""
    return as_lanes(np.zeros(rows * columns * WIDTH), (rows, columns))
