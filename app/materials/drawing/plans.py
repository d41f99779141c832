"""Body plans: the frames that carry a tool's heads and handles."""

from collections.abc import Callable

from .kit import Kit
from .shapes import Part, block, circle, cog, disc, marks, pair, place, plate, polar, rod, xy


def _wand(kit: Kit) -> Part:
    side = kit.between(55, 110)
    return (
        kit.knob(-18j, side) + rod("M0 10L0 -40") + kit.handle(10j) + kit.head(-42j, 0, 1.6) + kit.joint(-16j)
    )


def _elbow(kit: Kit) -> Part:
    bend = kit.between(60, 115)
    end = polar(52, bend)
    arm = rod(f"M0 62L0 0 {xy(end)}", 10) + rod(f"M0 42L{xy(end * 0.75)}", 4, "trim")
    return kit.knob(0, bend / 2 - 90) + arm + kit.handle(62j) + kit.head(end, bend) + kit.joint(0)


def _fork(kit: Kit) -> Part:
    spread = kit.between(42, 62)
    left, right = polar(kit.between(36, 62), -spread), polar(46, spread)
    frame = rod(f"M{xy(left, 0, right)}M0 0L0 30", 9)
    return (
        frame + kit.head(left, -spread, 1.1) + kit.other_head(right, spread) + kit.handle(30j) + kit.joint(0)
    )


def _tongs(kit: Kit) -> Part:
    x = kit.between(36, 48)
    arms = pair(rod(f"M{-x} 44Q{-x + 8} 20 0 0Q{x - 6} -14 {x} -36", 9))
    handles = kit.handle(44j - x, 194) + kit.handle(44j + x, 166)
    return arms + handles + kit.head(-x - 36j, -20, 1) + kit.knob(x - 34j, 20) + kit.joint(0)


def _hairpin(kit: Kit) -> Part:
    x, short = kit.between(38, 50), kit.between(-50, -20)
    spring = rod(f"M{-x} -50L-19 56C-8 100 40 76 14 52C-20 30 -34 90 4 84Q20 80 23 54L{x} {short}", 7)
    pads = place(block(-20, 20, 19, "wood", 7), -x / 2 - 9, -12)
    return spring + pads + kit.head(-x - 50j, -12, 1.05) + kit.other_head(complex(x, short), 14)


def _clamp(kit: Kit) -> Part:
    depth = kit.between(84, 104)
    frame = plate(
        f"M14 -70C{-depth - 24} -104 {-depth - 24} 104 14 70L14 50C{8 - depth} 74 {8 - depth} -74 14 -50Z",
        "paint",
    )
    screw = (
        block(-88, -30, 11, "metal")
        + marks("M-5 -38L5 -41M-5 -45L5 -48M-5 -78L5 -81")
        + block(-32, -22, 32, "trim")
    )
    return screw + kit.knob(-82j) + frame + kit.head(14 + 58j, kit.between(50, 100), 1.1) + kit.joint(60j)


def _brace(kit: Kit) -> Part:
    x = kit.between(48, 70)
    frame = rod(
        f"M0 -48L0 -42Q0 -30 12 -30L{x - 12} -30Q{x} -30 {x} -18L{x} 30Q{x} 42 {x - 12} 42L12 42Q0 42 0 54L0 62",
        9,
    )
    return frame + place(block(-16, 28, 25, "wood", 10), x) + kit.knob(58j, 180) + kit.head(-48j, 0, 1.25)


def _stand(kit: Kit) -> Part:
    lean = kit.between(60, 125)
    top = -100j
    end = top + polar(46, lean)
    foot = plate("M-44 14L-44 4Q-14 0 -10 -22L10 -22Q14 0 58 4L58 14Z", "paint") + place(
        block(12, 24, 116, "wood"), 7
    )
    arm = rod(f"M0 -16L{xy(top)}M{xy(top - polar(24, lean), end)}", 9)
    return (
        arm + foot + kit.knob(top - polar(20, lean), lean + 180) + kit.head(end, lean, 1.1) + kit.joint(top)
    )


def _straddle(kit: Kit) -> Part:
    x = kit.between(48, 74)
    legs = rod(f"M{-x} 78Q{-x} 20 0 0Q{x} 20 {x} 78M0 0L0 -34", 9) + rod(
        f"M{10 - x} 46L{x - 10} 46", 4, "trim"
    )
    return legs + kit.knob(70j - x, 180) + kit.knob(70j + x, 180) + kit.head(-36j, 0, 1.15) + kit.housing(0)


def _hub(kit: Kit) -> Part:
    first, second = kit.between(-70, -20), kit.between(55, 100)
    ends = polar(48, first), polar(46, second)
    spokes = rod(f"M{xy(ends[0], 0, ends[1])}M0 0L0 46", 10)
    heads = kit.head(ends[0], first, 1.05) + kit.other_head(ends[1], second)
    return spokes + heads + kit.handle(46j) + kit.housing(0)


