"""Body plans: the frames that carry a tool's heads and handles."""

from collections.abc import Callable

from ..kit import Kit
from ..shapes import Part
from . import framed, geared, handheld, standing

PLANS: dict[Callable[[Kit], Part], range] = {
    **dict.fromkeys(handheld.PLANS + framed.PLANS + geared.PLANS, range(0, 360, 15)),
    **dict.fromkeys(standing.PLANS, range(1)),
}
"""Each plan, with the angles at which it may be shown."""
