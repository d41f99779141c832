"""All that a rule is told: the `Scene` of each trial, and the `Outcome` of each question.

Neither holds a right answer that feedback did not show, a name, a condition or a tag.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .lane_math import compiled
from .lanes import LaneArray, Lanes
from .schedule import Indices, Marks

NO_OBJECT = -1
"""In place of a chosen object, after "don't know" or a selection of several."""
UNANSWERED = -2


class Scene(NamedTuple):
    """One trial. Training numbers words and objects as it meets them: from `..._before` on, they are new."""

    words: Indices
    """In spoken order."""
    objects: Indices
    words_before: int
    objects_before: int
    words_met: int
    objects_met: int
    number: int
    """How many trials came before this one."""
    is_test: bool
    is_child: bool
    place: int
    """Where in `words` the word is that is being asked about; past the end if it was not heard."""
    over_words: bool
    """Whether that question offers words for an object."""
    chosen: NDArray[np.int64]
    """For each of `words`, the object chosen for it so far on this trial, `NO_OBJECT` or `UNANSWERED`."""
    known: Indices
    """What the person knew beforehand. Read it through the functions below."""


class Outcome(NamedTuple):
    """What the person did about one word, and was told. The arrays have an entry for each offered object.

    A choice of a word for an object arrives as a choice of that object, offered alone, for that word.
    """

    word: int
    offered: Indices
    choice: int
    """The one object that they chose, or `NO_OBJECT`."""
    chosen: Marks
    """1 for each object that they chose."""
    revealed: Marks
    """1 for each that feedback showed to be right."""
    kept: Marks
    """1 for each that they are left believing in: the revealed, or else the chosen unless called wrong."""
    feedback: int
    """1 for right, -1 for wrong and 0 for none."""
    probabilities: LaneArray
    """The choice probabilities that the rule gave, before any lapse."""
    lapse: Lanes


@compiled
def known_word_count(scene: Scene) -> int:
    """Every word that the person knew beforehand has a number below this."""
    return int(np.int64(scene.known[0])) - 1 if len(scene.known) else 0


@compiled
def known_size(scene: Scene, word: int) -> int:
    """To how many objects the person already knew that this word applies: 0 for a new word."""
    return len(scene.known[scene.known[word] : scene.known[word + 1]]) if len(scene.known) else 0


@compiled
def is_known(scene: Scene, word: int, shown: int) -> bool:
    """Whether the person already knew that this word applies to this object."""
    return len(scene.known) > 0 and is_among(shown, scene.known[scene.known[word] : scene.known[word + 1]])


@compiled
def has_known_name(scene: Scene, shown: int) -> bool:
    """Whether the person already knew any word for this object."""
    return len(scene.known) > 0 and is_among(shown, scene.known[scene.known[0] :])


@compiled
def is_among(item: int, items: Indices) -> bool:
    found = False
    for each in items:
        found |= each == item
    return found
