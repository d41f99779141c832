"""The look that the figures of the report and of planning share."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from math import ceil
from typing import Any, Literal

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

MOST_PANELS = 12
INK, QUIET, ACCENT = "#20262c", "#59636d", "#1d6a73"
# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = "os^vPX"
PUBLISHED: dict[str, Any] = {
    "marker": "D",
    "ms": 6,
    "mfc": "none",
    "mec": "#b5541c",
    "ls": "none",
    "zorder": 4,
}
CHANCE: dict[str, Any] = {"color": QUIET, "ls": ":", "lw": 0.9, "zorder": 1}
OBSERVED: dict[str, Any] = {"color": ACCENT, "marker": "o", "capsize": 2, "elinewidth": 0.9, "zorder": 3}
_STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
    "axes.titlesize": 9,
    "figure.labelsize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "legend.frameon": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "daxlab",
    "pdf.fonttype": 42,
}


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        # In the SVG, text stays text, and the viewer finds a font for it.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def rendered(figure: Figure, kind: Literal["svg", "pdf"]) -> bytes:
    stream = BytesIO()
    with styled():
        # Left to itself, Matplotlib draws a figure twice for every file, the first time to lay it out.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(stream, format=kind, metadata={"Date" if kind == "svg" else "CreationDate": None})
    return stream.getvalue()


def label(text: object, most: int = 24) -> str:
    """A user's name for something, short enough for a figure and fit for XML."""
    printable = "".join(character if character.isprintable() else " " for character in str(text))
    return printable if len(printable) <= most else f"{printable[: most - 1]}…"


def panels(titles: Sequence[object], x: str, y: str, most_across: int = 4) -> tuple[Figure, list[Axes]]:
    """A panel for each of the first `MOST_PANELS` titles, on one scale from 0 to 1."""
    titles = titles[:MOST_PANELS]
    across = min(len(titles), 5 if (len(titles), most_across) == (5, 4) else most_across)
    down = ceil(len(titles) / across)
    figure = Figure(figsize=(min(7, 2.4 + 1.5 * across), 0.8 + 2 * down), layout="constrained")
    axes = [figure.add_subplot(down, across, at + 1, ylim=(0, 1.02)) for at in range(len(titles))]
    for at, (each, title) in enumerate(zip(axes, titles, strict=True)):
        each.set(title=label(title), ylabel="" if at % across else y)
        each.set_xlabel(x if at >= len(titles) - across else "")
        each.tick_params(labelleft=not at % across)
    return figure, axes


def legend(figure: Figure) -> None:
    """One entry for each label, under all the panels."""
    entries = {
        name: handle
        for axes in figure.axes
        for handle, name in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    is_long = sum(map(len, entries)) > 10 * figure.get_figwidth()
    across = 3 if figure.get_figwidth() <= 6 or (is_long and len(entries) > 5) else 6
    figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=across, columnspacing=1.2, fontsize=8
    )


def stamp(figure: Figure, text: str) -> None:
    """A figure travels without its page, so it says for itself that its data are not real."""
    figure.suptitle(text, x=0.99, ha="right", size=7.5, color=QUIET, style="italic")
