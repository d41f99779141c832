"""Working ends. Each is mounted at the origin, points up and is about 65 units long."""

from . import solid, wire

HEADS = solid.HEADS + wire.HEADS
