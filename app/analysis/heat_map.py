"""A picture of which words and objects an order brings together."""

from textwrap import fill

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.textpath import TextPath
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from ..orders import Order, co_occurrences

_MOST_LABELLED = 30
_CELLS_ACROSS = 250  # smaller cells than this allows would vanish in print
_MOST_STEPS = 20
_SHADES = colormaps["Blues"]


def heat_map(order: Order, title: str) -> Figure:
    """Words by objects, shaded by the number of trials that they share. Blank cells share none."""
    shared = sorted(co_occurrences(order).items(), key=lambda cell: cell[1])  # the darkest are drawn last
    cells = np.array([(shown, word) for (word, shown), _ in shared], dtype=np.int64)
    counts = np.array([trials for _, trials in shared], dtype=np.int64)
    objects, words = (int(highest) for highest in cells.max(axis=0))
    side = max(objects, words)

    figure = Figure(figsize=(6.4, 5.6), dpi=200)
    figure.subplots_adjust(0.11, 0.1, 0.97, 0.9)  # Fixed, since a layout engine would double the time.
    axes = figure.add_subplot(xlim=(0.5, objects + 0.5), ylim=(words + 0.5, 0.5), aspect="equal")
    axes.set_title(fill(title, 55), parse_math=False)
    axes.set(xlabel="Object", ylabel="Word")
    squares = _squares(cells, counts, side)
    axes.add_collection(squares)

    scale = figure.colorbar(
        squares, label="Trials together", shrink=0.6, format=StrMethodFormatter("{x:,.0f}")
    )
    stepped = counts[-1] <= _MOST_STEPS
    scale.locator = MaxNLocator(integer=True, min_n_ticks=1) if stepped else LogLocator(subs=(1, 2, 5))
    scale.minorlocator = NullLocator()

    if side <= _MOST_LABELLED:
        axes.set(xticks=range(1, objects + 1), yticks=range(1, words + 1))
        _write_counts(axes, squares, cells, counts, size=min(9, 170 / side))
    else:
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    return figure


def _squares(cells: NDArray[np.int64], counts: NDArray[np.int64], side: int) -> PolyCollection:
    """Only occupied cells are drawn, so the cost follows the order's length, not the pairs squared."""
    half = max(1, side / _CELLS_ACROSS) / 2
    corners = half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    most = int(counts[-1])
    stepped = most <= _MOST_STEPS
    labelled = side <= _MOST_LABELLED
    shades = np.linspace(0.15 if labelled else 0.35, 1, most if stepped else 256)
    return PolyCollection(
        list(cells[:, None, :] + corners),
        array=counts,
        cmap=ListedColormap(_SHADES(shades)),
        norm=Normalize(0.5, most + 0.5) if stepped else LogNorm(1, most),
        edgecolors="white",
        linewidths=0.6 if labelled else 0,
        rasterized=len(cells) > 5_000,
    )


def _write_counts(
    axes: Axes, squares: PolyCollection, cells: NDArray[np.int64], counts: NDArray[np.int64], size: float
) -> None:
    axes.tick_params(length=0, labelsize=size)
    # As markers, since a text for each cell would take longer to draw than the whole of the rest.
    for trials in np.unique(counts):
        digits = TextPath((0, 0), str(trials), size=1)
        box = digits.get_extents()
        axes.plot(
            *cells[counts == trials].T,
            ls="none",
            marker=digits.transformed(Affine2D().translate(*-box.get_points().mean(axis=0))),
            markersize=size * max(box.size),
            markeredgewidth=0,
            color="white" if np.asarray(squares.norm(trials)) > 0.55 else "black",
        )
