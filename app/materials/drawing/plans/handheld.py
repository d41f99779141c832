"""Body plans built on a shaft or a pair of arms."""

from ..kit import Kit
from ..shapes import Part, block, circle, disc, marks, pair, place, plate, polar, rod, xy


def _wand(kit: Kit) -> Part:
    side = kit.variant(60, 90, 120)
    return (
        kit.knob(-18j, side) + rod("M0 10L0 -40") + kit.handle(10j) + kit.head(-42j, 0, 1.6) + kit.joint(-16j)
    )


def _elbow(kit: Kit) -> Part:
    bend = kit.variant(75, 100, 120)
    end = polar(66, bend)
    arm = rod(f"M0 62L0 0 {xy(end)}", 10) + rod(f"M0 42L{xy(end * 0.75)}", 4, "trim")
    return kit.knob(0, bend / 2 - 90) + arm + kit.handle(62j) + kit.head(end, bend) + kit.joint(0)


def _fork(kit: Kit) -> Part:
    spread = kit.variant(42, 62, 90)
    left, right = polar(kit.between(36, 62), -spread), polar(46, spread)
    frame = rod(f"M{xy(left, 0, right)}M0 0L0 30", 9)
    return (
        frame + kit.head(left, -spread, 1.1) + kit.other_head(right, spread) + kit.handle(30j) + kit.joint(0)
    )


def _tongs(kit: Kit) -> Part:
    x, bow = kit.variant((20, 30), (26, 62), (17, 16))
    arms = pair(rod(f"M{-x} 36L0 0Q{bow} -8 {bow + 8} -40", 10))
    handles = kit.handle(36j - x, 196) + kit.handle(36j + x, 164)
    return arms + handles + kit.head(-bow - 8 - 42j, -24, 1.05) + kit.knob(bow + 8 - 38j, 20) + kit.joint(0)


def _hairpin(kit: Kit) -> Part:
    x, reach, splay = kit.variant((42, -34, 14), (70, -6, 42), (36, 10, 30))
    spring = rod(f"M{-x} -30L-21 52M21 52L{x} {reach}{circle(58j, 21)}", 9)
    return (
        spring
        + kit.head(-x - 30j, -14, 1.1)
        + kit.other_head(complex(x, reach), splay, 0.9)
        + disc(58j, 14, "wood")
    )


def _brace(kit: Kit) -> Part:
    x = kit.between(48, 64)
    frame = kit.variant(
        f"M0 -44L0 -30 {x} -30 {x} 42 0 42 0 54",
        f"M0 -44Q0 -30 20 -30C{x + 14} -30 {x + 14} 42 20 42L-40 42",
        f"M0 -44L0 -30 {x} -18 {x} 30 {x + 34} 44",
    )
    end = kit.variant(kit.knob(50j, 180), kit.knob(42j - 36, 270), kit.knob(x + 30 + 42j, 112))
    return end + rod(frame, 11) + place(block(-16, 28, 29, "wood", 10), x) + kit.head(-46j, 0, 1.3)


def _linkage(kit: Kit) -> Part:
    low, out = kit.variant((40 + 8j, 0), (42 - 10j, 180), (34 + 26j, -90))
    end = polar(24, out) - low
    links = rod(f"M{xy(low, low + 24j)}M{xy(-low, end)}", 10) + rod(f"M{xy(low, -low)}", 22, "paint")
    return links + kit.handle(low + 24j) + kit.head(end, out, 1.25) + kit.joint(low) + kit.joint(-low)


def _gooseneck(kit: Kit) -> Part:
    neck, end, out = kit.variant(
        ("C0 -84 84 -84", 84 - 26j, 180),
        ("C0 -70 -60 -50 -60 -90C-60 -124 -10 -116", 10 - 112j, 100),
        ("Q0 -64", 50 - 64j, 90),
    )
    hose = rod(f"M0 16L0 -20{neck} {xy(end)}", 13, kit.variant("rubber", "metal", "paint"))
    return kit.knob(-10j, -90) + hose + kit.handle(16j) + kit.head(end, out) + kit.joint(-10j)


