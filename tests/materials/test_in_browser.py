"""What a browser draws of a prepared picture."""

from io import BytesIO

import pytest
from PIL import Image

from daxlab.materials import load_picture
from daxlab.materials.sheet import stimulus_sheet

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def drawing(path, inside):
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{inside}</svg>')
    return path


def colour_at_centre(page):
    shot = Image.open(BytesIO(page.locator("img").screenshot())).convert("RGB")
    return shot.getpixel((shot.width // 2, shot.height // 2))


@pytest.mark.parametrize(
    "css",
    [
        "rect{fill:red} @media (prefers-color-scheme: dark){rect{fill:blue}}",
        "rect{fill:blue} @media (prefers-color-scheme:light){rect{fill:red}}",
        "svg{color-scheme: light dark} rect{fill:light-dark(red, blue)}",
    ],
)
def test_a_drawings_own_dark_theme_is_never_used(tmp_path, new_page, css):
    path = drawing(tmp_path / "a.svg", f'<style>{css}</style><rect width="9" height="9"/>')
    page = new_page(color_scheme="dark")
    page.set_content(stimulus_sheet("Sheet", [load_picture(path)]))
    page.evaluate("document.documentElement.style.colorScheme = 'light dark'")
    assert colour_at_centre(page) == RED


def test_the_sheet_keeps_white_behind_a_line_drawing(tmp_path, new_page):
    path = drawing(tmp_path / "a.svg", '<circle cx="4.5" cy="4.5" r="4" fill="none" stroke="black"/>')
    page = new_page(color_scheme="dark", forced_colors="active")
    page.set_content(stimulus_sheet("Sheet", [load_picture(path)]))
    assert colour_at_centre(page) == WHITE


@pytest.mark.parametrize("name", ["a.gif", "a.svg"])
def test_an_animation_moves(tmp_path, new_page, name):
    first, second = (Image.new("RGB", (8, 8), colour) for colour in (RED, BLUE))
    first.save(tmp_path / "a.gif", save_all=True, append_images=[second], duration=[50, 60_000])
    change = '<set attributeName="fill" to="blue" begin="50ms"/>'
    drawing(tmp_path / "a.svg", f'<rect width="9" height="9" fill="red">{change}</rect>')
    page = new_page()
    page.set_content(stimulus_sheet("Sheet", [load_picture(tmp_path / name)]))
    assert any(colour_at_centre(page) == BLUE for _ in range(30))