def _hoop(kit: Kit) -> Part:
    gap = kit.between(30, 80)
    rim = rod(
        f"M{xy(polar(62, 180))}"
        + _arc(62, 180, 360 - gap / 2)
        + f"M{xy(polar(62, 180))}"
        + _arc(62, 180, gap / 2),
        10,
        "paint",
    )
    tips = plate(circle(polar(62, gap / 2), 10) + circle(polar(62, -gap / 2), 10), "trim")
    side = kit.between(110, 180)
    return rod("M0 60L0 40") + kit.handle(polar(70, side), side) + rim + tips + kit.head(40j, 0, 1.05)


def _triangle(kit: Kit) -> Part:
    apex = complex(kit.between(-30, 30), -52)
    frame = (
        rod(f"M-56 40L{xy(apex)} 56 40", 9)
        + rod("M-56 40L56 40", 7)
        + place(block(-30, 30, 23, "wood", 9), 40j, 90)
    )
    ends = kit.head(apex - 16j, apex.real, 1.1) + kit.knob(56 + 40j, 115)
    return frame + ends + kit.joint(apex) + plate(circle(40j - 56, 10) + circle(40j + 56, 10), "trim")


def _linkage(kit: Kit) -> Part:
    low, high = complex(kit.between(26, 44), 14), complex(-kit.between(26, 44), -14)
    links = rod(f"M{xy(low, high)}", 15, "paint") + rod(f"M{xy(low, low + 30j)}M{xy(high, high - 28j)}", 9)
    return links + kit.handle(low + 30j) + kit.head(high - 28j, 0, 1.25) + kit.joint(low) + kit.joint(high)


def _gooseneck(kit: Kit) -> Part:
    x = kit.between(74, 96)
    neck = rod(f"M0 40L0 -20C0 -92 {x} -92 {x} -30", 10, kit.rng.choice(["metal", "rubber"]))
    return kit.knob(-10j, -90) + neck + kit.handle(40j) + kit.head(x - 26j, 180) + kit.joint(-10j)


def _canister(kit: Kit) -> Part:
    top = kit.between(20, 38)
    tank = plate(f"M{-top} -40Q-46 0 -40 46L40 46Q46 0 {top} -40Z", "paint")
    bands = block(-48, -36, 2 * top + 10, "metal") + block(40, 54, 90, "metal") + disc(4j, 13, "trim")
    pipes = rod("M30 22Q72 26 72 -14", 9) + rod("M-36 14L-54 14", 8)
    return (
        pipes
        + kit.knob(-48 + 14j, -90)
        + kit.other_head(-54j, 0, 0.75)
        + tank
        + bands
        + kit.head(74 - 18j, 25, 1)
    )


def _bridge(kit: Kit) -> Part:
    x = kit.between(66, 80)
    arch = plate(
        f"M{-x - 9} 40C{-x} -70 {x} -70 {x + 9} 40L{x - 9} 40C{x - 16} -42 {16 - x} -42 {9 - x} 40Z", "wood"
    )
    feet = pair(place(block(36, 48, 36, "rubber"), x))
    return (
        rod("M0 -52L0 0")
        + kit.handle(-54j, 0)
        + arch
        + feet
        + kit.head(-2j, 180, 1.1)
        + disc(-32j, 5, "trim")
    )


def _rail(kit: Kit) -> Part:
    x = kit.between(-56, 0)
    beam = block(-10, 10, 170, "wood", 5) + marks("M-20 -9L-20 0M-6 -9L-6 0M8 -9L8 0M22 -9L22 0")
    heads = kit.head(-56 - 20j, 0, 1.1) + kit.other_head(58 - 18j)
    return rod(f"M{-x} 0L{-x} 20") + kit.handle(20j - x) + beam + heads + kit.joint(-56) + kit.joint(58)


def _press(kit: Kit) -> Part:
    lift = kit.between(38, 62)
    hinge = -70 - 12j
    end = hinge + polar(96, lift)
    bed = place(block(0, 18, 176, "wood", 5), 5) + pair(place(block(17, 28, 22, "rubber"), 62))
    spring = rod(f"M-22 0L-34 -9 -14 -16 -38 -25 -18 -33 {xy(hinge + polar(52, lift))}", 3.5, "trim")
    lever = rod(f"M{xy(hinge, end)}", 10) + kit.handle(end, lift)
    return spring + lever + bed + kit.head(56 - 6j, 8, 0.95) + kit.joint(hinge)


