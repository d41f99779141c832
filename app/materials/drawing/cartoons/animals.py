"""Animals."""

from random import Random

from .pen import (
    BLUE,
    BROWN,
    CHARCOAL,
    CREAM,
    GREEN,
    GREY,
    INK,
    LIME,
    ORANGE,
    PINK,
    RED,
    ROSE,
    SKY,
    TAN,
    WHITE,
    YELLOW,
    both_sides,
    box,
    eye,
    flat,
    ground,
    line,
    moved,
    oval,
    patch,
    solid,
    tube,
)


def dog(
    coat: str = TAN,
    ears: str = BROWN,
    *,
    markings: str = "",
    collar: str = RED,
    legs: int = 46,
    has_pointed_ears: bool = False,
    is_sitting: bool = False,
) -> str:
    """A dog from the side, looking at the viewer. `markings` are cut to its body, legs and head."""
    if is_sitting:
        drop = -4
        body = tube("M140 176Q178 176 178 142", 8, coat) + solid(
            "M46 84L48 174Q34 178 38 186H64L70 174Q62 180 66 186H88L92 168Q96 172 104 174Q92 180 96 186H134"
            "C166 182 152 126 98 84Z",
            coat,
            markings,
        )
        body += line("M70 174L70 136M92 168Q94 138 122 138")
    else:
        drop = 46 - legs
        belly = 186 - legs
        far_legs = f"M74 {belly - 10}V176Q64 178 66 185H90L94 {belly - 10}Z"
        body = (
            tube(f"M158 {belly - 42}Q184 {belly - 52} 182 {belly - 82}", 8, coat)
            + solid(far_legs, coat, markings)
            + moved("translate(54 0)", solid(far_legs, coat))
            + solid(
                f"M44 {belly - 60}Q38 {belly - 20} 52 {belly}V176Q40 178 43 187H68L73 {belly + 4}"
                f"Q104 {belly + 10} 134 {belly - 4}L152 {belly + 14}V176Q141 178 144 187H169"
                f"C174 {belly} 180 {belly - 52} 140 {belly - 50}L92 {belly - 54}Z",
                coat,
                markings,
            )
        )
    ear = (
        "M74 40Q60 16 64 0Q86 6 94 26Z" if has_pointed_ears else "M78 27C54 18 42 54 48 74C54 88 70 74 72 56Z"
    )
    head = (
        tube("M76 88Q100 106 124 88", 6, collar)
        + flat(oval(100, 104, 5), YELLOW)
        + (both_sides(flat(ear, ears)) if has_pointed_ears else "")
        + solid(oval(100, 58, 36, 36), coat, moved("translate(-20 -74)", markings))
        + ("" if has_pointed_ears else both_sides(flat(ear, ears)))
        + patch(oval(100, 73, 21, 16), CREAM if coat != WHITE else WHITE)
        + both_sides(eye(86, 52))
        + flat("M94 78v8a6 6 0 0 0 12 0v-8Z", ROSE)
        + flat("M100 71C98 82 88 82 85 75M100 71C102 82 112 82 115 75", CREAM if coat != WHITE else WHITE)
        + flat(oval(100, 66, 7, 4.5), INK)
    )
    return ground(radius=72) + body + moved(f"translate(-36 {drop + 4})", head)


