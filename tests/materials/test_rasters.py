from io import BytesIO

import numpy as np
import pytest
from PIL import ExifTags, Image, PngImagePlugin

from daxlab.errors import InputError
from daxlab.materials import Stimulus, crop_to_content, load_picture


def opened(picture):
    return Image.open(BytesIO(picture.content))


def saved(path, image, **how):
    image.save(path, **how)
    return path


def layer(box):
    image = Image.new("RGBA", (1600, 1000))
    image.paste("red", box)
    return image


@pytest.mark.parametrize("name", ["photo.JPG", "photo.webp", "photo.png"])
def test_a_phone_photo_is_upright_small_and_anonymous(tmp_path, name):
    image = Image.new("RGB", (1600, 1200), "white")
    image.paste("black", (0, 0, 400, 1200))
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.ImageDescription: "hammer"})
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (52.0, 9.0, 26.0)
    picture = load_picture(saved(tmp_path / name, image, exif=exif))
    result = opened(picture)
    assert result.size == (600, 800)
    assert result.get_format_mimetype() == picture.media_type
    assert max(result.getpixel((590, 10))) < 10 < 245 < min(result.getpixel((10, 790)))
    assert not result.getexif()
    assert b"hammer" not in picture.content
    assert picture == load_picture(tmp_path / name)


def test_text_and_comments_are_dropped(tmp_path):
    text = PngImagePlugin.PngInfo()
    text.add_text("Title", "hammer")
    image = Image.new("RGB", (9, 9), "red")
    for path in (
        saved(tmp_path / "a.png", image, pnginfo=text),
        saved(tmp_path / "a.jpeg", image, comment="hammer"),
    ):
        assert b"hammer" in path.read_bytes()
        assert b"hammer" not in load_picture(path).content


def test_a_layer_keeps_its_frame_and_can_be_cropped_to_an_icon(tmp_path):
    hat = load_picture(saved(tmp_path / "hat.png", layer((400, 200, 800, 400))))
    assert opened(hat).size == (800, 500)
    assert opened(hat).getbbox() == pytest.approx((200, 100, 400, 200), abs=3)
    icon = crop_to_content(hat)
    assert icon.name == "hat"
    assert opened(icon).size == pytest.approx((200, 100), abs=3)


def test_what_was_erased_is_not_sent_under_the_transparency(tmp_path):
    image = Image.new("RGBA", (9, 9), (200, 150, 120, 0))
    image.putpixel((4, 4), (255, 0, 0, 255))
    colours = opened(load_picture(saved(tmp_path / "cut-out.png", image))).getcolors()
    assert sorted(colours) == [(1, (255, 0, 0, 255)), (80, (0, 0, 0, 0))]


def test_a_cut_out_photograph_becomes_a_small_file_that_looks_the_same(tmp_path):
    grain = np.random.default_rng(0).integers(90, 160, (100, 100, 1), np.uint8) + np.uint8([40, 20, 0])
    image = Image.new("RGBA", (800, 800))
    image.paste(Image.fromarray(grain).resize((700, 700)), (50, 50))
    picture = load_picture(path := saved(tmp_path / "toy.png", image))
    assert len(picture.content) < path.stat().st_size / 3
    assert np.abs(np.asarray(opened(picture), int) - image)[50:750, 50:750].mean() < 2
    icon = crop_to_content(picture)
    assert opened(icon).size == (700, 700)
    assert [opened(each).get_format_mimetype() for each in (picture, icon)] == ["image/webp"] * 2
    assert picture.media_type == icon.media_type == "image/webp"


def test_cropping_leaves_other_pictures_alone(tmp_path):
    photo = load_picture(saved(tmp_path / "a.jpg", Image.new("RGB", (9, 9), "red")))
    for picture in photo, Stimulus("a", b"<svg/>", "image/svg+xml"):
        assert crop_to_content(picture) == picture


@pytest.mark.parametrize(
    ("name", "image", "colour"),
    [
        ("print.jpg", Image.new("CMYK", (9, 9), (0, 255, 255, 0)), (255, 0, 0)),
        ("deep.png", Image.fromarray(np.full((9, 9), 128 * 257, np.uint16)), (128, 128, 128)),
        ("grey.png", Image.new("LA", (9, 9), (90, 100)), (90, 90, 90, 100)),
        ("palette.png", Image.new("RGBA", (9, 9), (0, 0, 255, 100)).quantize(), (0, 0, 255, 100)),
    ],
)
def test_other_colour_modes_keep_their_colour(tmp_path, name, image, colour):
    assert opened(load_picture(saved(tmp_path / name, image))).getpixel((4, 4)) == pytest.approx(
        colour, abs=2
    )


@pytest.mark.parametrize("side", [8100, 14_000])
def test_a_decompression_bomb_is_refused(tmp_path, side):
    with pytest.raises(InputError, match=r"bomb\.png is larger than the limit of 64 megapixels"):
        load_picture(saved(tmp_path / "bomb.png", Image.new("1", (side, side)), compress_level=1))


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize("ending", ["png", "jpg", "webp"])
def test_a_damaged_picture_is_refused(tmp_path, ending, share):
    path = saved(tmp_path / f"a.{ending}", Image.effect_noise((99, 99), 50))
    path.write_bytes(path.read_bytes()[: round(share * path.stat().st_size)])
    with pytest.raises(InputError, match=f"a.{ending} is damaged"):
        load_picture(path)


def test_an_invisible_picture_is_refused(tmp_path):
    with pytest.raises(InputError, match="wholly transparent"):
        load_picture(saved(tmp_path / "a.png", Image.new("RGBA", (9, 9))))
