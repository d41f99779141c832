"""Body plans built on a frame or a plate."""

from ..kit import Kit
from ..shapes import Part, block, circle, disc, marks, pair, place, plate, rod, xy


def _clamp(kit: Kit) -> Part:
    frame = kit.variant(
        "M14 -70C-118 -104 -118 104 14 70L14 50C-86 74 -86 -74 14 -50Z",
        "M14 -70L-80 -70Q-92 -70 -92 -58L-92 58Q-92 70 -80 70L14 70 14 50 -68 50 -68 -50 14 -50Z",
        "M14 -70L-10 -70 -104 -10Q-112 0 -104 10L-10 70 14 70 14 50 -6 48 -54 0 -6 -48 14 -50Z"
        + circle(-80, 8),
    )
    screw = block(-88, -26, 12, "metal") + marks("M-5 -34L5 -37M-5 -41L5 -44") + block(-28, -17, 34, "trim")
    head = kit.head(16 + 58j, kit.between(60, 110), 1.1)
    return kit.knob(-78j) + screw + plate(frame, "paint") + head + kit.joint(60j)


def _hoop(kit: Kit) -> Part:
    rim, tip = kit.variant(
        ("M0 62C76 62 84 -44 28 -60", 28 - 60j),
        ("M0 62L46 62 72 0 50 -58", 50 - 58j),
        ("M0 62L56 62Q68 62 68 50L68 -8", 68 - 8j),
    )
    half = rod(rim, 12, "paint") + disc(tip, 11, "trim")
    return rod("M0 72L0 40") + pair(half) + kit.handle(76j) + kit.joint(62j) + kit.head(36j, 0, 1.1)


def _triangle(kit: Kit) -> Part:
    x, apex = kit.variant((56, -44j), (50, -50 - 40j), (74, -14j))
    frame = rod(f"M{-x} 40L{xy(apex)} {x} 40Z", 11) + place(block(-32, 32, 27, "wood", 9), 40j, 90)
    pins = plate(circle(40j - x, 12) + circle(40j + x, 12), "trim")
    return kit.knob(x + 40j, 115) + frame + kit.head(apex - 16j, apex.real / 2) + kit.joint(apex) + pins


def _bridge(kit: Kit) -> Part:
    arch, left, right = kit.variant(
        ("M-82 40C-74 -70 74 -70 82 40L64 40C58 -42 -58 -42 -64 40Z", -73 + 40j, 73 + 40j),
        ("M-80 70L-62 -44 62 -44 80 70 62 70 46 -22 -46 -22 -62 70Z", -71 + 70j, 71 + 70j),
        ("M-70 84L-70 -44 92 -44 92 0 72 0 72 -22 -50 -22 -50 84Z", -60 + 84j, 82),
    )
    feet = place(block(-4, 9, 36, "rubber"), left) + place(block(-4, 9, 36, "rubber"), right)
    top = kit.variant(kit.handle(-52j, 0), kit.knob(-42j), kit.handle(-54j, 0))
    return (
        rod("M0 -52L0 0") + top + plate(arch, "wood") + feet + kit.head(-2j, 180, 1.1) + disc(-33j, 5, "trim")
    )


def _rail(kit: Kit) -> Part:
    beam = block(-12, 12, 150, "wood", 5) + marks("M-20 -11L-20 0M-6 -11L-6 0M8 -11L8 0M22 -11L22 0")
    handle = kit.variant(kit.handle(16j), kit.handle(80, 90), kit.handle(52 + 20j))
    other = kit.variant(kit.other_head(52 - 18j), kit.other_head(52 + 18j, 180), kit.knob(52 - 12j))
    return beam + handle + other + kit.head(-52 - 20j, 0, 1.15) + kit.joint(-52) + kit.joint(52)


def _lattice(kit: Kit) -> Part:
    x, y = kit.variant((40, 24), (58, 16), (28, 30))
    bars = pair(rod(f"M0 {-2 * y}L{x} {-y} {-x} {y}", 13, "wood"))
    pins = plate("".join(circle(at, 8) for at in (x - y * 1j, -x - y * 1j, 0)), "trim")
    ends = kit.variant(
        kit.knob(y * 1j - x, 180) + kit.knob(y * 1j + x, 180),
        kit.handle(y * 1j - x) + kit.handle(y * 1j + x),
        place(block(y - 6, y + 16, 110, "paint", 10)),
    )
    return bars + pins + ends + kit.head(-2j * y - 6j, 0, 1.25)


