"""Stimulus sets: load, check, draw and speak them."""

from .folders import BUNDLED, load_narrations, load_pictures, load_words
from .pictures import crop_to_content, load_picture
from .sounds import load_narration, load_word
from .stimulus import Stimulus

__all__ = [
    "BUNDLED",
    "Stimulus",
    "crop_to_content",
    "load_narration",
    "load_narrations",
    "load_picture",
    "load_pictures",
    "load_word",
    "load_words",
]
