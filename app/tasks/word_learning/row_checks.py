"""The mistakes that a trial table can hold. Each is reported with its file, its row and a fix."""

from collections import Counter
from collections.abc import Iterator

from ...episodes import FORMATS, words_in
from ...settings import SettingError
from ...wording import suggestion
from .cells import NONE, Entry
from .script import Manner, Script, cues_of, words_chosen_for
from .settings import Stage
from .trial_table import TableRow


class RowChecker:
    """Checks a script's stages in their order, since a reference needs an earlier choice."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.chosen_for: set[str] = set()
        self.spellings: dict[str, str] = {}
        self.offered_alone = {word for stage in script.stages for word in self._offered_one_object(stage)}

    def _offered_one_object(self, stage: Stage) -> Iterator[str]:
        """The words that may leave no object unchosen."""
        for row in self.script.rows[stage.title]:
            if len(row.objects) == 1:
                yield from words_chosen_for(stage, row)
        for trial in stage.known_order if Manner.of(stage, TableRow()).chooses_objects else ():
            if len(trial.objects) == 1:
                yield from map(stage.word_name, trial.words)

    def check(self, stage: Stage) -> None:
        if not stage.trials:
            self._note_choices_without_table(stage)
            return
        if not self.script.rows[stage.title]:
            fix = "Add some, or leave the stage out of the condition with repeat = 0."
            raise SettingError(f"{stage.trials.file} has no rows for these participants. {fix}", "trials")
        in_stage: set[str] = set()
        for unit in self.script.units(stage):
            earlier = set() if stage.shuffle else in_stage
            for row in unit:
                if problem := next(self._problems(stage, row, earlier), None):
                    stage.trials.fail(row, problem)
                earlier.update(words_chosen_for(stage, row))
            if stage.shuffle:
                in_stage |= earlier
        self.chosen_for |= in_stage

    def _note_choices_without_table(self, stage: Stage) -> None:
        if Manner.of(stage, TableRow()).chooses_objects and stage.ask == "each" and not stage.pick:
            words = [stage.word_name(word) for word in words_in(stage.known_order)]
            self.chosen_for.update(words or stage.tested or self.script.word_names)

    def _problems(self, stage: Stage, row: TableRow, earlier: set[str]) -> Iterator[str]:
        """Only the first is read, so each check may take those before it as passed."""
        yield from self._name_problems(stage, row, earlier)
        for shown, times in Counter(entry._replace(variant="") for entry in row.objects).items():
            if times > 1 and shown.form != "new":
                yield f"{shown} is among the objects twice. Remove one, or give it another name."
        if stage.objects_per_trial and len(row.objects) > stage.objects_per_trial:
            yield f"There are {len(row.objects)} objects. Remove some, or raise objects_per_trial."
        manner = Manner.of(stage, row)
        if stage.pick:
            yield from self._pick_problems(stage.pick, row, manner)
        if manner.respond != NONE:
            yield from self._question_problems(row, manner)
            yield from self._answer_problems(stage, row, manner)

    def _name_problems(self, stage: Stage, row: TableRow, earlier: set[str]) -> Iterator[str]:
        for entry in row.entries:
            first = self.spellings.setdefault(entry.name.casefold(), entry.name)
            if first != entry.name:
                yield f"'{entry.name}' is '{first}' elsewhere. Spell the two alike, or rename one."
            if entry.form == "unchosen" and entry.name in self.offered_alone:
                yield f"{entry} may follow a trial with only one object. Offer more with '{entry.name}'."
            if not entry.is_reference or entry.name in earlier or entry.name in self.chosen_for:
                continue
            if entry.name not in self.script.word_names:
                hint = suggestion(entry.name, self.script.word_names)
                yield f"{entry} has an unknown name: no trial has the word '{entry.name}'. {hint}"
            problem = f"{entry} refers to a choice that has not been made yet."
            if stage.shuffle:
                fix = "Ask for it in an earlier stage, or keep the two rows in order with `together`."
                yield f"{problem} The stage is shuffled. {fix}"
            yield f"{problem} Put this row after one that asks which object '{entry.name}' goes with."

    def _pick_problems(self, pick: int, row: TableRow, manner: Manner) -> Iterator[str]:
        if any(entry.form != "name" for entry in row.entries) or row.cue or row.answer is not None:
            yield "A row to pick from has only plain names, and no cue or answer. Remove the rest."
        if manner.over == "words":
            yield "A trial that is picked cannot ask over words. Remove `over`."
        if len(row.objects) <= pick:
            yield f"There are {len(row.objects)} objects to pick {pick} from. List more."
        for shown in row.objects:
            words = [word for word in row.words if shown.name in self.script.meanings_of(word.name)]
            if len(words) != 1:
                yield f"{len(words)} of the words name {shown}. Give each object to pick exactly one word."

    def _question_problems(self, row: TableRow, manner: Manner) -> Iterator[str]:
        over_words = manner.over == "words"
        about, options = (row.objects, row.words) if over_words else (row.words, row.objects)
        side = "objects" if over_words else "words"
        if row.cue and (row.cue.is_reference or row.cue.name not in [entry.name for entry in about]):
            hint = suggestion(row.cue.name, map(str, about))
            yield f"The cue {row.cue} is not among the row's {side}. {hint}"
        if over_words:
            if len(about) != 1 and not row.cue:
                yield "A question over words is about one object. List one, or name it in the column `cue`."
            if any(entry.is_reference for entry in row.objects + (row.answer or ())):
                yield "A question over words cannot follow a choice. Use plain names."
            if len({entry.name or index for index, entry in enumerate(options)}) < len(options):
                yield "A word is offered twice. Remove one."
        response_format = FORMATS[manner.respond]
        least = 1 if response_format.judges_each_option or not response_format.shows_options else 2
        if len(options) < least and (over_words or response_format.shows_options):
            fix = f"List more {manner.over}, or set `respond` to none for this row."
            yield f"To {manner.respond}, the participant needs at least {least} {manner.over}. {fix}"

    def _answer_problems(self, stage: Stage, row: TableRow, manner: Manner) -> Iterator[str]:
        cues = cues_of(stage, row)
        options = row.words if manner.over == "words" else row.objects
        offered = [entry._replace(variant="") for entry in options]
        if row.answer and len(cues) > 1:
            fix = 'Name one in the column `cue`, set ask = "once", or use the block\'s `meanings`.'
            yield f"There is one answer, but a question about each of {len(cues)} words. {fix}"
        if not FORMATS[manner.respond].shows_options:
            return
        for entry in row.answer or ():
            if entry._replace(variant="") not in offered:
                fix = f"Add it to the {manner.over} ({' '.join(map(str, options))}), or correct it."
                yield f"The answer {entry} is not offered. {fix}"
        if row.answer is None and row.words and not FORMATS[manner.respond].judges_each_option:
            for cue in cues:
                yield from self._meaning_problems(row, manner, cue, offered)

    def _meaning_problems(
        self, row: TableRow, manner: Manner, cue: int, offered: list[Entry]
    ) -> Iterator[str]:
        names, fix = {entry.name for entry in offered if entry.form == "name"}, "write the answer, or `none`."
        if manner.over == "words":
            shown = row.objects[cue]
            if shown.name and not any(shown.name in self.script.meanings_of(word) for word in names):
                yield f"None of the words names {shown}. Add its word, or under `answer` {fix}"
            return
        word = row.words[cue].name
        meanings = self.script.meanings_of(word)
        if word and not meanings and word not in self.script.listed:
            hint = suggestion(word, names) if names else ""
            yield (
                f"'{word}' is an unknown name: no object has it. {hint} Or list the word under the block's "
                f"`meanings`, or under `answer` {fix}"
            )
        if meanings and names.isdisjoint(meanings) and not any(entry.is_reference for entry in offered):
            right = " or ".join(meanings)
            yield f"The answer for '{word}', {right}, is not offered. Add it, or under `answer` {fix}"
