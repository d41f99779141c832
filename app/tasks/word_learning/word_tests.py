"""A test without a table: a question about each word that came before, among its meanings and some foils."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence

from ...episodes import FORMATS, Meanings, Question, Trial, objects_in, words_in
from ...settings import SettingError
from ..base import Draw
from .settings import Stage
from .trial_table import MOST_CHOICES


class WordTests:
    """The test that follows some training.

    Over words, the two sides change places: each object is a cue, and the words are its options.

    >>> from random import Random
    >>> training = [Trial((1, 2), (1, 2)), Trial((2, 3), (2, 3))]
    >>> tests = WordTests(training, Meanings(), Stage(phase="test", choices=2))
    >>> [len(trial.objects) for trial in tests.draw(Draw(Random(1), {}))]
    [2, 2, 2]
    """

    def __init__(
        self, training: Sequence[Trial], meanings: Meanings, stage: Stage, only: Collection[int] = ()
    ) -> None:
        self.stage, self.respond = stage, stage.respond or "choose"
        meaning_of: Callable[[int], tuple[int, ...]] = meanings.of
        if stage.over == "words":
            training, meaning_of = (
                [Trial(trial.objects, trial.words) for trial in training],
                meanings.words_for,
            )
        self.frequency = Counter(option for trial in training for option in trial.objects)
        self.options = list(objects_in(training))
        right = {
            cue: [option for option in meaning_of(cue) if option in self.frequency]
            for cue in words_in(training)
            if not only or cue in only
        }
        # A test needs a right answer, so it leaves out a word whose meanings were never shown.
        self.right = {cue: options for cue, options in right.items() if options}
        self.by_frequency: dict[int, list[int]] = defaultdict(list)
        self.seen_with: dict[int, Counter[int]] = defaultdict(Counter)
        if stage.foils != "random":
            for option in self.options:
                self.by_frequency[self.frequency[option]].append(option)
            for trial in training:
                for cue in trial.words:
                    self.seen_with[cue].update(trial.objects)

    def check(self) -> None:
        choices, available, noun = (
            self.stage.choices,
            len(self.options) - self.stage.withhold,
            self.stage.over,
        )
        if not self.right:
            raise SettingError(
                "No earlier training has a word to test. A word needs an object of its own name, or one "
                "under `meanings`. Add such training, or give this stage `trials`."
            )
        if not FORMATS[self.respond].shows_options:
            return
        if (choices or 2) > available:
            raise SettingError(f"The test needs {choices or 2} {noun}, but there are {available}.")
        if choices is None and available > MOST_CHOICES:
            fix = f"Set test.choices to {MOST_CHOICES} or fewer."
            raise SettingError(f"All {available} {noun} do not fit on one screen. {fix}")
        if choices and (most := max(map(len, self.right.values())) - self.stage.withhold) > choices:
            raise SettingError(f"A question has {most} right answers. Offer at least that many.", "choices")

    def draw(self, draw: Draw) -> list[Trial]:
        """The trials in a random order, each with its options in their places."""
        return [self._trial(cue, draw) for cue in draw.shuffled(list(self.right))]

    def _trial(self, cue: int, draw: Draw) -> Trial:
        stage = self.stage
        answer = tuple(self.right[cue][1:]) if stage.withhold else None
        question = Question(
            cue, respond=self.respond, over=stage.over, answer=answer, feedback=stage.feedback
        )
        if question.format.shows_options:
            offered = self._offered_with(cue, draw)
            is_shuffled = stage.shuffle_words if stage.over == "words" else stage.shuffle_objects
            options = draw.shuffled(offered) if is_shuffled else tuple(sorted(offered))
        else:
            options = tuple(self.right[cue]) if stage.over == "words" else ()
        words, objects = (options, (cue,)) if stage.over == "words" else ((cue,), options)
        return Trial(words, objects, "test", (question,))

    def _offered_with(self, cue: int, draw: Draw) -> list[int]:
        right, choices = self.right[cue], self.stage.choices
        withheld = right[:1] if self.stage.withhold else []
        if choices is None:
            candidates = self.options
        else:
            enough = choices + len(withheld)
            candidates = [*right, *self._preferred(cue, enough, draw), *_some(self.options, enough, draw)]
        return [option for option in dict.fromkeys(candidates) if option not in withheld][:choices]

    def _preferred(self, cue: int, enough: int, draw: Draw) -> list[int]:
        seen = self.seen_with[cue]
        match self.stage.foils:
            case "companions":
                return sorted(draw.shuffled(list(seen)), key=lambda option: -seen[option])
            case "strangers":
                return [each for each in _some(self.options, enough + len(seen), draw) if each not in seen]
            case "same-frequency":
                return _some(self.by_frequency[self.frequency[self.right[cue][0]]], enough, draw)
            case "random":
                return []


def _some(options: list[int], most: int, draw: Draw) -> list[int]:
    return draw.random.sample(options, min(most, len(options)))