def _slab(kit: Kit) -> Part:
    body = kit.variant(
        "M-54 -28L64 -28C76 60 -6 70 -26 30Q-32 8 -54 4ZM-6 0C-8 40 42 36 44 0Z",
        "M-54 -28L64 -28 64 -6Q24 -6 30 30Q34 50 62 56L56 72Q4 66 4 20Q4 -2 -20 -2L-34 40 -54 40Z",
        "M-54 -28L64 -28Q70 20 44 20L-34 20Q-60 20 -54 -28Z"
        + "".join(circle(x - 2j, 11) for x in (-28, 5, 38)),
    )
    strap = place(block(-38, -24, 126, "metal"), 5)
    return (
        kit.knob(-50 - 10j, -90) + plate(body, "wood") + strap + kit.head(kit.between(-30, 40) - 44j, 0, 1.25)
    )


def _bow(kit: Kit) -> Part:
    back = kit.variant(
        "M-70 0C-70 -90 70 -90 70 0", "M-70 0L-70 -80Q10 -80 70 0", "M-70 0L-40 -48 40 -48 70 0"
    )
    spring = rod("M-70 0L-44 0 -36 -12 -22 12 -8 -12 6 12 20 -12 34 12 42 0 70 0", 5, "trim")
    ends = kit.handle(-70 + 14j, kit.variant(180, 240, 200)) + kit.head(
        72 + 14j, kit.variant(150, 170, 120), 1.05
    )
    return spring + rod(back, 14, "wood") + ends + kit.joint(-70) + kit.joint(70)


def _ladder(kit: Kit) -> Part:
    top, foot = kit.variant((22, 52), (52, 20), (32, 32))
    rungs = "".join(f"M{-x} {y}L{x} {y}" for y in (-4, 26, 56) for x in [top + (foot - top) * (y + 36) / 110])
    rails = pair(rod(f"M{top} -36L{foot} 74", 12, "wood") + disc(foot + 76j, 10, "rubber"))
    beam = block(-46, -28, 2 * top + 24, "paint", 6)
    return kit.knob(-(top + foot) / 2 + 14j, -90) + rod(rungs, 6) + rails + beam + kit.head(-52j, 0, 1.25)


def _frame(kit: Kit) -> Part:
    x, y = kit.variant((48, 50), (72, 26), (28, 56))
    sliders = place(block(-12, 12, 26, "trim"), -x / 3) + rod(
        f"M{-x} {-y}L{x} {-y} {x} {y} {-x} {y}Z", 12, "paint"
    )
    grip = kit.variant(
        kit.handle(complex(-x - 6, y + 6), 225), kit.handle(complex(x - 8, y + 10)), kit.handle(-x - 10, 270)
    )
    head = kit.variant(kit.head(x + 12, 90), kit.head(complex(14 - x, -y - 12)), kit.head(x + 12 - 40j, 90))
    return rod(f"M{-x} 0L{x} 0", 6) + sliders + grip + head


def _plaque(kit: Kit) -> Part:
    sheet, mount = kit.variant(
        ("M-70 40L-70 -50 -40 -50 70 20 70 40ZM-48 -24L-48 20 20 20Z", kit.head(20 - 18j, 32)),
        (
            "M-64 -34L64 -34 76 44 50 44Q46 8 30 8Q14 8 12 30L-10 30Q-12 0 -30 2L-64 8Z",
            kit.head(36 - 40j),
        ),
        (
            "M-70 -20Q0 -60 70 -20C76 60 26 60 26 10C26 62 -26 62 -26 10C-26 60 -76 60 -70 -20Z",
            kit.head(-46j),
        ),
    )
    return kit.handle(-70 - 16j, 270) + plate(sheet, "paint") + mount + disc(-54 - 20j, 5, "trim")


PLANS = (_clamp, _hoop, _triangle, _bridge, _rail, _lattice, _slab, _bow, _ladder, _frame, _plaque)