def dalmatian(seed: int, collar: str, *, is_sitting: bool = False) -> str:
    random = Random(seed)
    places = [(x + 10 * (y // 19 % 2), y) for x in range(40, 180, 21) for y in range(96, 186, 19)]
    spots = "".join(
        oval(x + random.randint(-5, 5), y + random.randint(-4, 4), random.choice([3, 4, 5]))
        for x, y in places
        # A spot here would look like another eye.
        if not (96 < x < 144 and 116 < y < 140)
    )
    return dog(WHITE, INK, markings=patch(spots, INK), collar=collar, is_sitting=is_sitting)


def cat() -> str:
    stripes = line("M60 128l14 4M57 144l14 2M140 128l-14 4M143 144l-14 2", 5, "#d9741f")
    return (
        ground()
        + tube("M134 176C180 182 150 128 178 112", 11, ORANGE)
        + solid("M76 92C52 120 48 170 66 186H134C152 170 148 120 124 92Z", ORANGE, stripes)
        + patch(oval(100, 128, 19, 26), CREAM)
        + both_sides(
            flat("M80 150V174Q72 188 88 188T98 174V150", ORANGE),
            flat("M58 50Q52 20 58 8Q76 14 88 30Z", ORANGE),
            patch("M63 38Q60 26 62 18Q72 23 77 30Z", PINK),
        )
        + solid(oval(100, 64, 47, 39), ORANGE, line("M100 26v14M88 27l2 10M112 27l-2 10", 4, "#d9741f"))
        + patch(oval(100, 81, 19, 13), CREAM)
        + both_sides(
            flat(oval(81, 60, 8, 9), LIME),
            patch(oval(81, 60, 3, 7), INK),
            line("M74 76L38 70M74 82L38 86M76 87L46 100", 1.8),
            line("M100 77C99 88 89 88 87 82"),
        )
        + flat("M94 71h12l-6 7Z", ROSE)
    )


def duck() -> str:
    return (
        ground()
        + "".join(
            moved(
                f"translate({x} 0)",
                tube("M0 158V180", 4, ORANGE),
                flat("M4 178L-20 184-8 188 6 187Z", ORANGE),
            )
            for x in (92, 122)
        )
        + flat("M46 50C32 56 20 50 10 54C8 66 26 68 32 68Q20 70 18 73C28 82 44 76 52 72Z", ORANGE)
        + solid(
            "M58 86C26 62 44 18 76 18C110 18 120 60 98 88C124 104 160 102 186 76C196 130 164 166 106 166"
            "C44 166 28 120 58 86Z",
            YELLOW,
        )
        + flat(
            "M84 116C104 108 130 122 156 108Q156 120 146 124Q150 130 138 136C120 152 84 146 84 116", "#ffc52e"
        )
        + eye(66, 48, 5.5)
    )


def fish() -> str:
    scales = line("M104 74q10 8 0 18q10 8 0 18q10 8 0 18M124 84q10 8 0 17q10 8 0 17", 2.5, "#2f68b5")
    return (
        solid("M144 100Q164 62 192 58Q176 100 192 142Q164 138 144 100Z", ORANGE)
        + flat("M70 60Q90 26 126 36Q118 54 128 74Z", ORANGE)
        + flat("M84 140Q94 166 120 166Q112 150 118 132Z", ORANGE)
        + solid("M12 100C36 40 120 40 156 100C120 160 36 160 12 100Z", BLUE, scales)
        + line("M64 68Q80 100 64 132M16 106Q26 114 36 108")
        + flat("M80 104Q98 98 100 116Q88 124 80 112", ORANGE)
        + flat(oval(44, 88, 10), WHITE)
        + eye(43, 88, 5.5)
        + flat(oval(18, 62, 5) + oval(28, 40, 7), SKY)
    )


def pig() -> str:
    far_leg = "M80 140V182H98L102 140Z"
    return (
        ground(186, 74)
        + tube("M172 98C198 98 196 70 184 78S196 92 194 66", 2, PINK)
        + flat(far_leg, ROSE)
        + moved("translate(44 0)", flat(far_leg, ROSE))
        + solid(
            "M36 112C36 46 180 44 180 116Q180 140 166 154L164 186H144L140 164"
            "Q108 172 78 164L76 186H56L52 152Z",
            PINK,
            patch("M40 178H180V190H40Z", CHARCOAL),
        )
        + moved(
            "translate(-44 0)",
            both_sides(flat("M66 76Q52 54 58 38Q80 40 90 58Z", ROSE)),
            solid(oval(100, 96, 46, 42), PINK),
            flat(oval(100, 105, 19, 14), ROSE),
            both_sides(eye(81, 84), patch(oval(93, 105, 3, 5), INK)),
            line("M90 125Q100 131 110 125"),
        )
    )


def rabbit() -> str:
    fur = "#e3dfe8"
    return (
        ground()
        + flat(oval(148, 166, 14), WHITE)
        + both_sides(
            solid("M80 74C56 44 60 6 74 6S100 40 96 70Z", fur),
            patch("M84 62C70 42 70 18 75 18S90 40 90 60Z", PINK),
        )
        + solid("M78 116C52 138 52 184 76 186H124C148 184 148 138 122 116Z", fur)
        + patch(oval(100, 160, 20, 22), WHITE)
        + both_sides(flat(oval(70, 181, 21, 8), fur), flat("M76 140Q80 160 91 156T88 138", fur))
        + solid(oval(100, 96, 38, 32), fur)
        + flat(box(94, 110, 12, 10, 2), WHITE)
        + both_sides(
            eye(85, 90), flat("M100 103C99 114 89 113 87 107", fur), line("M78 103L52 99M78 108L54 114", 1.5)
        )
        + flat("M95 98h10l-5 6Z", ROSE)
    )


def frog() -> str:
    return (
        ground(radius=80)
        + both_sides(
            solid("M70 172C50 110 12 110 22 146Q28 166 44 176Z", GREEN),
            flat("M60 170L14 174 26 180 14 187H66Z", GREEN),
        )
        + solid(oval(100, 134, 46, 48), LIME, patch(oval(100, 152, 27, 32), "#eef7c8"))
        + both_sides(
            flat("M64 130Q66 156 72 174L60 186 74 184 80 189 85 184 96 186 84 173Q84 150 80 136", LIME),
            flat(oval(70, 46, 22), LIME),
        )
        + solid("M50 56Q100 34 150 56C176 84 156 116 100 116S24 84 50 56Z", LIME)
        + both_sides(flat(oval(70, 46, 14), WHITE), eye(72, 47, 7), patch(oval(94, 70, 2), INK))
        + flat("M62 82Q100 94 138 82Q100 122 62 82Z", ROSE)
    )


def mouse() -> str:
    return (
        ground()
        + tube("M132 174C190 186 150 128 186 122", 3, PINK)
        + both_sides(solid(oval(52, 42, 32), GREY), patch(oval(54, 44, 21), PINK))
        + solid("M78 104C50 132 52 184 76 184H124C148 184 150 132 122 104Z", GREY)
        + patch(oval(100, 154, 22, 26), CREAM)
        + both_sides(flat(oval(76, 183, 16, 6), PINK), flat("M72 130Q76 152 88 148T85 128", GREY))
        + solid("M60 78C58 30 142 30 140 78C140 104 114 122 100 122S60 104 60 78Z", GREY)
        + both_sides(eye(84, 76, 5), line("M84 96L48 90M84 101L50 108", 1.5))
        + flat("M89 104Q100 108 111 104Q100 122 89 104Z", ROSE)
        + flat(oval(100, 95, 7, 5), ROSE)
    )
