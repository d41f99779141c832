"""Working ends made of plates and blocks."""

from random import Random

from ..shapes import Part, block, circle, cog, disc, marks, pair, place, plate, polar, rod, xy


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


def _funnel(rng: Random) -> Part:
    side = rng.choice(["Q-10 -26", "Q-30 -8"])
    hoop = rod("M-24 -38C-34 -78 6 -82 20 -54", 4.5)
    bowl = plate(f"M-7 0{side} -32 -36L28 -58Q12 -30 7 0Z", "paint")
    return hoop + bowl + rod("M-33 -36L29 -58", 8, "trim")


def _crescent(rng: Random) -> Part:
    reach = rng.choice([-52, -66])
    horns = plate(f"M0 -2C34 -2 48 -36 30 {reach}C28 -20 -28 -20 -30 {reach}C-48 -36 -34 -2 0 -2Z", "paint")
    return horns + plate(circle(-30 + reach * 1j, 7) + circle(30 + reach * 1j, 7), "trim")


def _cam(rng: Random) -> Part:
    hole = circle(-4 - 32j, rng.choice([8, 11]))
    snail = plate(f"M0 -2C-44 -2 -46 -68 4 -70Q28 -70 42 -54L20 -42C36 -24 22 -2 0 -2Z{hole}", "paint")
    return snail + rod("M42 -54L20 -42", 7, "trim")


def _rotor(rng: Random) -> Part:
    vane = rod("M0 0L0 -20", 6) + block(-36, -20, rng.choice([24, 32]), "paint", 7)
    vanes = [shape for angle in (-90, 0, 90) for shape in place(vane, -34j, angle)]
    return rod("M0 0L0 -34", 7) + vanes + disc(-34j, 10, "trim")


def _burr(rng: Random) -> Part:
    wheel = plate(f"M{cog(rng.choice([6, 8]), 20, 32)}Z", "trim")
    return place(wheel, -42j) + block(-46, 0, 11, "metal", 5) + disc(-42j, 7, "paint")


def _bellows(rng: Random) -> Part:
    half = rng.choice([22, 28])
    side = [complex(half if n % 2 else 13, -2 - 8 * n) for n in range(7)]
    folds = plate(f"M{xy(*side, *(-point.conjugate() for point in reversed(side)))}Z", "paint")
    creases = marks("".join(f"M{-half} {y}L{half} {y}" for y in (-10, -26, -42)))
    return rod("M0 -50L0 -62 -12 -72M0 -62L12 -72", 5, "trim") + folds + creases


def _steps(rng: Random) -> Part:
    hole = rng.choice([circle(-6 - 26j, 7), "M-13 -16L-13 -44 -5 -44 -5 -16Z"])
    return plate(f"M-22 -2L-22 -68 -2 -68 -2 -52 16 -52 16 -36 36 -36 36 -18 10 -2Z{hole}", "metal")


def _fishtail(rng: Random) -> Part:
    notch = rng.choice([-22, -34])
    blade = plate(f"M-7 0Q-14 -28 -38 -48L-16 -66 0 {notch} 16 -66 38 -48Q14 -28 7 0Z", "metal")
    return blade + pair(rod("M17 -64L37 -48", 7, "paint"))


def _gauge(rng: Random) -> Part:
    needle = marks(f"M0 -30L{xy(polar(20, rng.choice([-40, 30])) - 30j)}")
    case = plate("M-8 0L-36 -26C-36 -76 36 -76 36 -26L8 0Z", "paint")
    return case + plate("M-24 -28C-22 -62 22 -62 24 -28Z", "metal") + needle


def _tubes(rng: Random) -> Part:
    tops = rng.choice([(-44, -70, -56), (-68, -42, -68)])
    pipes = [
        place(block(top, -14, 14, "metal") + block(top - 3, top + 7, 19, "paint"), x)
        for x, top in zip((-22, 0, 22), tops, strict=True)
    ]
    return [shape for pipe in pipes for shape in pipe] + block(-20, -4, 68, "wood", 6)


def _stirrup(rng: Random) -> Part:
    feet = rng.choice([(-28, -9, 9, 28), (-26, 0, 26)])
    pegs = rod("".join(f"M{x} -46L{x * 1.3} {abs(x) / 3 - 70}" for x in feet), 9, "rubber")
    return pegs + plate(
        "M0 0Q36 -4 38 -50L-38 -50Q-36 -4 0 0ZM0 -15Q20 -18 22 -37L-22 -37Q-20 -18 0 -15Z", "trim"
    )


def _ratchet(rng: Random) -> Part:
    shelves = rng.choice([(-62, -42, -22), (-62, -30)])
    arms = rod("".join(f"M-16 {y}L22 {y}" for y in shelves), 5)
    pads = [shape for y in shelves for shape in place(block(-7, 7, 18, "trim"), complex(26, y))]
    return arms + pads + plate("M7 0L7 -8 -8 -16 -8 -70Q-34 -70 -32 -36Q-30 -8 -7 0Z", "paint")


HEADS = (
    _pincers,
    _toothed_fan,
    _sieve,
    _funnel,
    _crescent,
    _cam,
    _rotor,
    _burr,
    _bellows,
    _steps,
    _fishtail,
    _gauge,
    _tubes,
    _stirrup,
    _ratchet,
)
