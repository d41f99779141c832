"""Logarithms, exponentials and random draws on lanes. The C library's take one number at a time."""

import math
from collections.abc import Callable
from typing import TypeVar, cast

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from .lanes import WIDTH, LaneArray, Lanes, as_lanes, from_bits, maximum, minimum, to_bits, where

_Function = TypeVar("_Function", bound=Callable[..., object])

Random = NDArray[np.uint64]
"""The state of a stream of random numbers."""

STEP_OPTIONS = {"_nrt": False, "forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}

LN2 = math.log(2)
_ONE = 0x3FF0000000000000
_ROOT_HALF = 0x3FE6A09E667F3BCD
_TWO_TO_52 = 0x4330000000000000
_ROUNDER = 1.5 * 2**52  # Adding it leaves the nearest integer in a float's lowest bits.
_GOLDEN = 0x9E3779B97F4A7C15
_SHUFFLES = 64
_SHUFFLED_EIGHTHS = (
    np.random.default_rng(0).random((_SHUFFLES, WIDTH)).argsort().astype(np.uint64)
    * np.uint64(2**64 // WIDTH)
).view(np.float64)


def compiled(function: _Function) -> _Function:
    """Marks a step of a rule. It may not make arrays, which spares it all reference counting."""
    return cast(_Function, register_jitable(**STEP_OPTIONS)(function))


@compiled
def log(x: Lanes) -> Lanes:
    """The natural logarithm of a positive number, to about 15 digits."""
    exponent = (to_bits(x) + (_ONE - _ROOT_HALF)) >> 52
    mantissa = from_bits(to_bits(x) - (exponent << 52) + _ONE)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    z = s * s
    z2 = z * z
    even = 2.0 + z2 * (2 / 5 + z2 * (2 / 9 + z2 * (2 / 13 + z2 * (2 / 17))))
    odd = 2 / 3 + z2 * (2 / 7 + z2 * (2 / 11 + z2 * (2 / 15)))
    return (from_bits(exponent | _TWO_TO_52) - (2.0**52 + 1023)) * LN2 + s * (even + z * odd)


@compiled
def exp(x: Lanes) -> Lanes:
    """The exponential, to about 13 digits. It levels off beyond -700 and 700."""
    x = minimum(maximum(x, -700.0), 700.0)
    rounded = x * (1 / LN2) + _ROUNDER
    r = x - (rounded - _ROUNDER) * LN2
    z = r * r
    even = 1.0 + z * (1 / 2 + z * (1 / 24 + z * (1 / 720 + z * (1 / 40320 + z * (1 / 3628800)))))
    odd = 1.0 + z * (1 / 6 + z * (1 / 120 + z * (1 / 5040 + z * (1 / 362880 + z * (1 / 39916800)))))
    return from_bits(to_bits(even + r * odd) + (to_bits(rounded) << 52))


@compiled
def stream(seed: np.uint64, number: int) -> np.uint64:
    """The state that starts one of a seed's streams. They lie 2^32 draws apart."""
    return seed + (np.uint64(number) << np.uint64(32)) * np.uint64(_GOLDEN)


@compiled
def uniform(random: Random) -> Lanes:
    """A number in [0, 1) for each lane, independent of that lane's earlier ones.

    One SplitMix64 draw (Steele, Lea & Flood 2014) is dealt out, an eighth apart and shuffled. That is
    quicker than eight draws, and the mean of people who are spread so evenly is less noisy.
    """
    random[0] += np.uint64(_GOLDEN)
    bits = random[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    eighths = as_lanes(_SHUFFLED_EIGHTHS, (_SHUFFLES,))[bits % np.uint64(_SHUFFLES)]
    return from_bits(((to_bits(eighths) + bits) >> 12) | _ONE) - 1.0


@compiled
def normal(random: Random) -> Lanes:
    """A standard normal number for each lane, within 0.0005 (Abramowitz & Stegun 26.2.23)."""
    point = uniform(random)
    tail = maximum(minimum(point, 1.0 - point), 1e-300)
    t = exp(0.5 * log(-2.0 * log(tail)))
    size = t - (2.515517 + t * (0.802853 + t * 0.010328)) / (
        1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308))
    )
    return where(point < 0.5, 0.0 - size, size)


@compiled
def position_at(weights: LaneArray, count: int, point: Lanes) -> Lanes:
    """Which of the first `count` weights, laid end to end, covers `point`; `count` if none does."""
    position: Lanes = 0.0
    for index in range(count):
        point = point - weights[index]
        position += where(point >= 0.0, 1.0, 0.0)
    return position


@compiled
def draw(weights: LaneArray, count: int, random: Random) -> Lanes:
    """The position of one of the first `count` weights, drawn in proportion to them."""
    total: Lanes = 0.0
    for index in range(count):
        total += weights[index]
    return position_at(weights, count, uniform(random) * total)
