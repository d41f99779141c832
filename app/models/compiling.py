"""Keeping compiled code from one run to the next, for just as long as its source is unchanged."""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, cast

import numpy as np
from numba import njit
from numba.core.dispatcher import Dispatcher

_LIBRARIES = ("builtins", "math", "numba", "numpy", "typing")


def cached(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiled on its first call, and kept for later runs if there is anywhere to write."""
    kernel: Any = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):
        kernel.enable_caching()
    return cast(Callable[..., Any], kernel)


def source_digest(functions: Iterable[Callable[..., Any]]) -> str:
    """A hash of the files that define these functions and all that they use, and of their constants."""
    files: set[str] = set()
    constants: set[str] = set()
    seen: set[Any] = set()
    waiting: list[Any] = list(functions)
    while waiting:
        definition = waiting.pop()
        if definition in seen or _is_library(definition.__module__):
            continue
        seen.add(definition)
        files.add(inspect.getfile(definition))
        if isinstance(definition, FunctionType):
            for name, value in _used_by(definition):
                if isinstance(value, FunctionType | type | Dispatcher):
                    waiting.append(getattr(value, "py_func", value))
                elif isinstance(value, int | float | tuple | np.ndarray):
                    constants.add(f"{name} = {value!r}")
    sources = sorted(Path(file).read_bytes() for file in files)
    return hashlib.sha256(repr([sources, sorted(constants)]).encode()).hexdigest()


def _used_by(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """What its names mean in its own module, and in any other that it names."""
    names, own = function.__code__.co_names, function.__globals__
    modules = [own[name] for name in names if isinstance(own.get(name), ModuleType)]
    for namespace in [own, *(vars(module) for module in modules if not _is_library(module.__name__))]:
        yield from ((name, namespace[name]) for name in names if name in namespace)


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
