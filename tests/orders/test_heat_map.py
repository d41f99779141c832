from io import BytesIO

import pytest
from matplotlib.textpath import TextPath

from daxlab.analysis.heat_map import heat_map
from daxlab.orders import Design, generate_order, parse_order


def test_each_cell_shows_the_trials_that_a_word_and_an_object_share():
    axes = heat_map(parse_order("1 | 1 3\n1 2 | 1 2", "order"), "pilot").axes[0]
    digits = {TextPath((0, 0), digit).codes.tobytes(): digit for digit in "12"}
    written = {
        tuple(cell): digits[line.get_marker().codes.tobytes()]
        for line in axes.lines
        for cell in line.get_xydata()
    }
    assert written == {(1, 1): "2", (3, 1): "1", (2, 1): "1", (1, 2): "1", (2, 2): "1"}
    assert (axes.get_xlabel(), axes.get_xlim(), axes.get_ylim()) == ("Object", (0.5, 3.5), (2.5, 0.5))


@pytest.mark.parametrize("keys", [{}, {"pairs": 1000, "zipf": 1}], ids=str)
def test_it_renders_at_any_size_and_a_title_stays_text(keys):
    title = r"$5 \bonus{ or $10"
    figure, picture = heat_map(generate_order(Design(**keys), 0), title), BytesIO()
    figure.savefig(picture, format="png")
    assert figure.axes[0].get_title() == title
    assert picture.getvalue().startswith(b"\x89PNG")
