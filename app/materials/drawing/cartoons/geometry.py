"""Plain shapes for reference games, and strange ones that move."""

from .pen import BLUE, GREEN, ORANGE, PURPLE, RED, ROSE, TEAL, box, flat, moved, oval

COLOURS = {"blue": BLUE, "green": GREEN, "red": RED}
PLAIN_SHAPES = {
    "circle": oval(100, 100, 82),
    "square": box(26, 26, 148, 148),
    "triangle": "M100 18L190 174H10Z",
}
# Each is centred on the origin. None looks the same after a turn, so that spinning shows.
STRANGE_SHAPES = {
    "arch": ("M-38 32V0a38 38 0 0 1 76 0V14H16V0a16 16 0 0 0-32 0V32Z", ORANGE),
    "bolt": ("M-6-40H28L10-10H36L-20 42-6 8H-34Z", PURPLE),
    "cross": ("M-12-38H24V-20H12V-10H38V14H12V38H-12V14H-38V-10H-12Z", TEAL),
    "drop": ("M14-42C6-16 36-10 34 12C30 48-34 48-34 10C-34-12-14-32 14-42Z", ROSE),
}
# The kind of SVG transform, and the values that it passes through in a cycle.
MOTIONS = {
    "bounce": ("translate", "0 0;0 -50;0 0;0 50;0 0"),
    "grow": ("scale", "1;1.9;1;0.4;1"),
    "spin": ("rotate", "0;360"),
    "sway": ("translate", "0 0;-50 0;0 0;50 0;0 0"),
}
CYCLE_SECONDS = 1.6


def plain_shape(colour: str, shape: str) -> str:
    return flat(PLAIN_SHAPES[shape], COLOURS[colour])


def moving_shape(shape: str, motion: str) -> str:
    transform, values = MOTIONS[motion]
    animation = (
        f'<animateTransform attributeName="transform" type="{transform}" '
        f'values="{values}" dur="{CYCLE_SECONDS}s" repeatCount="indefinite"/>\n'
    )
    return moved("translate(100 100)", f"<g>{animation}{flat(*STRANGE_SHAPES[shape])}</g>\n")
