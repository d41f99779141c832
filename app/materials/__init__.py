"""Stimuli: load and check a lab's own, and draw and speak new ones.

Loading turns a file into a `Stimulus`, which is safe to send to any browser. `sounds`, `pictures` and `video`
each load one file, `folders` loads a folder of them, and `items` groups those into words with their talkers
and objects with their exemplars. The libraries that decode media are imported only when a file needs them.

Making is separate, and only `daxlab stimuli` uses it. `drawing/` draws pictures. `speech` makes folders of
sounds from the lists that `scripts` reads or the words that `pseudowords` invents, through `voice`.
"""

from .folders import BUNDLED, load_narrations, load_object, load_pictures, load_words
from .items import LoadedItem, load_object_items, load_word_items, merge_items
from .pictures import crop_to_content, load_picture
from .sounds import load_narration, load_word
from .stimulus import Stimulus

__all__ = [
    "BUNDLED",
    "LoadedItem",
    "Stimulus",
    "crop_to_content",
    "load_narration",
    "load_narrations",
    "load_object",
    "load_object_items",
    "load_picture",
    "load_pictures",
    "load_word",
    "load_word_items",
    "load_words",
    "merge_items",
]
