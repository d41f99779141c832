"""Working ends. Each is mounted at the origin, points up and is about 65 units long."""

from collections.abc import Callable
from random import Random

from .shapes import Part, block, circle, cog, disc, marks, pair, place, plate, polar, rod, xy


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


def _pincers(rng: Random) -> Part:
    gap = rng.choice([9, 17])
    jaw = plate(f"M-3 -4C34 -4 46 -44 {gap} -66L{gap} -52C24 -40 18 -22 -3 -20Z", "metal")
    return pair(jaw + place(block(-9, 9, 10, "rubber"), gap - 59j)) + disc(-12j, 9, "paint")


def _toothed_fan(rng: Random) -> Part:
    teeth = cog(rng.choice([5, 6]), 54, 66, -44, 44)
    return plate(f"M-6 0L{teeth} 6 0ZM0 -20L-15 -41Q0 -48 15 -41Z", "trim")


def _sieve(rng: Random) -> Part:
    holes = "".join(circle(at, 6.5) for at in (-25j, -14 - 46j, 14 - 46j))
    top = rng.choice([-74, -52])
    return plate(f"M-6 0L-35 -50Q-38 -64 -24 -64Q0 {top} 24 -64Q38 -64 35 -50L6 0Z{holes}", "paint")


def _cup(rng: Random) -> Part:
    flare = rng.choice(
        ["C-10 -30 -16 -40 -30 -50L30 -50C16 -40 10 -30", "C-30 -8 -30 -34 -30 -50L30 -50C30 -34 30 -8"]
    )
    stem = rod("M0 -50L0 -68", 4) + disc(-70j, 7, "rubber")
    return stem + plate(f"M-7 0{flare} 7 0Z", "paint") + block(-56, -47, 70, "trim")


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


def _crescent(rng: Random) -> Part:
    reach = rng.choice([-52, -66])
    horns = plate(f"M0 -2C34 -2 48 -36 30 {reach}C28 -20 -28 -20 -30 {reach}C-48 -36 -34 -2 0 -2Z", "paint")
    return horns + plate(circle(-30 + reach * 1j, 7) + circle(30 + reach * 1j, 7), "trim")


def _fins(rng: Random) -> Part:
    widths = rng.choice([(66, 48, 30), (28, 48, 68), (36, 66, 36)])
    rows = [block(-24 - 19 * n, -14 - 19 * n, width, "paint", 5) for n, width in enumerate(widths)]
    return rod("M0 0L0 -68", 7) + [shape for row in rows for shape in row]


def _bristles(rng: Random) -> Part:
    spread = rng.choice([50, 80])
    hairs = "".join(f"M0 -24L{xy(polar(42, spread * n / 3) - 24j)}" for n in range(-3, 4))
    return rod(hairs, 3.5, "trim") + plate("M-7 0L-21 -24C-20 -48 20 -48 21 -24L7 0Z", "wood")


def _serpentine(rng: Random) -> Part:
    top = rng.choice([-72, -88])
    waves = f"M0 0L-33 -26 -33 -56C-33 -70 -19 -70 -19 -56L-19 -42C-19 -30 -7 -30 -7 -42L-7 -58C-7 {top} 7 {top} 7 -58"
    return rod(f"{waves}L7 -42C7 -30 19 -30 19 -42L19 -56C19 -70 33 -70 33 -56L33 -26Z", 4.5)


def _comb(rng: Random) -> Part:
    slope = rng.choice([7, 10])
    teeth = "".join(f"M{-27 + 18 * n} -14L{-27 + 18 * n} {-40 - slope * n}" for n in range(4))
    return rod(teeth, 6.5) + plate("M-8 0L-36 -10 -36 -24 36 -24 36 -10 8 0Z", "paint")


