"""The numbers by which a learner knows an episode's words and objects."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from ..episodes import Episode, Trial
from ..errors import InputError

MOST_CELLS = 10_000_000


class Numbering:
    """Numbers words, or objects: upwards as training meets them, and the rest downwards from the last."""

    def __init__(self, size: int) -> None:
        self.size = self._lowest_untrained = size
        self._trained = 0
        self.of: dict[int, int] = {}

    def numbers_of(self, items: Sequence[int]) -> list[int]:
        """In order, each once."""
        return list(map(self.of.__getitem__, dict.fromkeys(items)))

    def add(self, trained: Iterable[int], others: Iterable[int]) -> bool:
        """False if they do not fit, or if training meets one that was numbered with the rest."""
        for item in dict.fromkeys(trained):
            if item not in self.of:
                self.of[item] = self._trained
                self._trained += 1
            elif self.of[item] >= self._lowest_untrained:
                return False
        for item in dict.fromkeys(others):
            if item not in self.of:
                self._lowest_untrained -= 1
                self.of[item] = self._lowest_untrained
        return self._trained <= self._lowest_untrained


class Cursor:
    """How far one episode has been packed. With `room` above 1, so many times its vocabulary can follow."""

    def __init__(self, episode: Episode, trials: Sequence[Trial], room: int = 1) -> None:
        words, objects = _vocabulary(trials, episode.known)
        word_count, object_count = len(set(chain(*words))), len(set(chain(*objects)))
        if word_count * object_count > MOST_CELLS:
            raise InputError(
                f"An order with {word_count:,} words and {object_count:,} objects is past the limit of "
                f"{MOST_CELLS:,} word-object combinations."
            )
        self.words, self.objects = Numbering(room * word_count), Numbering(room * object_count)
        self.words.add(*words)
        self.objects.add(*objects)
        self.trial_number = 0
        self.words_met = self.objects_met = 0

    def make_room_for(self, trials: Sequence[Trial]) -> bool:
        """Number what is new in further trials. False if the episode must be packed afresh."""
        words, objects = _vocabulary(trials, {})
        return self.words.add(*words) and self.objects.add(*objects)


def teaches(trial: Trial) -> bool:
    """Without both a word and an object there is nothing to learn, though time passes."""
    return trial.phase == "training" and bool(trial.words and trial.objects)


def _vocabulary(
    trials: Sequence[Trial], known: Mapping[int, tuple[int, ...]]
) -> tuple[tuple[list[int], list[int]], tuple[list[int], list[int]]]:
    """The words that are trained and the other words, and likewise the objects, with repeats."""
    trained_words: list[int] = []
    trained_objects: list[int] = []
    other_words, other_objects = list(known), list(chain(*known.values()))
    for trial in trials:
        if teaches(trial):
            trained_words += trial.words
            trained_objects += trial.objects
        else:
            other_words += trial.words
            other_objects += trial.objects
        for question in trial.questions:
            (other_words if question.over == "objects" else other_objects).append(question.cue)
    return (trained_words, other_words), (trained_objects, other_objects)
