"""Handles, which hang down from the origin; small knobs, which point up; and joints, centred on it."""

from .shapes import Part, block, circle, cog, disc, marks, plate, polar, rod, xy

COLLAR = block(-6, 7, 17, "trim")

HANDLES: tuple[Part, ...] = (
    plate(
        "M-9 4C-18 8 -8 18 -10 26C-12 36 -17 48 -16 60C-14 76 14 76 16 60C17 48 12 36 10 26C8 18 18 8 9 4Z",
        "wood",
    )
    + marks("M-14 54L14 54M-14 60L14 60"),
    block(4, 68, 25, "rubber", 7)
    + marks("M-12 22L12 22M-12 33L12 33M-12 44L12 44")
    + block(58, 70, 31, "paint"),
    plate(f"M-9 4L-17 62Q-17 72 -7 72L7 72Q17 72 17 62L9 4Z{circle(58j, 6)}", "wood"),
    rod("M-23 50C-30 -8 30 -8 23 50", 6) + block(43, 60, 62, "wood", 8),
    plate("M-10 4L-12 66Q0 76 14 66Q18 58 11 53Q19 45 11 38Q19 30 11 23L10 4Z", "paint"),
    block(4, 72, 24, "wood", 6) + plate(circle(24j, 3.5) + circle(54j, 3.5), "trim"),
    plate(
        "M-8 4C-8 24 -26 34 -24 54Q0 70 24 54C26 34 8 24 8 4ZM0 28Q-14 40 -13 49Q0 56 13 49Q14 40 0 28Z",
        "paint",
    ),
    plate("M-8 4Q-8 26 -22 34L-22 52 -11 60 11 60 22 52 22 34Q8 26 8 4Z", "wood")
    + marks("M-9 37L-9 54M9 37L9 54"),
)

KNOBS: tuple[Part, ...] = (
    rod("M0 0L0 -20", 6) + disc(-27j, 12, "wood"),
    rod("M0 0L0 -18", 6) + plate("M-8 -12L-24 -24 -20 -38 -7 -26 7 -26 20 -38 24 -24 8 -12Z", "trim"),
    rod("M0 0L0 -18", 6) + block(-32, -16, 34, "paint") + marks("M-8 -30L-8 -18M0 -30L0 -18M8 -30L8 -18"),
    rod(f"M0 0L0 -14{circle(-27j, 12)}", 5.5, "trim"),
    block(-46, -20, 15, "wood", 6) + rod("M0 0L0 -18", 6),
    rod("M0 0L0 -16", 6) + plate("M-6 -14Q-18 -20 -20 -33L20 -33Q18 -20 6 -14Z", "rubber"),
)

JOINTS: tuple[Part, ...] = (
    disc(0, 15, "paint") + disc(0, 5, "metal"),
    disc(0, 13, "trim") + marks("M-6 -4L6 4"),
    plate(f"M{xy(*(polar(17, angle) for angle in range(0, 360, 60)))}Z", "paint") + disc(0, 6, "trim"),
    block(-14, 14, 28, "wood", 5) + disc(0, 5, "metal"),
)

HOUSINGS: tuple[Part, ...] = (
    plate(f"M{cog(9, 27, 35)}Z", "paint") + disc(0, 12, "metal"),
    disc(0, 32, "wood") + disc(0, 20, "trim") + marks("M0 0L9 -11"),
    block(-28, 28, 56, "paint", 10) + marks("M-14 -11L14 -11M-14 0L14 0M-14 11L14 11"),
    plate(f"M{xy(*(polar(35, angle) for angle in range(0, 360, 60)))}Z", "trim") + disc(0, 14, "rubber"),
)
