"""Fruit, a flower and a tree."""

from .pen import (
    BROWN,
    GREEN,
    PURPLE,
    RED,
    ROSE,
    YELLOW,
    flat,
    gleam,
    ground,
    line,
    mirrored,
    moved,
    oval,
    patch,
    solid,
    tube,
)

APPLES = {
    "round": "M100 56C60 30 22 62 26 110S70 196 100 180C130 196 170 158 174 110S140 30 100 56Z",
    "tall": "M100 52C66 26 30 50 36 100S72 198 100 180C128 198 158 150 164 100S134 26 100 52Z",
    "wide": "M100 72C56 44 14 76 18 122S70 194 100 180C130 194 178 168 182 122S144 44 100 72Z",
}


def _leaf(x: int, y: int, angle: int, size: float = 1) -> str:
    blade = flat("M0 0C8-20 32-22 46-16C40 2 16 10 0 0Z", GREEN) + line("M4-2L28-10", 1.5)
    return moved(f"translate({x} {y}) rotate({angle}) scale({size})", blade)


def apple(skin: str = RED, build: str = "round", *, leaves: int = 1, tilt: int = 0) -> str:
    top = 36 if build == "wide" else 20
    foliage = [_leaf(104, top + 18, -12), mirrored(_leaf(100, top + 18, 0, 0.8))][:leaves]
    return ground() + moved(
        f"rotate({tilt} 100 120)",
        solid(APPLES[build], skin),
        *foliage,
        line(f"M86 {top + 44}Q100 {top + 53} 114 {top + 44}"),
        tube(f"M100 {top + 45}Q98 {top + 18} 106 {top}", 4, BROWN),
        gleam(f"M64 {top + 52}Q48 {top + 62} 48 {top + 84}", 7),
    )


def banana() -> str:
    return ground(176) + solid(
        "M152 22L170 24 170 48C204 130 110 196 20 148L12 134 22 126C88 136 144 112 153 48Z",
        YELLOW,
        line("M18 137C104 162 172 118 162 50", 2, "#c99a1c"),
        patch("M140 14H180V32H140ZM0 120H22L25 156H0Z", "#7a5230"),
    )


def pear() -> str:
    return (
        ground()
        + _leaf(104, 28, 0)
        + tube("M100 44Q98 24 106 10", 4, BROWN)
        + solid(
            "M100 38C130 38 124 76 140 100C178 146 150 186 100 186S22 146 60 100C76 76 70 38 100 38Z",
            "#cfd654",
        )
        + gleam("M70 112Q56 128 58 144", 7)
    )


def lemon() -> str:
    pores = "".join(oval(x, y, 1.5) for x, y in ((120, 130), (134, 120), (136, 134), (148, 114), (106, 138)))
    peel = "M28 96C46 34 154 34 172 96Q190 100 190 108T172 120C154 178 46 178 28 120Q10 116 10 108T28 96Z"
    return ground(176) + moved(
        "rotate(-16 100 108)", solid(peel, YELLOW), patch(pores, "#c99a1c"), gleam("M52 90Q64 70 88 66", 7)
    )


def strawberry() -> str:
    rows = {82: range(52, 150, 24), 106: range(64, 140, 24), 130: range(76, 130, 24), 154: range(88, 120, 24)}
    seeds = "".join(oval(x, y, 2.5, 4) for y, row in rows.items() for x in row)
    return (
        ground(radius=40)
        + solid(
            "M100 46C190 24 184 110 118 178Q100 194 82 178C16 110 10 24 100 46Z", RED, patch(seeds, YELLOW)
        )
        + tube("M100 40Q100 22 108 12", 5, GREEN)
        + flat("M100 36L66 24 74 40 46 52 78 54 76 72 100 58 124 72 122 54 154 52 126 40 134 24Z", GREEN)
    )


def grapes() -> str:
    rows = {168: [100], 142: [84, 116], 116: [68, 100, 132], 90: [52, 148, 84, 116], 64: [68, 132, 100]}
    grape = solid(oval(0, 0, 19), PURPLE) + gleam("M-10-4Q-9-9-4-10", 3)
    return (
        tube("M100 50Q100 24 88 12", 5, BROWN)
        + _leaf(102, 34, -6, 1.1)
        + "".join(moved(f"translate({x} {y})", grape) for y, row in rows.items() for x in row)
    )


def cherries() -> str:
    cherry = solid("M0-28C-44-48-54 36 0 36S44-48 0-28Z", "#c92a46") + gleam("M-16-18Q-26-12-25 2")
    return (
        ground(radius=72)
        + moved("translate(56 144)", cherry)
        + moved("translate(142 150)", cherry)
        + tube("M56 120Q66 56 112 24Q138 70 142 126", 3, GREEN)
        + _leaf(112, 24, 14, 1.2)
    )


def flower() -> str:
    petal = flat("M0 0C-32-26-18-56 0-56S32-26 0 0Z", ROSE)
    return (
        tube("M100 100V188", 6, GREEN)
        + _leaf(104, 170, -16, 1.1)
        + mirrored(_leaf(104, 178, -16, 1.1))
        + "".join(moved(f"translate(100 66) rotate({angle})", petal) for angle in range(0, 360, 60))
        + solid(oval(100, 66, 20), YELLOW)
    )


def tree() -> str:
    crown = (
        "M48 126C10 128 2 82 30 70C22 38 52 22 70 30C82 2 124 4 134 30C160 22 180 46 170 70"
        "C200 84 188 130 152 126C140 142 112 138 100 130C86 140 60 142 48 126Z"
    )
    return (
        ground()
        + solid("M84 120Q90 168 72 188H128Q110 168 116 120Z", BROWN, line("M98 150v18M106 166v12", 1.8))
        + solid(
            crown,
            GREEN,
            line("M52 84q8 12 20 4M92 52q10 10 20 0M124 92q12 10 22-2M84 106q8 8 18 2", 3, "#35843c"),
        )
    )
