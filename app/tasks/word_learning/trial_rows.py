"""`trials.csv`: a block's episode with a row for each word, and what was presented for it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

from ...episodes import Question, Trial
from ...episodes.history import History
from ..base import Hidden, Scoring, Table, Text, was_hidden
from .drawn import DrawnBlock, Presentation
from .events import response_in
from .playthrough import Played, offer_of
from .rows import BlockNumber, BlockRecord, ConditionName, RoundNumber

PRACTICE = "practice"


class TrialRow(NamedTuple):
    block: BlockNumber
    condition: ConditionName
    trial: Annotated[
        int,
        "Counts through the block, from 1. The words of one trial share a number. Repetitions that a "
        "criterion skipped leave a gap.",
    ]
    phase: Annotated[str, "`training` or `test`."]
    stage: Annotated[str, "The stage's name."]
    session: Annotated[int, "The session, from 1."]
    round: RoundNumber
    repetition: Annotated[int, "Which playing of the stage's trials, from 1."]
    word: Annotated[str, "The word's name or pair number. Empty on a trial without words."]
    objects: Annotated[str, "The objects' names or pair numbers, in reading order on the screen."]
    response: Annotated[
        Text,
        'The chosen option, `unknown` for "don\'t know", those selected (or `none`), the ranking from the '
        "best, the bets in the options' order, or the typed text. Empty if none was asked for or given.",
    ] = ""
    target: Annotated[
        str, "The right options. On a row that asks nothing, the objects that the word names."
    ] = ""
    correct: Annotated[int | None, "1 or 0. Empty without a response or without a right answer."] = None
    chance: Annotated[float | None, "The probability that a guess is correct."] = None
    rt_ms: Annotated[float | None, "Milliseconds from the onset of the last word played to the response."] = (
        None
    )
    respond: Annotated[str, "The response format. Empty on a row that asks nothing."] = ""
    over: Annotated[str, "Whether the options were the trial's `objects` or its `words`."] = ""
    cue: Annotated[str, "The object that a question over words is about. It is on the trial's last row."] = ""
    feedback: Annotated[str, "What followed the response: `none`, `right-or-wrong` or the `answer`."] = ""
    confidence: Annotated[int | None, "The rating, from 1 for a guess, if the stage asks for one."] = None
    timed_out: Annotated[int | None, "1 if the time limit passed without a response, else 0."] = None
    practice: Annotated[int, "1 in a practice stage, whose rows are marked as excluded, else 0."] = 0
    encounter: Annotated[int | None, "Trials with this word so far, this one included, practice aside."] = (
        None
    )
    lag: Annotated[int | None, "Trials since the word's last one: 1 if that was the trial before."] = None
    previous_correct: Annotated[int | None, "`correct` at the last question about this word or cue."] = None
    word_stimulus: Annotated[Text, "The recording or text that the word was dealt."] = ""
    talker: Annotated[Text, "Who spoke it. Empty if it was only written."] = ""
    object_stimuli: Annotated[Text, "The pictures that `objects` were dealt, separated by `|`."] = ""
    exemplars: Annotated[Text, "The exemplar of each, likewise. Empty if no object has several."] = ""
    above: Annotated[str, "The objects above the options."] = ""
    picked_from: Annotated[str, "The objects from which the participant picked this trial's."] = ""
    known: Annotated[
        str, "On a block's first row, the words that are taken as known, with their objects."
    ] = ""
    word_onset_ms: Annotated[float | None, "When the word began after the objects appeared, if measured."] = (
        None
    )
    replays: Annotated[int | None, "Times the word was begun again, after a pause or a reload."] = None
    hidden: Hidden = None
    delay_hours: Annotated[
        float | None, "In a later session, the time to its start from the end of the one before."
    ] = None
    tags: dict[str, str] = {}  # noqa: RUF012
    exclusion: str = ""


TRIALS = Table(
    "trials", "A row per word of each completed trial, in the order seen and heard.", TrialRow, Scoring()
)

Cells = dict[str, Any]
_EMPTY_CELLS: Cells = {name: TrialRow._field_defaults.get(name, "") for name in TrialRow._fields}


class TrialRows:
    """`record` is None for a plan that nobody has played, whose rows lack whatever was done."""

    def __init__(self, plan: DrawnBlock, played: Sequence[Played], record: BlockRecord | None = None) -> None:
        self.plan, self.played, self.record = plan, played, record
        self.history = History()
        self._nth_played = {each.plan_index: number for number, each in enumerate(played, 1)}
        """What lags are counted in. The plan's numbers include repetitions that a criterion skipped."""
        self._words_begun: dict[int, list[int]] = defaultdict(list)
        """For each watched trial, how many of its words each showing got to."""
        for trial, event in record.showings if record else ():
            self._words_begun[trial].append(len(event.data["words_ms"]))
        self._of_presentation = [self._presentation_cells(each) for each in plan.presentations]
        self._of_word: dict[tuple[int, str, bool], Cells] = {}
        self._object_stimuli = {role: stimulus.name for role, stimulus in plan.objects.items()}

    def rows(self) -> list[TrialRow]:
        rows: list[TrialRow] = []
        for played in self.played:
            rows += self._of_trial(played)
        names, known = self.plan.names, self.plan.known
        first = next((at for at, row in enumerate(rows) if not row.practice), None)
        if known and first is not None:
            listed = "; ".join(f"{names.of(word)}: {names.write(objects)}" for word, objects in known.items())
            rows[first] = rows[first]._replace(known=listed)
        return rows

    def question_rows(self) -> list[TrialRow]:
        """Only the rows that ask something, practice aside."""
        rows: list[TrialRow] = []
        for played in self.played:
            if self.plan.stage_of(played.plan_index).practice:
                continue
            if played.trial.questions:
                rows += (row for row in self._of_trial(played) if row.respond)
            elif played.trial.words:
                self.history.begin(played.trial, self._nth_played[played.plan_index])
        return rows

    def _of_trial(self, played: Played) -> list[TrialRow]:
        plan, trial, history = self.plan, played.trial, self.history
        stage, shared = plan.stage_of(played.plan_index), self._trial_cells(played)
        if not trial.words:
            return [_row(shared)]
        is_spoken, talkers = stage.modality != "written", played.shown.talkers
        rows = [
            shared | self._word_cells(word, talkers[at], is_spoken) for at, word in enumerate(trial.words)
        ]
        if not stage.practice:
            history.begin(trial, self._nth_played[played.plan_index])
            for cells, word in zip(rows, trial.words, strict=True):
                cells["encounter"], cells["lag"] = history.encounter(word), history.lag(word)
        if self.record and not trial.questions:
            onsets, begun = (
                self.record.first[played.steps[0]].data["words_ms"],
                self._words_begun[played.plan_index],
            )
            for place, cells in enumerate(rows):
                cells["word_onset_ms"] = onsets[place]
                cells["replays"] = sum(words > place for words in begun) - 1 if len(begun) > 1 else 0
        about = list(trial.words)
        for place, step, question in self._questions(played):
            rows[place] |= self._question_cells(trial, question, is_practice=stage.practice)
            rows[place] |= self._response_cells(step, place)
            about[place] = question.cue
        for cells, role in zip(rows, about, strict=True) if plan.word_tags else ():
            cells["tags"] = plan.word_tags.get(role, {}) | cells["tags"]
        return [_row(cells) for cells in rows]

    def _questions(self, played: Played) -> Iterable[tuple[int, int, Question]]:
        """Each question after the place of the word whose row has it, and its step."""
        trial, cues = played.trial, self.plan.trials[played.plan_index].cues
        if not cues:
            return ()
        places: Sequence[int] = cues if len(cues) == 1 else range(len(trial.questions))
        if trial.questions[0].over == "words":
            places = [len(trial.words) - 1]
        return zip(places, played.steps, trial.questions, strict=True)

    def _presentation_cells(self, presentation: Presentation) -> Cells:
        plan = self.plan
        stage = plan.stages[presentation.stage]
        reasons = [self.record.exclusion if self.record else "", PRACTICE if stage.practice else ""]
        return _EMPTY_CELLS | {
            "block": plan.number,
            "condition": plan.condition,
            "phase": presentation.phase,
            "stage": stage.name,
            "session": (session := plan.stage_sessions[presentation.stage]),
            "delay_hours": self.record.log.delay_hours.get(session) if self.record else None,
            "round": stage.round,
            "repetition": presentation.repetition,
            "practice": int(stage.practice),
            "tags": presentation.tags,
            "exclusion": "; ".join(filter(None, reasons)),
        }

    def _trial_cells(self, played: Played) -> Cells:
        plan, index, shown = self.plan, played.plan_index, played.shown
        cells = self._of_presentation[plan.trials[index].presentation] | {
            "trial": plan.trial_numbers[index],
            "objects": plan.names.write(shown.objects),
            "object_stimuli": "|".join([self._object_stimuli[role] for role in shown.objects]),
        }
        if any(shown.exemplars):
            variants = zip(shown.objects, shown.exemplars, strict=True)
            cells["exemplars"] = "|".join(plan.objects[role].variant(name) for role, name in variants)
        if shown.above:
            cells["above"] = plan.names.write(shown.above)
        if plan.stage_of(index).pick:
            offered = plan.trials[index - 1].objects
            cells["picked_from"] = plan.names.write(role for role in offered if isinstance(role, int))
        return cells

    def _word_cells(self, word: int, talker: str, is_spoken: bool) -> Cells:
        if cells := self._of_word.get(key := (word, talker, is_spoken)):
            return cells
        plan = self.plan
        self._of_word[key] = cells = {
            "word": plan.names.of(word),
            "target": plan.names.write(plan.meanings.of(word)),
        }
        if stimulus := plan.words.get(word):
            cells |= {
                "word_stimulus": stimulus.written,
                "talker": stimulus.variant(talker) if is_spoken else "",
            }
        return cells

    def _question_cells(self, trial: Trial, question: Question, *, is_practice: bool) -> Cells:
        names, form, offer = self.plan.names, question.format, offer_of(self.plan, trial, question)
        correct = question.is_correct(offer)
        cells = {
            "response": "" if question.response is None else form.write(question.response, offer),
            "target": names.write(offer.target),
            "correct": _flag(correct),
            "chance": form.chance(offer) if offer.target else None,
            "respond": question.respond,
            "over": question.over,
            "cue": names.of(question.cue) if question.over == "words" else "",
            "feedback": question.feedback,
        }
        if not is_practice:
            if previous := self.history.previous(question):
                cells["previous_correct"] = _flag(previous.correct)
            self.history.record(question, correct)
        return cells

    def _response_cells(self, step: int, place: int) -> Cells:
        if not self.record:
            return {}
        event = self.record.first[step]
        cells = {
            "rt_ms": event.data["rt_ms"],
            "confidence": self.record.confidence(step),
            "timed_out": int(response_in(event) is None),
            "replays": self.record.replays.get(step),
            "hidden": was_hidden(event),
        }
        if onsets := event.data.get("words_ms"):
            played = self.plan.words_played(self.plan.steps[step])
            cells["word_onset_ms"] = dict(zip(played, onsets, strict=False)).get(place)
        return cells


def _row(cells: Cells) -> TrialRow:
    """The cells began as `_EMPTY_CELLS`, so they are in the columns' order. Keywords are far slower."""
    return TrialRow._make(cells.values())


def _flag(value: bool | None) -> int | None:
    return None if value is None else int(value)