def _double_ender(kit: Kit) -> Part:
    bend = kit.variant(40, 70, 100)
    end = polar(18, 180 - bend) + 40j
    grip = plate("M-13 -32Q-40 0 -13 32L13 32Q40 0 13 -32Z", "wood") + marks("M-25 -7L25 -7M-25 7L25 7")
    return (
        rod(f"M0 -40L0 40 {xy(end)}", 9) + grip + kit.head(-40j, 0, 1.3) + kit.other_head(end, 180 - bend, 1)
    )


def _yoke(kit: Kit) -> Part:
    frame, x, out = kit.variant(
        ("M-50 -8L-50 24 50 24 50 -8", 50, 0),
        ("M-34 -8Q0 50 34 -8M0 20L0 24", 34, 55),
        ("M-58 -8C-58 -60 0 -50 0 24C0 -50 58 -60 58 -8", 58, 170),
    )
    heads = kit.head(-x - 8j, -out, 1) + kit.head(x - 8j, out, 1)
    return rod(f"{frame}M0 24L0 44", 12, "paint") + kit.handle(44j) + heads + kit.joint(24j)


def _crossbar(kit: Kit) -> Part:
    x, y = kit.variant((30, 0), (34, 26), (28, -24))
    out = 90 + y * 1.4
    handles = pair(kit.handle(complex(x, y), out))
    return rod(f"M{-x} {y}L0 0 {x} {y}M0 0L0 -56", 11) + handles + kit.head(-58j, 0, 1.35) + kit.housing(0)


def _sprig(kit: Kit) -> Part:
    spots = kit.variant(
        ((-10j, 75), (30j, 75), (-50j, 75)),
        ((-30j, 115), (-30j, -115), (20j, 115), (20j, -115)),
        ((-34j, -90), (22j, 90), (-34j, 90)),
    )
    twigs = "".join(f"M{xy(at, at + polar(22, out))}" for at, out in spots)
    knobs = [shape for at, out in spots for shape in kit.knob(at + polar(16, out), out)]
    return knobs + rod(twigs, 8) + block(-68, 48, 27, "wood", 7) + kit.head(-70j, 0, 1.2) + kit.handle(50j)


def _meander(kit: Kit) -> Part:
    pipe, start, grip, end, out = kit.variant(
        ("L-56 -24C-56 -62 0 -62 0 -24L0 24C0 62 56 62", -56 + 6j, 180, 56 + 0j, 0),
        ("L-40 40C80 40 60 -56 6 -44C-40 -30 -10 60", -50 + 40j, 270, 64 + 74j, 100),
        ("L-40 30 -40 -10 0 -10 0 -50", -70 + 30j, 270, 30 - 50j, 90),
    )
    return (
        rod(f"M{xy(start)}{pipe} {xy(end)}", 15, "trim") + kit.handle(start, grip) + kit.head(end, out, 1.4)
    )


def _squeezer(kit: Kit) -> Part:
    gape = kit.variant(26, 48, 75)
    lever = plate("M-10 0Q-20 60 -12 124Q0 134 12 124Q4 60 10 0Z", "paint")
    brace = rod(f"M0 62Q{xy(polar(92, 180 - gape / 2), polar(62, 180 - gape))}", 6, "trim")
    levers = place(lever, 0, 0) + place(lever, 0, -gape, flip=True)
    out = kit.variant(-60, -24, -38)
    return brace + levers + kit.head(polar(34, out), out, 1.25) + kit.housing(0)


def _caliper(kit: Kit) -> Part:
    leg, tip = kit.variant(
        ("M-8 -8C70 -20 96 60 40 116L30 108C66 60 50 14 -8 10Z", 35 + 112j),
        ("M-8 -8L78 -8 96 80 80 84 60 14 -8 12Z", 88 + 84j),
        ("M-8 -6C60 -10 20 90 92 84L94 98C0 116 36 16 -8 12Z", 94 + 90j),
    )
    other = rod("M0 0L-38 46", 12, "wood") + kit.head(-40 + 50j, 205, 1.15)
    return kit.knob(-8j, -15) + other + plate(leg, "paint") + disc(tip, 11, "rubber") + kit.joint(0)


PLANS = (
    _wand,
    _elbow,
    _fork,
    _tongs,
    _hairpin,
    _brace,
    _linkage,
    _gooseneck,
    _double_ender,
    _yoke,
    _crossbar,
    _sprig,
    _meander,
    _squeezer,
    _caliper,
)
