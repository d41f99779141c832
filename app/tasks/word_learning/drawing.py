"""Drawing one participant's trials from a script: orders, shuffles, `new` roles and branches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from ...episodes import Trial
from ...errors import InputError
from ...orders import Order
from ...settings import SettingError
from ...wording import suggestion
from ..base import Draw
from .cells import NONE, Entry
from .drawn import PICK, USUAL_MARK_MS, Branch, DrawnStage, DrawnTrial, Presentation, Slot
from .script import Manner, Script, cues_of
from .settings import Stage
from .trial_table import TableRow
from .word_tests import WordTests

ATTENTION_PLACES = 9
FEEDBACK_MARK_MS = 1500
MOST_TRIALS_DRAWN = 50_000
_AS_THE_STAGE = TableRow()
_COPIED_KEYS = DrawnStage.model_fields.keys() - {"round", "mark_ms"}


class Listed(NamedTuple):
    """A trial with its words and objects as they were listed, before they are shuffled."""

    words: tuple[Slot, ...]
    objects: tuple[Slot, ...]
    cues: Sequence[int]
    row: TableRow = _AS_THE_STAGE
    answer: tuple[Slot, ...] | None = None
    above: tuple[Slot, ...] = ()


@dataclass
class Asked:
    """The latest question about a word, and the one before it if a criterion may skip this one."""

    trial: int
    question: int
    otherwise: "Asked | None"
    stand_in: int = 0
    """The position that counts as chosen if none is. It is drawn when it is first needed."""


class TrialDrawer:
    """Collects the trials of one block, a stage at a time. Its words and objects are still only roles."""

    def __init__(self, script: Script, draw: Draw, order_of: Callable[[Stage, int], Order]) -> None:
        self.script, self.draw, self.order_of = script, draw, order_of
        self.names, self.meanings = script.names, script.meanings
        self.settings: list[Stage] = []
        self.stages: list[DrawnStage] = []
        self.presentations: list[Presentation] = []
        self.trials: list[DrawnTrial] = []
        self.new_words: dict[int, str] = {}
        self.new_objects: dict[int, str] = {}
        self.unheard: set[int] = set()
        self._last_named = script.last_number
        self._numbers = count(self._last_named + 1)
        self._asked: dict[int, Asked] = {}
        self._training: list[Trial] = []
        self._repetition = 1
        self._presentation_numbers: dict[tuple[object, ...], int] = {}

    def begin_round(self) -> None:
        self._training = []

    def add_stage(self, stage: Stage, round_number: int) -> None:
        self.settings.append(stage)
        self.stages.append(self._drawn_stage(stage, round_number))
        for self._repetition in range(1, stage.repeat + 1):
            self._presentation_numbers.clear()
            if stage.tests_each_word:
                self._add_word_tests(stage)
            else:
                self._add_listed(stage)
            if len(self.trials) > MOST_TRIALS_DRAWN:
                raise SettingError(
                    f"A participant would do more than the limit of {MOST_TRIALS_DRAWN:,} trials."
                )

    def _drawn_stage(self, stage: Stage, round_number: int) -> DrawnStage:
        mark_ms = stage.mark_ms
        if mark_ms is None:
            feedback = {
                row.feedback or stage.feedback for row in self.script.rows[stage.title] or [_AS_THE_STAGE]
            }
            mark_ms = USUAL_MARK_MS if feedback == {"none"} else FEEDBACK_MARK_MS
        keys = {key: getattr(stage, key) for key in _COPIED_KEYS}
        return DrawnStage(**keys, round=round_number, mark_ms=mark_ms)

    def _add_word_tests(self, stage: Stage) -> None:
        only = {self.names.number(name) for name in stage.tested if self._is_in_use(name)}
        tests = WordTests(self._training, self.meanings, stage, only)
        tests.check()
        testable = [self.names.of(cue) for cue in tests.right]
        for name in set(stage.tested).difference(testable):
            raise SettingError(f"No earlier training has '{name}'. {suggestion(name, testable)}", "tested")
        trials = tests.draw(self.draw)
        presentation, stars = self._presentation(stage, _AS_THE_STAGE), self._stars(stage, len(trials))
        for trial, star in zip(trials, stars, strict=True):
            [question] = trial.questions
            self._append(DrawnTrial(presentation, trial.words, trial.objects, (0,), answer=question.answer))
            self._add_star(star)

    def _is_in_use(self, name: str) -> bool:
        return name in self.script.word_names or name in self.script.object_names

    def _add_listed(self, stage: Stage) -> None:
        if stage.trials:
            units = self.script.units(stage)
            rows = [row for unit in (self.draw.shuffled(units) if stage.shuffle else units) for row in unit]
            # Lazily, since a row's references follow the rows before it.
            trials, length = (self._from_row(stage, row) for row in rows), len(rows)
        else:
            order = self.order_of(stage, self.draw.random.getrandbits(48))
            order = self.draw.shuffled(order) if stage.shuffle else order
            trials, length = (self._from_order(stage, trial) for trial in order), len(order)
        for star, listed in zip(self._stars(stage, length), trials, strict=True):
            if not stage.practice and (listed.row.phase or stage.phase) == "training":
                self._training.append(Trial(self._named(listed.words), self._named(listed.objects)))
            if stage.pick:
                self._add_picked(stage, listed, stage.pick)
            else:
                self._append(self._shuffled(stage, listed))
            self._add_star(star)

    def _named(self, slots: tuple[Slot, ...]) -> tuple[int, ...]:
        """Those that a later test can have."""
        return tuple([slot for slot in slots if isinstance(slot, int) and slot <= self._last_named])

    def _stars(self, stage: Stage, trials: int) -> list[bool]:
        """Whether an attention check follows each trial.

        One falls between two trials in each equal stretch, so that checks are spread but unforeseeable.
        """
        checks, gaps = stage.attention_checks or 0, trials - 1
        if checks > gaps:
            raise SettingError(f"{trials} trials have room for only {gaps} attention checks.")
        stretches = ((gaps * check // checks, gaps * (check + 1) // checks) for check in range(checks))
        followed = {self.draw.random.randrange(start, end) for start, end in stretches}
        return [index in followed for index in range(trials)]

    def _add_star(self, is_wanted: bool) -> None:
        if is_wanted:
            self.trials[-1] = self.trials[-1]._replace(star=self.draw.random.randrange(ATTENTION_PLACES))

    def _from_order(self, stage: Stage, trial: Trial) -> Listed:
        words, objects = trial.words, trial.objects
        if stage.word_names or stage.object_names:
            words = tuple(self.names.number(stage.word_name(word)) for word in words)
            objects = tuple(self.names.number(stage.object_name(shown)) for shown in objects)
        about, options = (objects, words) if stage.over == "words" else (words, objects)
        if stage.respond == NONE or not about or not options:
            return Listed(words, objects, cues=())
        if stage.over == "words" or stage.ask == "once":
            return Listed(words, objects, cues=[self.draw.random.randrange(len(about))])
        return Listed(words, objects, cues=range(len(words)))

    def _from_row(self, stage: Stage, row: TableRow) -> Listed:
        references = [entry for entry in row.entries if entry.is_reference]
        try:
            branches = {entry: self._branch(entry) for entry in dict.fromkeys(references)}
        except InputError as error:
            assert stage.trials
            stage.trials.fail(row, str(error))

        def slots(entries: Sequence[Entry], new: Callable[[], int]) -> tuple[Slot, ...]:
            return tuple(
                branches.get(entry) or (new() if entry.form == "new" else self.names.number(entry.name))
                for entry in entries
            )

        cues, words = cues_of(stage, row), slots(row.words, self._new_word)
        if cues and not words:
            words = (unheard := self._new_word(),)
            self.unheard.add(unheard)
        objects = list(slots(row.objects, self._new_object))
        for index, slot in enumerate(objects):
            if isinstance(slot, Branch) and self.script.may_be_shown_twice(stage, row, index):
                objects[index] = replace(slot, spare=self._new_object())
        answer = None if row.answer is None else slots(row.answer, self._new_object)
        return Listed(words, tuple(objects), cues, row, answer, slots(row.above, self._new_object))

    def _new_word(self) -> int:
        number = next(self._numbers)
        self.new_words[number] = f"new-word-{len(self.new_words) + 1}"
        return number

    def _new_object(self) -> int:
        number = next(self._numbers)
        self.new_objects[number] = f"new-{len(self.new_objects) + 1}"
        return number

    def _branch(self, entry: Entry) -> Branch:
        if not (asked := self._asked.get(self.names.number(entry.name))):
            raise InputError(f"{entry} refers to a choice that is never asked for. Add a row that asks.")
        return self._following(asked, entry)

    def _following(self, asked: Asked, entry: Entry) -> Branch:
        source, random = self.trials[asked.trial], self.draw.random
        offered = range(1, len(source.objects) + 1)
        asked.stand_in = asked.stand_in or random.choice(offered)
        if entry.form == "chosen":
            positions = list(offered)
        else:
            positions = [random.choice([other for other in offered if other != own]) for own in offered]
        # Within a stage, a repetition is played only if all those before it were.
        in_this_stage = self.presentations[source.presentation].stage == len(self.stages) - 1
        otherwise = None if in_this_stage or not asked.otherwise else self._following(asked.otherwise, entry)
        return Branch(
            asked.trial, asked.question, (positions[asked.stand_in - 1], *positions), otherwise=otherwise
        )

    def _shuffled(self, stage: Stage, listed: Listed) -> DrawnTrial:
        if listed.row is _AS_THE_STAGE and not listed.cues:
            # Nothing else has to follow the words and objects to their new places.
            words = self.draw.shuffled(listed.words) if stage.shuffle_words else listed.words
            objects = self.draw.shuffled(listed.objects) if stage.shuffle_objects else listed.objects
            return DrawnTrial(self._presentation(stage, listed.row), words, objects)
        word_order = self._order(len(listed.words), is_shuffled=stage.shuffle_words)
        object_order = self._order(len(listed.objects), is_shuffled=stage.shuffle_objects)
        row = listed.row
        cue_order = object_order if (row.over or stage.over) == "words" else word_order
        return DrawnTrial(
            presentation=self._presentation(stage, row),
            words=tuple([listed.words[index] for index in word_order]),
            objects=tuple([listed.objects[index] for index in object_order]),
            cues=tuple(sorted(map(cue_order.index, listed.cues))),
            answer=listed.answer,
            above=listed.above,
            variants=_variants_asked_for(row, word_order, object_order),
        )

    def _order(self, length: int, *, is_shuffled: bool) -> Sequence[int]:
        return self.draw.shuffled(range(length)) if is_shuffled else range(length)

    def _add_picked(self, stage: Stage, listed: Listed, pick: int) -> None:
        """A screen to pick from, on which each word has its object's position, and then the picked trial."""
        word_for = {
            shown: index
            for index, word in enumerate(listed.words)
            if isinstance(word, int)
            for shown in self.meanings.of(word)
        }
        object_order = self._order(len(listed.objects), is_shuffled=stage.shuffle_objects)
        objects = tuple(listed.objects[index] for index in object_order)
        if len(objects) <= pick or not word_for.keys() >= set(objects):
            raise SettingError(f"Each trial needs more than {pick} objects, all with their words.", "pick")
        word_order = [word_for[shown] for shown in objects if isinstance(shown, int)]
        source = len(self.trials)
        screen = DrawnTrial(
            presentation=self._presentation(stage, listed.row, is_pick=True),
            words=tuple(listed.words[index] for index in word_order),
            objects=objects,
            variants=_variants_asked_for(listed.row, word_order, object_order),
        )
        self._append(screen)
        positions = range(1, len(objects) + 1)
        picked = tuple(
            Branch(source, 0, (stand_in, *positions), nth=nth)
            for nth, stand_in in enumerate(self.draw.random.sample(positions, pick))
        )
        cues = range(pick) if stage.ask == "each" else [self.draw.random.randrange(pick)]
        row = listed.row.model_copy(update={"words": (), "objects": (), "above": ()})
        self._append(
            self._shuffled(stage, Listed(picked, picked, listed.cues and cues, row, above=listed.above))
        )

    def _presentation(self, stage: Stage, row: TableRow, *, is_pick: bool = False) -> int:
        own = (row.phase, row.respond, row.over, row.feedback, row.prompt, row.spoken_prompt)
        if (key := (is_pick, *own, *row.tags.items())) not in self._presentation_numbers:
            manner = Manner.of(stage, row)
            prompt, spoken = row.prompt or stage.prompt, row.spoken_prompt or stage.spoken_prompt
            self._presentation_numbers[key] = len(self.presentations)
            presentation = Presentation(
                stage=len(self.stages) - 1,
                phase=manner.phase,
                repetition=self._repetition,
                respond=PICK if is_pick else manner.respond,
                over=manner.over,
                feedback=manner.feedback,
                prompt=None if is_pick else prompt,
                spoken_prompt=None if is_pick else spoken,
                tags=row.tags,
            )
            self.presentations.append(presentation)
        return self._presentation_numbers[key]

    def _append(self, trial: DrawnTrial) -> None:
        presentation = self.presentations[trial.presentation]
        if trial.cues and presentation.over == "objects" and presentation.shows_options:
            may_be_skipped = self._repetition > 1 and self.stages[-1].until_correct
            for question, cue in enumerate(trial.cues):
                if isinstance(word := trial.words[cue], int):
                    otherwise = self._before_this_repetition(word) if may_be_skipped else None
                    self._asked[word] = Asked(len(self.trials), question, otherwise)
        self.trials.append(trial)

    def _before_this_repetition(self, word: int) -> Asked | None:
        if not (asked := self._asked.get(word)):
            return None
        then = self.presentations[self.trials[asked.trial].presentation]
        is_this = (then.stage, then.repetition) == (len(self.stages) - 1, self._repetition)
        return asked.otherwise if is_this else asked

    def roles(self) -> tuple[list[int], list[int]]:
        """The words and the objects that need a stimulus."""
        words = {word for trial in self.trials for word in trial.words if isinstance(word, int)}
        return sorted(words.difference(self.unheard)), sorted(set(self._objects()))

    def _objects(self) -> Iterator[int]:
        for trial in self.trials:
            for slot in trial.objects + trial.above:
                if isinstance(slot, int):
                    yield slot
                elif slot.spare is not None:
                    yield slot.spare


def _variants_asked_for(
    row: TableRow, word_order: Sequence[int], object_order: Sequence[int]
) -> tuple[str, ...]:
    if row is _AS_THE_STAGE or not any(entry.variant for entry in row.entries):
        return ()
    # An unheard word is on the trial but not in its row.
    words = [row.words[index].variant if row.words else "" for index in word_order]
    objects = [row.objects[index].variant for index in object_order]
    return (*words, *objects, *(entry.variant for entry in row.above))
