"""Body plans that rest on a bench, and so are always drawn upright."""

from ..kit import Kit
from ..shapes import Part, block, disc, pair, place, plate, polar, rod, xy


def _stand(kit: Kit) -> Part:
    lean, top = kit.variant((80, -100j), (115, -30 - 112j), (40, -24 - 62j))
    foot = kit.variant(
        plate("M-44 14L-44 4Q-14 0 -10 -22L10 -22Q14 0 44 4L44 14Z", "paint") + block(12, 24, 104, "wood"),
        pair(rod("M0 -22Q40 -26 48 14", 9, "trim") + disc(48 + 16j, 11, "rubber")) + kit.joint(-22j),
        plate("M-70 -24L70 -24C50 36 -50 36 -70 -24ZM-34 -8Q0 18 34 -8Z", "wood"),
    )
    end, tail = top + polar(40, lean), top - polar(18, lean)
    arm = rod(f"M0 -20L{xy(top)}M{xy(tail, end)}", 11)
    return kit.knob(tail, lean + 180) + arm + foot + kit.head(end, lean) + kit.joint(top)


def _straddle(kit: Kit) -> Part:
    legs, feet = kit.variant(
        ("M-56 66Q-56 16 0 0Q56 16 56 66", (-56 + 60j, 56 + 60j)),
        ("M-78 44L-66 -14 0 6 66 -14 78 44M0 0L0 44", (-78 + 40j, 40j, 78 + 40j)),
        ("M-30 72L-30 0M0 0L96 0 96 72", (-30 + 66j, 96 + 66j)),
    )
    knobs = [shape for foot in feet for shape in kit.knob(foot, 180)]
    return knobs + rod(f"{legs}M0 0L0 -36", 10) + kit.head(-38j, 0, 1.15) + kit.housing(0)


def _canister(kit: Kit) -> Part:
    tank = kit.variant(
        plate("M-14 -40L-48 44 48 44 14 -40Z", "paint") + block(40, 54, 104, "metal"),
        pair(rod("M18 30L34 70", 8)) + disc(2j, 42, "paint") + block(-4, 8, 92, "metal"),
        plate("M-42 -40Q-6 10 -34 62L34 62Q6 10 42 -40Z", "wood") + block(56, 68, 80, "metal"),
    )
    pipe = rod("M0 22L50 22Q72 22 76 -6", 10)
    return kit.knob(-42j) + pipe + tank + block(-48, -36, 44, "trim") + kit.head(77 - 10j, 20, 1.1)


def _press(kit: Kit) -> Part:
    hinge, lift = kit.variant((-70 - 12j, 26), (-62 - 104j, 80), (-16 - 12j, -35))
    end = hinge + polar(70, lift)
    bed = kit.variant(
        block(0, 18, 176, "wood", 5) + pair(place(block(17, 28, 22, "rubber"), 62)),
        plate("M-76 -104L-48 -104Q-56 -6 0 0L84 0 84 18 -86 18Z", "paint"),
        pair(disc(52 + 28j, 19, "wood") + disc(52 + 28j, 5, "metal")) + block(0, 18, 156, "paint", 8),
    )
    lever = rod(f"M{xy(hinge, end)}", 11) + kit.handle(end, lift)
    return lever + bed + kit.head(54 - 6j, 8, 1.05) + kit.joint(hinge)


def _cart(kit: Kit) -> Part:
    rear, front = kit.variant((36, 17), (13, 20), (16, 32))
    wheels = []
    for x, radius in ((-46, rear), (50, front)):
        hub = complex(x, 40 - radius)
        wheels += disc(hub, radius, "rubber") + disc(hub, radius * 0.55, "trim")
    mast, out = kit.variant((44 - 20j, 35), (-40 - 62j, 70), (-44 - 22j, -35))
    frame = rod(f"M-46 {40 - rear}L0 -14 50 {40 - front}M0 -14L{xy(mast)}", 13, "paint")
    knob = kit.variant(kit.knob(-14j, -out), kit.knob(mast, -70), kit.knob(-14j, -out))
    return knob + frame + wheels + kit.head(mast, out, 1.25)


def _balance(kit: Kit) -> Part:
    tilt = kit.variant(70, 110, 50)
    high, low = polar(46, tilt), polar(-74, tilt)
    trestle = kit.variant(
        plate("M-9 0L-46 92 46 92 9 0ZM0 36L-18 76 18 76Z", "wood"),
        rod("M0 0L0 80", 12, "trim") + plate("M-38 104C-38 54 38 54 38 104Z", "paint"),
        rod("M0 0C56 30 40 96 0 96L-60 96", 14, "paint"),
    )
    weight = rod(f"M{xy(low, low + 24j)}", 4) + place(block(20, 52, 28, "trim", 5), low)
    return trestle + weight + rod(f"M{xy(low, high)}", 11) + kit.head(high, tilt, 1.1) + kit.joint(0)


def _sled(kit: Kit) -> Part:
    runner = kit.variant(
        "M-84 40L56 40C100 40 100 -10 70 -6",
        "M-88 6Q0 76 88 6",
        "M-90 40Q-68 16 -45 40Q-22 60 0 40Q22 16 45 40Q68 60 90 40",
    )
    struts = rod("M-40 34L-24 -14 24 -14 40 34", 9)
    deck = block(-26, -6, 84, "paint", 8)
    top = kit.handle(-34 - 28j, -50) + kit.head(22 - 32j, 15, 1.1)
    return struts + rod(runner, 13, "wood") + top + deck


PLANS = (_stand, _straddle, _canister, _press, _cart, _balance, _sled)