def _lattice(kit: Kit) -> Part:
    x = kit.between(30, 44)
    bars = pair(rod(f"M0 -56L{x} -26 {-x} 34 {-x} 44", 9, "trim"))
    pins = plate("".join(circle(at, 6.5) for at in (x - 26j, -x - 26j, 4j)), "paint")
    return bars + pins + kit.knob(40j - x, 180) + kit.handle(48j + x) + kit.head(-60j)


def _quadrant(kit: Kit) -> Part:
    swing = kit.between(15, 70)
    sector = plate(f"M-10 10L{cog(7, 84, 95, -8, 98)}ZM14 -14L14 -60Q52 -52 60 -14Z", "paint")
    end = polar(108, swing)
    arm = rod(f"M0 0L{xy(end)}", 9) + rod("M0 0L-18 0")
    return sector + arm + kit.handle(-20, 270) + kit.head(end, swing, 1) + kit.joint(0)


def _slab(kit: Kit) -> Part:
    body = plate(
        kit.rng.choice(
            [
                "M-50 -30L40 -30Q62 -30 62 -6C62 70 -10 74 -30 40Q-34 14 -50 4ZM-8 10C-8 48 40 42 40 4Q16 -4 -8 10Z",
                "M-50 -30L60 -30Q40 14 62 60L-14 60Q-14 14 -50 4ZM6 -2L8 42 34 42Q24 20 28 -2Z",
            ]
        ),
        "wood",
    )
    strap = place(block(-38, -24, 118, "metal"), 5)
    return kit.knob(-46 - 10j, -100) + body + strap + kit.head(kit.between(-30, 36) - 44j, 0, 1.25)


def _pulleys(kit: Kit) -> Part:
    far = kit.between(84, 104)
    belt = rod(f"M-8 -38L{far + 3} -17M-8 38L{far + 3} 17", 4, "rubber")
    wheel = rod("M0 -34L0 34M-34 0L34 0", 4) + rod(circle(0, 35), 9, "paint")
    frame = rod(f"M0 0L{far} 0M{far} -30L{far} 30", 8) + disc(0, 9, "trim")
    return (
        belt
        + wheel
        + frame
        + kit.handle(far + 30j)
        + kit.head(far - 32j, 0, 1.05)
        + disc(far, 19, "wood")
        + disc(far, 5, "metal")
    )


def _double_ender(kit: Kit) -> Part:
    bend = kit.between(20, 65)
    end = polar(26, 180 - bend) + 40j
    grip = plate("M-11 -32Q-24 0 -11 32L11 32Q24 0 11 -32Z", "wood") + marks("M-16 -7L16 -7M-16 7L16 7")
    return (
        rod(f"M0 -40L0 40 {xy(end)}", 9) + grip + kit.head(-40j, 0, 1.3) + kit.other_head(end, 180 - bend, 1)
    )


def _yoke(kit: Kit) -> Part:
    x = kit.between(46, 62)
    frame = rod(f"M{-x} -30C{-x} 44 {x} 44 {x} -30M0 26L0 44", 11, "paint")
    return frame + kit.handle(46j) + kit.head(-x - 32j, -8, 1) + kit.head(x - 32j, 8, 1) + kit.joint(25j)


def _arc(radius: float, first: float, last: float) -> str:
    step = (last - first) / 4
    reach = radius / -polar(1, step / 2).imag
    return "".join(
        f"Q{xy(polar(reach, first + step * (n + 0.5)), polar(radius, first + step * (n + 1)))}"
        for n in range(4)
    )


ANY_WAY_UP = tuple(range(0, 360, 15))
SLANTED = (-135, -60, -45, -30, 30, 45, 60, 135)
UPRIGHT = (0,)

PLANS: dict[Callable[[Kit], Part], tuple[int, ...]] = {
    _wand: SLANTED,
    _elbow: ANY_WAY_UP,
    _fork: ANY_WAY_UP,
    _tongs: ANY_WAY_UP,
    _hairpin: ANY_WAY_UP,
    _clamp: ANY_WAY_UP,
    _brace: SLANTED,
    _stand: UPRIGHT,
    _straddle: UPRIGHT,
    _hub: ANY_WAY_UP,
    _hoop: ANY_WAY_UP,
    _triangle: ANY_WAY_UP,
    _linkage: ANY_WAY_UP,
    _gooseneck: ANY_WAY_UP,
    _canister: UPRIGHT,
    _bridge: (-30, 0, 0, 30),
    _rail: ANY_WAY_UP,
    _press: UPRIGHT,
    _lattice: SLANTED,
    _quadrant: ANY_WAY_UP,
    _slab: ANY_WAY_UP,
    _pulleys: ANY_WAY_UP,
    _double_ender: SLANTED,
    _yoke: ANY_WAY_UP,
}
"""Each plan, with the angles at which it may be shown."""
