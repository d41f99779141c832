"""Things about the house."""

from .pen import (
    BLUE,
    BROWN,
    CREAM,
    GREY,
    PURPLE,
    RED,
    SILVER,
    SKY,
    TEAL,
    WHITE,
    YELLOW,
    both_sides,
    box,
    flat,
    gleam,
    ground,
    line,
    moved,
    oval,
    patch,
    solid,
    tube,
)


def ball() -> str:
    panels = (
        flat("M78 62C40 64 20 90 16 120L10 40 70 10Q66 40 78 62Z", RED)
        + flat("M78 62Q106 34 140 30L200 60 184 116C160 72 116 56 78 62Z", BLUE)
        + flat("M78 62C126 92 146 140 138 186L66 196C50 140 56 92 78 62Z", YELLOW)
    )
    return ground() + solid(oval(100, 104, 82), WHITE, panels) + flat(oval(78, 62, 11, 9), WHITE)


def balloon() -> str:
    return (
        line("M100 140C84 158 118 170 98 194")
        + flat("M100 128L91 142H109Z", PURPLE)
        + solid("M100 8C174 8 168 104 100 132C32 104 26 8 100 8Z", PURPLE)
        + gleam("M84 26Q66 34 64 56", 7)
    )


def book() -> str:
    page = "M100 56Q62 32 20 46V148Q62 134 100 158Z"
    return (
        ground(176, 80)
        + flat("M8 56H192V162H116Q100 174 84 162H8Z", RED)
        + both_sides(solid(page, WHITE))
        + flat("M32 60Q60 54 88 68V104Q60 90 32 96Z", SKY)
        + flat(oval(60, 77, 9), YELLOW)
        + line("M32 112Q60 106 88 120M32 128Q60 122 88 136", 3, GREY)
        + line("".join(f"M168 {y}Q140 {y - 6} 112 {y + 8}" for y in range(64, 130, 16)), 3, GREY)
    )


def chair() -> str:
    wood = "#cf9152"
    return (
        ground(186)
        + tube("M62 14V170M122 14V170", 9, BROWN)
        + flat(box(54, 20, 76, 20, 6) + box(54, 56, 76, 16, 6), wood)
        + tube("M84 126V184M146 126V184", 9, wood)
        + flat("M54 100H128L156 120V131H78L54 111Z", wood)
        + flat("M54 100H128L156 120H78Z", "#e6b577")
        + line("M78 120V131")
    )


def cup() -> str:
    dots = "".join(oval(x, y, 7) for x, y in ((52, 98), (86, 108), (120, 98), (68, 138), (104, 138)))
    return (
        ground(176)
        + tube("M138 76C196 62 194 142 130 140", 12, TEAL)
        + solid("M24 54C24 120 32 174 66 174H106C140 174 148 120 148 54Z", TEAL, patch(dots, WHITE))
        + flat(oval(86, 54, 62, 18), WHITE)
        + patch("M36 61Q86 42 136 61Q86 79 36 61Z", BROWN)
    )


def hat() -> str:
    straw = "#efc878"
    return (
        solid(oval(100, 128, 93, 32), straw)
        + solid(
            "M50 120C46 22 154 22 150 120Q100 148 50 120Z",
            straw,
            flat("M40 96Q100 128 160 96V150H40Z", RED),
        )
        + flat("M134 118L162 102 164 126ZM134 118L114 108 118 134Z", RED)
        + flat(oval(135, 118, 5), RED)
    )


def house() -> str:
    window = flat(box(44, 112, 30, 30), SKY) + line("M59 112v30M44 127h30")
    return (
        ground(radius=80)
        + flat("M132 66V24H152V80Z", BROWN)
        + solid("M32 90H168V186H32Z", CREAM)
        + solid("M10 98L100 16 190 98Z", RED)
        + flat(oval(100, 66, 12), SKY)
        + both_sides(window)
        + flat("M84 186V138a16 16 0 0 1 32 0V186Z", BLUE)
        + flat(oval(109, 160, 2.5), YELLOW)
    )


def key() -> str:
    blade = "M76 88H198L208 100 198 112H192V134H178V122H166V134H150V112H76Z"
    return moved(
        "rotate(-40 100 100) translate(-2 0)",
        solid(blade, YELLOW),
        solid(oval(40, 100, 42), YELLOW),
        flat(oval(32, 100, 17), WHITE),
        line("M92 100H186", 2, "#c99a1c"),
    )


def shoe() -> str:
    return (
        ground(164, 88)
        + solid(
            "M16 62Q44 84 72 60L84 50C104 84 134 98 164 104Q192 112 190 142H12Q6 100 16 62Z",
            BLUE,
            flat("M150 146Q146 112 168 100H200V146Z", WHITE),
            flat("M0 96Q40 104 42 146H0Z", RED),
        )
        + tube("M92 68L78 82M106 80L92 95M122 90L108 105", 3, WHITE)
        + tube("M92 66C82 28 118 36 92 66C126 44 132 76 92 66", 2, WHITE)
        + solid(box(7, 138, 187, 22, 10), WHITE, line("M0 149H200", 3, RED))
    )


def spoon() -> str:
    outline = (
        "M100-10C138-10 142 56 108 74Q104 78 105 90L113 192C114 214 86 214 87 192L95 90Q96 78 92 74"
        "C58 56 62-10 100-10Z"
    )
    return moved(
        "rotate(42 100 100)",
        solid(outline, SILVER),
        patch(oval(100, 29, 19, 28), "#b4bccb"),
        gleam("M94 12Q87 22 89 36"),
    )
