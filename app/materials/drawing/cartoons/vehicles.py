"""Vehicles, from the side."""

from .pen import (
    BLUE,
    BROWN,
    CHARCOAL,
    CREAM,
    GREEN,
    GREY,
    INK,
    ORANGE,
    RED,
    SILVER,
    SKY,
    TEAL,
    WHITE,
    YELLOW,
    box,
    flat,
    ground,
    line,
    moved,
    oval,
    patch,
    solid,
    tube,
)

# A car's outline above its bonnet, and its two windows.
ROOFS = {
    "saloon": (
        "M44 102L64 68Q67 63 74 63H124Q131 63 135 68L158 102",
        "M58 102L73 73H96V102ZM104 73H125L143 102H104Z",
    ),
    "round": ("M26 104C34 38 136 36 156 102", "M44 102Q54 68 90 66V102ZM98 66Q128 68 141 102H98Z"),
    "estate": (
        "M12 104L20 66Q21 60 28 60H118Q126 60 130 66L152 102",
        "M26 102L32 70H78V102ZM86 70H119L138 102H86Z",
    ),
    "low": ("M26 104Q60 72 98 74Q124 76 146 102", "M52 102Q70 86 88 84V102ZM96 83Q114 84 130 102H96Z"),
}


def _wheel(x: int, y: int, radius: int) -> str:
    return flat(oval(x, y, radius), CHARCOAL) + flat(oval(x, y, radius / 2), SILVER)


def car(paint: str = RED, roof: str = "saloon", markings: str = "") -> str:
    outline, windows = ROOFS[roof]
    body = f"{outline}Q192 106 192 126V140Q192 146 186 146H14Q8 146 8 140V116Q8 106 16 105Z"
    lamps = flat(oval(188, 119, 9, 7), CREAM) + flat(box(2, 113, 14, 11), ORANGE)
    return (
        ground(164, 86)
        + solid(body, paint, markings, lamps)
        + flat(windows, SKY)
        + line("M104 110h9M78 110h9")
        + _wheel(50, 144, 20)
        + _wheel(150, 144, 20)
    )


def taxi(roof: str, sign: str = WHITE) -> str:
    chequers = "".join(f"M{x} {117 + x // 7 % 2 * 7}h7v7h-7Z" for x in range(21, 175, 7))
    top = {"saloon": 50, "round": 42, "estate": 47, "low": 61}[roof]
    return flat(box(80, top, 30, 20), sign) + car(YELLOW, roof, patch(chequers, INK))


def bus() -> str:
    windows = "".join(box(x, 62, 26, 32) for x in (16, 48, 80, 112))
    return (
        ground(164, 90)
        + solid(
            "M18 48H168Q186 48 188 66L194 108V140Q194 146 188 146H12Q6 146 6 140V60Q6 48 18 48Z",
            ORANGE,
            patch("M0 104H200V114H0Z", WHITE),
            flat("M176 62H200V100H176Z", SKY),
            flat(oval(192, 126, 8, 6), CREAM),
        )
        + flat(windows + box(145, 62, 24, 74), SKY)
        + line("M157 62V136")
        + _wheel(42, 146, 18)
        + _wheel(120, 146, 18)
    )


def truck() -> str:
    return (
        ground(166, 90)
        + flat(box(8, 128, 180, 16), CHARCOAL)
        + solid(box(6, 46, 120, 84, 5), SILVER, line("M30 58V118M54 58V118M78 58V118M102 58V118", 2.5, GREY))
        + solid("M132 70H164Q171 70 174 76L186 104Q194 108 194 118V144H132Z", GREEN)
        + flat("M142 80H164L174 104H142Z", SKY)
        + flat(box(184, 116, 10, 10), YELLOW)
        + "".join(_wheel(x, 148, 18) for x in (32, 72, 162))
    )


def train() -> str:
    return (
        flat(oval(146, 36, 13, 10), WHITE)
        + flat(oval(116, 22, 18, 12), WHITE)
        + tube("M6 183H194", 3, GREY)
        + solid("M140 98L134 54H166L160 98Z", CHARCOAL)
        + flat("M98 96V84a11 11 0 0 1 22 0V96Z", YELLOW)
        + flat(oval(176, 116, 10), YELLOW)
        + solid(box(70, 92, 106, 52, 14), GREEN, line("M96 90V146M128 90V146", 5, YELLOW))
        + solid(box(16, 60, 62, 84), RED)
        + flat(box(8, 50, 78, 12, 5), CHARCOAL)
        + flat(box(30, 72, 34, 30), SKY)
        + flat("M168 144L194 174H164Z", RED)
        + flat(box(10, 138, 166, 14), CHARCOAL)
        + "".join(
            flat(oval(x, 179 - radius, radius), RED) + flat(oval(x, 179 - radius, radius - 7), YELLOW)
            for x, radius in ((48, 28), (106, 17), (144, 17))
        )
        + tube("M48 152L106 162H144", 4, SILVER)
    )


def boat() -> str:
    return (
        tube("M102 12V140", 3, BROWN)
        + flat("M104 10L130 17 104 25Z", RED)
        + solid("M110 30Q160 70 170 126H110Z", WHITE, patch("M100 82H180V98H100Z", RED))
        + solid("M94 36L36 126H94Z", YELLOW)
        + solid("M18 136H184Q172 170 150 178H50Q28 168 18 136Z", RED)
        + flat("".join(oval(x, 152, 5) for x in (72, 100, 128)), WHITE)
        + flat(f"M10 174{'q11 -12 22.5 0t22.5 0' * 4}Q192 192 172 192H28Q8 192 10 174Z", BLUE)
    )


def plane() -> str:
    windows = "".join(oval(x, 97, 4.5) for x in range(62, 150, 16))
    return moved(
        "rotate(-12 100 100)",
        flat("M126 86L88 44H70L88 86Z", BLUE),
        solid("M48 88L22 50H6L16 98Z", RED),
        solid(
            "M10 90Q60 80 152 80C180 82 196 100 194 110S170 124 150 124H76Q36 120 10 98Z",
            WHITE,
            flat("M164 88H196V101H168Z", SKY),
        ),
        flat(windows, SKY),
        flat("M42 100L20 120H6L18 98Z", BLUE),
        flat(box(98, 128, 30, 15, 6), SILVER),
        solid("M128 111L78 166H56L86 111Z", BLUE),
    )


def bike() -> str:
    spokes = "M-34 0H34M0-34V34M-24-24L24 24M-24 24L24-24"
    wheel = line(spokes, 1.2, GREY) + tube(oval(0, 0, 35), 3, CHARCOAL)
    return (
        ground(168, 86)
        + moved("translate(44 128)", wheel)
        + moved("translate(156 128)", wheel)
        + tube("M139 74L133 52Q122 46 114 50M76 80L71 64", 3, SILVER)
        + tube("M44 128L77 82H140L94 128ZM77 82L94 128M138 72L156 128", 5, TEAL)
        + flat("M54 56Q70 54 90 61Q84 68 62 68Q52 66 54 56Z", BROWN)
        + flat(oval(94, 128, 10), SILVER)
        + line("M94 128L103 146M96 146H111", 4)
    )
