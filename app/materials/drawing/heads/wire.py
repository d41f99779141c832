"""Working ends made of rods and wire."""

from random import Random

from ..shapes import Part, block, circle, disc, marks, pair, place, plate, polar, rod, xy


def _feelers(rng: Random) -> Part:
    spread = rng.choice([(-42, 0, 42), (-54, -18, 18, 54)])
    tips = [polar(56, angle) for angle in spread]
    wires = rod("".join(f"M0 0Q0 -24 {xy(tip)}" for tip in tips), 4)
    return wires + plate("".join(circle(tip, 9) for tip in tips), "paint")


def _coil(rng: Random) -> Part:
    radii = rng.choice([(10, 17, 24, 31), (28, 22, 16, 10), (16, 26, 26, 16)])
    turns = "".join(
        f"C{r} {-8 - 15 * n} {r + 8} {-24 - 15 * n} 0 {-22 - 15 * n}"
        f"C{-r - 8} {-20 - 15 * n} {-r} {-12 - 15 * n} 0 {-17 - 15 * n}"
        for n, r in enumerate(radius * 1.3 for radius in radii[:-1])
    )
    return rod(f"M0 0L0 -6{turns}Q{radii[-1] * 1.6} -56 {radii[-1]} -68", 4.5, "trim")


def _scroll(rng: Random) -> Part:
    curl = "M0 0C0 -18 -28 -18 -28 -44C-28 -78 28 -78 28 -46C28 -22 -8 -24 -8 -44Q-8 -54 4 -51"
    return rod(curl, 7, rng.choice(["trim", "paint"])) + disc(4 - 49j, 6, "metal")


def _cage(rng: Random) -> Part:
    waist = rng.choice([-22, -44])
    wires = rod(f"M0 -4L-30 {waist} 0 -66 30 {waist}ZM0 -4L-12 {waist} 0 -66 12 {waist}Z", 3.5, "trim")
    return wires + block(waist - 4, waist + 4, 70, "paint") + disc(-67j, 7, "paint")


def _spool(rng: Random) -> Part:
    waist = rng.choice([0, 8])
    roller = plate(f"M-20 -20Q{-waist} 0 -20 20L20 20Q{waist} 0 20 -20Z", "wood") + marks(
        "M-9 -5L9 -5M-9 5L9 5"
    )
    return rod("M0 0L-30 -20 -30 -48 30 -48 30 -20Z", 5) + place(roller, -50j, 90)


def _serpentine(rng: Random) -> Part:
    top = rng.choice([-72, -88])
    waves = "M0 0L-33 -26 -33 -56C-33 -70 -19 -70 -19 -56"
    waves += f"L-19 -42C-19 -30 -7 -30 -7 -42L-7 -58C-7 {top} 7 {top} 7 -58"
    return rod(f"{waves}L7 -42C7 -30 19 -30 19 -42L19 -56C19 -70 33 -70 33 -56L33 -26Z", 4.5)


def _comb(rng: Random) -> Part:
    slope = rng.choice([7, 10])
    teeth = "".join(f"M{-27 + 18 * n} -14L{-27 + 18 * n} {-40 - slope * n}" for n in range(4))
    return rod(teeth, 6.5) + plate("M-8 0L-36 -10 -36 -24 36 -24 36 -10 8 0Z", "paint")


def _crook(rng: Random) -> Part:
    tip = complex(38, rng.choice([-34, -44]))
    return rod(f"M0 0C0 -20 -14 -28 -14 -46C-14 -76 38 -76 {xy(tip)}", 9) + disc(tip + 4j, 12, "rubber")


def _grid(rng: Random) -> Part:
    half = rng.choice([24, 33])
    wires = rod("M-9 -14L-9 -62M9 -14L9 -62M-26 -38L26 -38", 3)
    return wires + rod(f"M0 0L0 -12M-24 -12L{-half} -64 {half} -64 24 -12Z", 7, "wood")


def _clover(rng: Random) -> Part:
    radius = rng.choice([12, 14])
    rings = "".join(circle(polar(radius + 10, angle) - 32j, radius) for angle in (-100, 0, 100))
    return rod(f"M0 0L0 -32{rings}", 5, "trim") + disc(-32j, 10, "paint")


def _abacus(rng: Random) -> Part:
    beads = "".join(circle(x - 54j, 9) for x in rng.choice([(-20, 0, 20), (-20, -1)]))
    return rod("M-34 -54L34 -54", 3) + rod("M-35 -60C-40 10 40 10 35 -60", 7) + plate(beads, "wood")


def _fins(rng: Random) -> Part:
    widths = rng.choice([(66, 48, 30), (28, 48, 68), (36, 66, 36)])
    rows = [block(-24 - 19 * n, -14 - 19 * n, width, "paint", 5) for n, width in enumerate(widths)]
    return rod("M0 0L0 -68", 7) + [shape for row in rows for shape in row]


def _auger(rng: Random) -> Part:
    taper = rng.choice([0, 6])
    flights = [place(block(-5, 5, 58 - 2 * taper * n, "metal", 5), -17j * (n + 1), -22) for n in range(3)]
    return block(-72, 0, 13, "trim", 6) + [shape for flight in flights for shape in flight]


def _rollers(rng: Random) -> Part:
    x = rng.choice([17, 26])
    wheel = disc(x - 48j, 16, "rubber") + disc(x - 48j, 6, "trim")
    return pair(wheel + rod(f"M0 0L0 -14 {x} -46", 7))


def _suckers(rng: Random) -> Part:
    out = rng.choice([35, 65])
    cup = plate("M-5 0Q-18 -4 -20 -20L20 -20Q18 -4 5 0Z", "paint") + block(-25, -18, 44, "rubber")
    end = polar(24, out + 15) - 24j
    return pair(rod(f"M0 0Q0 -20 {xy(end)}", 7) + place(cup, end, out, 0.9))


HEADS = (
    _feelers,
    _coil,
    _scroll,
    _cage,
    _spool,
    _serpentine,
    _comb,
    _crook,
    _grid,
    _clover,
    _abacus,
    _fins,
    _auger,
    _rollers,
    _suckers,
)