def _rotor(rng: Random) -> Part:
    vane = plate(rng.choice(["M-4 0L-16 -30Q0 -40 16 -30L4 0Z", "M-4 0C-32 -44 32 -44 4 0Z"]), "paint")
    vanes = [shape for angle in (0, 120, 240) for shape in place(vane, -36j, angle)]
    return rod("M0 0L0 -36", 6) + vanes + disc(-36j, 8, "trim")


def _burr(rng: Random) -> Part:
    wheel = plate(f"M{cog(rng.choice([6, 8]), 20, 32)}Z", "trim")
    return place(wheel, -42j) + block(-46, 0, 11, "metal", 5) + disc(-42j, 7, "paint")


def _crook(rng: Random) -> Part:
    tip = complex(38, rng.choice([-34, -44]))
    return rod(f"M0 0C0 -20 -14 -28 -14 -46C-14 -76 38 -76 {xy(tip)}", 9) + disc(tip + 4j, 12, "rubber")


def _grid(rng: Random) -> Part:
    half = rng.choice([24, 33])
    wires = rod("M-9 -14L-9 -62M9 -14L9 -62M-26 -38L26 -38", 3)
    return wires + rod(f"M0 0L0 -12M-24 -12L{-half} -64 {half} -64 24 -12Z", 7, "wood")


def _bellows(rng: Random) -> Part:
    half = rng.choice([22, 28])
    side = [complex(half if n % 2 else 13, -2 - 8 * n) for n in range(7)]
    folds = plate(f"M{xy(*side, *(-point.conjugate() for point in reversed(side)))}Z", "paint")
    creases = marks("".join(f"M{-half} {y}L{half} {y}" for y in (-10, -26, -42)))
    return rod("M0 -50L0 -62 -12 -72M0 -62L12 -72", 5, "trim") + folds + creases


def _clover(rng: Random) -> Part:
    radius = rng.choice([12, 14])
    rings = "".join(circle(polar(radius + 10, angle) - 32j, radius) for angle in (-100, 0, 100))
    return rod(f"M0 0L0 -32{rings}", 5, "trim") + disc(-32j, 10, "paint")


def _steps(rng: Random) -> Part:
    hole = rng.choice([circle(-6 - 26j, 7), "M-13 -16L-13 -44 -5 -44 -5 -16Z"])
    return plate(f"M-22 -2L-22 -68 -2 -68 -2 -52 16 -52 16 -36 36 -36 36 -18 10 -2Z{hole}", "metal")


def _bulb(rng: Random) -> Part:
    nubs = "".join(
        f"M0 -34L{xy(polar(33, angle) - 34j)}" for angle in rng.choice([(-70, 0, 70), (-100, -35, 35, 100)])
    )
    body = plate("M-7 0C-8 -14 -24 -18 -24 -34C-24 -66 24 -66 24 -34C24 -18 8 -14 7 0Z", "paint")
    return rod(nubs, 8, "trim") + body + marks("M-23 -30Q0 -22 23 -30")


def _abacus(rng: Random) -> Part:
    beads = "".join(circle(x - 54j, 9) for x in rng.choice([(-20, 0, 20), (-20, -1)]))
    return rod("M-34 -54L34 -54", 3) + rod("M-35 -60C-40 10 40 10 35 -60", 7) + plate(beads, "wood")


def _fishtail(rng: Random) -> Part:
    notch = rng.choice([-22, -34])
    blade = plate(f"M-7 0Q-14 -28 -38 -48L-16 -66 0 {notch} 16 -66 38 -48Q14 -28 7 0Z", "metal")
    return blade + pair(rod("M17 -64L37 -48", 7, "paint"))


HEADS: tuple[Callable[[Random], Part], ...] = (
    _feelers, _coil, _scroll, _pincers, _toothed_fan, _sieve, _cup, _cage, _spool, _crescent, _fins, _bristles,
    _serpentine, _comb, _rotor, _burr, _crook, _grid, _bellows, _clover, _steps, _bulb, _abacus, _fishtail,
)  # fmt: skip
