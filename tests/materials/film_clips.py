"""Make the bundled videos. Not a test: it needs Chromium to draw the cartoons.

    python -m tests.materials.film_clips stimuli/videos

In each clip a mouse hops past four things, of which one is the clip's own. In exemplar 1 it stops beside that
one, which makes the clip informative. In the others it stops beside another.
"""

import sys
from io import BytesIO
from math import pi, sin
from pathlib import Path
from random import Random

import av
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from daxlab.materials.drawing.cartoons import animals, draw_cartoons, pen
from tests.support.chromium import CHROMIUM

TARGETS = ["ball", "cup", "dog"]
OTHERS = [
    "apple",
    "banana",
    "book",
    "car",
    "cat",
    "chair",
    "duck",
    "flower",
    "hat",
    "key",
    "pig",
    "shoe",
    "train",
]
WALLS = ["#dcefff", "#fff1d6", "#e4f5df", "#f5e6fa", "#ffe6e3"]
WIDTH, HEIGHT, SPRITE = 400, 300, 92
RATE, SECONDS, HOPS = 15, 3, 5


def sprites():
    cartoons = draw_cartoons()
    drawings = {name: cartoons[f"familiar/{name}.svg"] for name in TARGETS + OTHERS}
    drawings["mouse"] = pen.picture(animals.mouse())
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(**CHROMIUM).new_page(viewport={"width": SPRITE, "height": SPRITE})
        for name, svg in drawings.items():
            page.set_content(f"<body style='margin: 0'>{svg}")
            yield name, Image.open(BytesIO(page.screenshot(omit_background=True))).convert("RGBA")


def frames(pictures, things, stop, wall):
    room = Image.new("RGBA", (WIDTH, HEIGHT), wall)
    ImageDraw.Draw(room).rectangle((0, 130, WIDTH, HEIGHT), "#e9d3ae")
    places = [4 + 100 * place for place in range(len(things))]
    for thing, x in zip(things, places, strict=True):
        room.alpha_composite(pictures[thing], (x, 84))
    start = WIDTH if stop < len(things) / 2 else -SPRITE
    for number in range(RATE * SECONDS):
        progress = min(number / (RATE * (SECONDS - 1)), 1)
        x = start + (places[stop] - start) * progress
        y = 186 - 22 * abs(sin(HOPS * pi * progress))
        frame = room.copy()
        frame.alpha_composite(pictures["mouse"], (round(x), round(y)))
        yield frame.convert("RGB")


def write(path, images):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", RATE, {"crf": "27"})
        stream.width, stream.height = WIDTH, HEIGHT
        for image in images:
            file.mux(stream.encode(av.VideoFrame.from_image(image)))
        file.mux(stream.encode())


if __name__ == "__main__":
    pictures, random = dict(sprites()), Random(1)
    for target in TARGETS:
        for exemplar, wall in enumerate(WALLS, 1):
            others = random.sample(OTHERS, 3)
            things = random.sample([target, *others], 4)
            stop = things.index(target if exemplar == 1 else others[0])
            write(Path(sys.argv[1], target, f"{exemplar}.mp4"), frames(pictures, things, stop, wall))
