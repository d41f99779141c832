"""What a condition's participants are to do, before anything is drawn: their rows and their names."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from ...episodes import FORMATS, Feedback, Meanings, Names, Over, Phase, objects_in, words_in
from ...orders import subset_names
from ...wording import column_name
from ..base import Levels
from .cells import NONE, Entry
from .settings import Items, Stage
from .trial_table import TableRow


class Manner(NamedTuple):
    """The keys of a stage that a row may change."""

    phase: Phase
    respond: str
    over: Over
    feedback: Feedback

    @classmethod
    def of(cls, stage: Stage, row: TableRow) -> "Manner":
        return cls(
            phase=row.phase or stage.phase,
            respond=row.respond or stage.respond or NONE,
            over=row.over or stage.over,
            feedback=row.feedback or stage.feedback,
        )

    @property
    def chooses_objects(self) -> bool:
        """Whether `chosen` and `unchosen` can follow the response."""
        return self.respond != NONE and self.over == "objects" and FORMATS[self.respond].shows_options


def cues_of(stage: Stage, row: TableRow) -> list[int]:
    """The indices of the listed words, or over words of the objects, that the row asks about."""
    manner = Manner.of(stage, row)
    if manner.respond == NONE:
        return []
    listed = row.objects if manner.over == "words" else row.words
    if row.cue:
        return [[entry.name for entry in listed].index(row.cue.name)]
    if manner.over == "words" or not listed:
        return [0]
    return list(range(len(listed))) if stage.ask == "each" else [len(listed) - 1]


def words_chosen_for(stage: Stage, row: TableRow) -> list[str]:
    if stage.pick or not row.words or not Manner.of(stage, row).chooses_objects:
        return []
    return [row.words[cue].name for cue in cues_of(stage, row) if row.words[cue].name]


class Script:
    """`stages` are completed, and `levels` has those of the participant's arm and of the condition."""

    def __init__(
        self,
        stages: Sequence[Stage],
        condition: str,
        levels: Levels,
        *,
        meanings: Mapping[str, Sequence[str]],
        known: Mapping[str, Sequence[str]],
        items: Sequence[Items],
    ) -> None:
        self.stages = [stage for stage in stages if stage.repeat]
        self.items = items
        self.rows = {stage.title: list(_rows_for(stage, condition, levels)) for stage in self.stages}
        self.word_names, self.object_names = self._names_in_use()
        self.listed = {word: named for word, named in meanings.items() if word in self.word_names}
        self.known = self._known(known)
        answers = [name for rows in self.rows.values() for row in rows for name in _plain(row.answer or ())]
        meant = [name for named in self.listed.values() for name in named]
        self.all_names = [*self.word_names, *self.object_names, *answers, *meant, *self.known]
        self.names = Names.numbering(self.all_names)
        self.last_number = max(map(self.names.number, self.all_names), default=0)
        self.meanings = Meanings(self.numbered(self.listed))

    def _names_in_use(self) -> tuple[dict[str, None], dict[str, None]]:
        words: list[str] = []
        objects: list[str] = []
        for stage in self.stages:
            words += map(stage.word_name, words_in(stage.known_order))
            objects += map(stage.object_name, objects_in(stage.known_order))
            for row in self.rows[stage.title]:
                words += _plain(row.words)
                objects += _plain(row.objects + row.above)
        return dict.fromkeys(words), dict.fromkeys(objects)

    def _known(self, listed: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
        """Only what bears on these trials."""
        familiar = {
            name: self.meanings_of(name) for rule in self.items if rule.familiar for name in rule.covers
        }
        known = {
            word: [name for name in named if name in self.object_names]
            for word, named in {**familiar, **listed}.items()
        }
        return {word: named for word, named in known.items() if named}

    def numbered(self, objects_by_word: Mapping[str, Sequence[str]]) -> dict[int, tuple[int, ...]]:
        number = self.names.number
        return {number(word): tuple(map(number, named)) for word, named in objects_by_word.items()}

    def meanings_of(self, word: str) -> Sequence[str]:
        return self.listed.get(word, [word] if word in self.object_names else [])

    def word_tags(self) -> dict[str, dict[str, str]]:
        """The tags of each word that has any, from its subset and from `items`."""
        tags: dict[str, dict[str, str]] = defaultdict(dict)
        for stage in self.stages:
            for word, subset in subset_names(stage).items() if stage.subsets else ():
                tags[stage.word_name(word)]["subset"] = subset
        for rule in self.items:
            for name in rule.covers if rule.tags else ():
                tags[name] |= {column_name(tag): value for tag, value in rule.tags.items()}
        return {word: own for word, own in tags.items() if word in self.word_names}

    def units(self, stage: Stage) -> list[list[TableRow]]:
        """The stage's rows, in the runs that a shuffle keeps together."""
        rows, tag = self.rows[stage.title], stage.together_tag
        runs = groupby(rows, lambda row: row.tags.get(tag, row.line))
        return [list(run) for _, run in runs]

    def may_be_shown_twice(self, stage: Stage, row: TableRow, index: int) -> bool:
        """Whether the reference at this index of the row's objects could be one of its other objects."""
        word, may_be_chosen = row.objects[index].name, self._may_be_chosen[stage.title, row.line]
        others: set[Hashable] = set(_plain(row.objects))
        for entry in row.objects:
            if entry.is_reference and entry.name != word:
                others |= may_be_chosen[entry.name]
        return not others.isdisjoint(may_be_chosen[word])

    @cached_property
    def _may_be_chosen(self) -> dict[tuple[str, int], dict[str, frozenset[Hashable]]]:
        """By row and by word that it refers to, the objects that may last have been offered with it."""
        offered: dict[str, frozenset[Hashable]] = defaultdict(frozenset)
        by_row = {}

        def meet(stage: Stage, row: TableRow, *, replaces: bool) -> None:
            referred = {entry.name: offered[entry.name] for entry in row.objects if entry.is_reference}
            by_row[stage.title, row.line] = referred
            # A row stands for its own `new` objects.
            options = frozenset({*_plain(row.objects), (stage.title, row.line)}).union(*referred.values())
            for word in words_chosen_for(stage, row):
                offered[word] = options if replaces else offered[word] | options

        for stage in self.stages:
            if not stage.trials and Manner.of(stage, TableRow()).chooses_objects:
                offered |= {word: offered[word].union(self.object_names) for word in self.word_names}
            is_in_order = stage.repeat == 1 and not stage.shuffle
            while True:
                before = dict(offered)
                for row in self.rows[stage.title]:
                    meet(stage, row, replaces=is_in_order)
                # Otherwise any row may follow any other, so go round until nothing is added.
                if is_in_order or offered == before:
                    break
        return by_row


def _rows_for(stage: Stage, condition: str, levels: Levels) -> Iterator[TableRow]:
    for row in stage.trials.rows if stage.trials else ():
        if row.is_for(condition, levels):
            lacking = (stage.objects_per_trial or 0) - len(row.objects)
            filled = row.objects + (Entry("new"),) * lacking
            yield row.model_copy(update={"objects": filled}) if lacking > 0 else row


def _plain(entries: Iterable[Entry]) -> list[str]:
    return [entry.name for entry in entries if entry.form == "name"]
