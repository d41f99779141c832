"""Body plans built on a wheel, a drum or a barrel."""

from ..kit import Kit
from ..shapes import Part, block, circle, cog, disc, place, plate, polar, rod, xy


def _hub(kit: Kit) -> Part:
    first, second = kit.variant((-60, 60), (-20, 105), (-100, -10))
    ends = polar(48, first), polar(46, second)
    spokes = rod(f"M{xy(ends[0], 0, ends[1])}M0 0L0 46", 10)
    heads = kit.head(ends[0], first, 1.05) + kit.other_head(ends[1], second)
    return spokes + heads + kit.handle(46j) + kit.housing(0)


def _quadrant(kit: Kit) -> Part:
    sector, swing = kit.variant(
        (f"M-10 10L{cog(7, 74, 85, -8, 98)}ZM14 -14L14 -52Q46 -46 52 -14Z", 20),
        (f"M0 14L{cog(10, 58, 69, -100, 100)}Z{circle(-30 - 20j, 11)}{circle(30 - 20j, 11)}", 0),
        (f"M-10 10L{cog(4, 96, 108, 50, 100)}Z{circle(64 - 16j, 13)}", -10),
    )
    end = polar(kit.variant(94, 78, 54), swing)
    arm = rod(f"M0 22L0 0 {xy(end)}", 10)
    return plate(sector, "paint") + arm + kit.handle(22j) + kit.head(end, swing, 1.1) + kit.joint(0)


def _pulleys(kit: Kit) -> Part:
    far = kit.variant(92, 76, 74)
    belt = rod(f"M-8 -36L{far + 3} -17M-8 36L{far + 3} 17", 5, "rubber")
    wheel = kit.variant(
        rod("M0 -34L0 34M-34 0L34 0", 5) + rod(circle(0, 34), 10, "paint"),
        disc(0, 38, "paint"),
        plate(circle(0, 39) + "".join(circle(polar(23, angle), 9) for angle in (30, 150, 270)), "trim"),
    )
    grip, out = kit.variant((kit.handle(far + 24j), 0), (kit.handle(-42, 270), 50), (kit.knob(36j, 180), -10))
    frame = rod(f"M0 0L{far} 0 {xy(far + polar(28, out))}", 9) + disc(0, 10, "wood")
    pulley = disc(far, 20, "wood") + disc(far, 5, "metal")
    return belt + grip + wheel + frame + kit.head(far + polar(30, out), out, 1.1) + pulley


def _crank(kit: Kit) -> Part:
    turn = kit.variant(70, 150, 110)
    elbow = polar(74, turn)
    arm = rod(f"M0 0L{xy(elbow)}", 12, "trim") + disc(0, 9, "metal")
    drum = kit.variant(
        disc(0, 44, "wood") + disc(0, 30, "paint"),
        block(-36, 36, 72, "paint", 8),
        plate(f"M{cog(12, 40, 49)}Z", "paint"),
    )
    grip = kit.handle(elbow, turn + 75)
    return rod("M0 0L0 -54", 12) + drum + arm + grip + disc(elbow, 11, "metal") + kit.head(-56j, 0, 1.15)


def _pump(kit: Kit) -> Part:
    width, out = kit.variant((44, 90), (66, 125), (36, 50))
    end = polar(width / 2 + 26, out) - 16j
    barrel = (
        block(-44, 40, width, "paint", 6)
        + block(-52, -38, width + 12, "trim")
        + block(34, 46, width + 12, "trim")
    )
    pipes = rod(f"M0 -16L{xy(end)}M0 40L0 72", 11)
    plunger = place(block(-36, 36, 19, "wood", 8), 78j, 90)
    return pipes + kit.knob(-48j) + plunger + barrel + kit.head(end, out)


def _dial(kit: Kit) -> Part:
    pegs = kit.variant((130, 180, 230), (100, 190), (72, 144, 216, 288))
    knobs = [shape for angle in pegs for shape in kit.knob(polar(40, angle), angle)]
    spokes = rod("".join(f"M0 0L{xy(polar(40, angle))}" for angle in (0, 120, 240)), 7)
    return knobs + spokes + rod(circle(0, 40), 13, "paint") + kit.head(-52j) + kit.joint(0)


def _horn(kit: Kit) -> Part:
    body, lip, at, angle = kit.variant(
        ("M-9 -50C-30 40 10 84 84 90L98 6C40 14 9 0 9 -50Z" + circle(54 + 48j, 17), 96, 91 + 48j, 100),
        ("M-9 -50Q-10 20 -62 56L62 56Q10 20 9 -50Z" + circle(28j, 12), 134, 60j, 0),
        ("M-9 -50L-9 -18 -70 16 -30 70 30 70 70 16 9 -18 9 -50ZM0 4L-36 22 -18 48 18 48 36 22Z", 80, 72j, 0),
    )
    mouth = place(block(-6, 6, lip, "trim"), at, angle)
    return kit.knob(-34j, -80) + plate(body, "paint") + mouth + kit.head(-52j, 0, 1.15)


PLANS = (_hub, _quadrant, _pulleys, _crank, _pump, _dial, _horn)
