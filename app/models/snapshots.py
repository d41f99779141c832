"""Copying a compiled rule's memory to bytes and back, so that it can stop mid-episode and go on later.

Python cannot hold lanes, and only the rule knows its memory's form: any nesting of tuples and arrays.
"""

# Numba's extension API has no type annotations.
# mypy: allow-untyped-decorators, disable-error-code="attr-defined"

from collections.abc import Callable, Iterator
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic


def _arrays_in(context: Any, builder: Any, kind: Any, value: Any) -> Iterator[tuple[Any, Any]]:
    """The address and the size in bytes of each array."""
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        yield builder.bitcast(array.data, cgutils.voidptr_t), builder.mul(array.nitems, array.itemsize)
    elif isinstance(kind, types.BaseTuple):
        for index, member in enumerate(kind):
            yield from _arrays_in(context, builder, member, builder.extract_value(value, index))


def _copying(into_buffer: bool) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = context.make_array(signature.args[1])(context, builder, values[1]).data
        for address, size in _arrays_in(context, builder, signature.args[0], values[0]):
            target, source = (place, address) if into_buffer else (address, place)
            cgutils.raw_memcpy(builder, target, source, size, 1)
            place = builder.gep(place, [size])
        return context.get_dummy_value()

    return lower


@intrinsic
def size_of(typingctx: Any, memory: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total = context.get_constant(types.intp, 0)
        for _, size in _arrays_in(context, builder, memory, values[0]):
            total = builder.add(total, size)
        return total

    return types.intp(memory), lower


@intrinsic
def save(typingctx: Any, memory: Any, buffer: Any) -> Any:
    return types.none(memory, buffer), _copying(into_buffer=True)


@intrinsic
def load(typingctx: Any, memory: Any, buffer: Any) -> Any:
    return types.none(memory, buffer), _copying(into_buffer=False)
