"""`trials.csv`: a block's episode with a row for each word, and what was presented for it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple

from ...episodes import Question, Trial
from ..base import Hidden, Scoring, Table, Text, was_hidden
from .drawn import PICK, DrawnBlock
from .events import response_in
from .playthrough import Played, is_correct, offer_of
from .rows import BlockNumber, BlockRecord, ConditionName, RoundNumber

PRACTICE = "practice"


class TrialRow(NamedTuple):
    block: BlockNumber
    condition: ConditionName
    trial: Annotated[int, "Counts through the block, from 1. The words of one trial share a number."]
    phase: Annotated[str, "`training` or `test`."]
    stage: Annotated[str, "The stage's name."]
    session: Annotated[int, "The sitting, from 1."]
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
    tags: dict[str, str] = {}  # noqa: RUF012
    exclusion: str = ""


TRIALS = Table(
    "trials", "A row per word of each completed trial, in the order seen and heard.", TrialRow, Scoring()
)


class TrialRows:
    """`record` is None for a plan that nobody has played, whose rows lack whatever was done."""

    def __init__(self, plan: DrawnBlock, played: Sequence[Played], record: BlockRecord | None = None) -> None:
        self.plan, self.played, self.record = plan, played, record
        self._encounters: Counter[int] = Counter()
        self._last_trial: dict[int, int] = {}
        self._last_correct: dict[tuple[str, int], int | None] = {}
        self._begun = Counter(
            (trial, place)
            for trial, event in (record.showings if record else ())
            for place in range(len(event.data["words_ms"]))
        )

    def rows(self) -> list[TrialRow]:
        rows = [row for played in self.played for row in self._of_trial(played)]
        names, known = self.plan.names, self.plan.known
        if (
            known
            and (first := next((at for at, row in enumerate(rows) if not row.practice), None)) is not None
        ):
            listed = "; ".join(f"{names.of(word)}: {names.write(objects)}" for word, objects in known.items())
            rows[first] = rows[first]._replace(known=listed)
        return rows

    def _of_trial(self, played: Played) -> Iterator[TrialRow]:
        plan, trial = self.plan, played.trial
        stage, presentation = plan.stage_of(played.plan_index), plan.presentation_of(played.plan_index)
        shared = self._shared_cells(played)
        if not trial.words:
            yield TrialRow(**shared, word="", tags=presentation.tags)
            return
        if not stage.practice:
            self._encounters.update(set(trial.words))
        questions = self._questions_by_place(played)
        for place, word in enumerate(trial.words):
            cells = self._word_cells(played, place, word)
            about = word
            if place in questions:
                step, question = questions[place]
                cells |= self._question_cells(trial, question, is_practice=stage.practice)
                cells |= self._response_cells(step, place)
                about = question.cue
            if not stage.practice:
                cells["encounter"] = self._encounters[word]
                if word in self._last_trial:
                    cells["lag"] = shared["trial"] - self._last_trial[word]
            tags = plan.word_tags.get(about, {}) | presentation.tags if plan.word_tags else presentation.tags
            yield TrialRow(**shared, **cells, tags=tags)
        if not stage.practice:
            self._last_trial |= dict.fromkeys(trial.words, shared["trial"])

    def _questions_by_place(self, played: Played) -> dict[int, tuple[int, Question]]:
        """Each question with its step, under the place of the word whose row has it."""
        trial, cues = played.trial, self.plan.trials[played.plan_index].cues
        places: Sequence[int] = range(len(trial.questions)) if len(cues) != 1 else cues
        if trial.questions and trial.questions[0].over == "words":
            places = [len(trial.words) - 1]
        return dict(zip(places, zip(played.steps, trial.questions, strict=False), strict=True))

    def _shared_cells(self, played: Played) -> dict[str, Any]:
        plan, index, shown = self.plan, played.plan_index, played.shown
        stage, presentation = plan.stage_of(index), plan.presentation_of(index)
        stimuli = [plan.objects[role] for role in shown.objects]
        reasons = (self.record and self.record.exclusion, stage.practice and PRACTICE)
        cells = {
            "block": plan.number,
            "condition": plan.condition,
            "trial": plan.trial_numbers[index],
            "phase": presentation.phase,
            "stage": stage.name,
            "session": 1,
            "round": stage.round,
            "repetition": presentation.repetition,
            "objects": plan.names.write(shown.objects),
            "practice": int(stage.practice),
            "object_stimuli": "|".join([stimulus.name for stimulus in stimuli]),
            "exclusion": "; ".join(reason for reason in reasons if reason),
        }
        if any(shown.exemplars):
            variants = zip(stimuli, shown.exemplars, strict=True)
            cells["exemplars"] = "|".join(stimulus.variant(name) for stimulus, name in variants)
        if shown.above:
            cells["above"] = plan.names.write(shown.above)
        if stage.pick and plan.presentation_of(index - 1).respond == PICK:
            offered = plan.trials[index - 1].objects
            cells["picked_from"] = plan.names.write(role for role in offered if isinstance(role, int))
        return cells

    def _word_cells(self, played: Played, place: int, word: int) -> dict[str, Any]:
        plan, shown = self.plan, played.shown
        cells: dict[str, Any] = {
            "word": plan.names.of(word),
            "target": plan.names.write(plan.meanings.of(word)),
        }
        if stimulus := plan.words.get(word):
            cells["word_stimulus"] = stimulus.written
            if plan.stage_of(played.plan_index).modality != "written":
                cells["talker"] = stimulus.variant(shown.talkers[place])
        if self.record and not played.trial.questions:
            cells["word_onset_ms"] = self.record.first[played.steps[0]].data["words_ms"][place]
            cells["replays"] = self._begun[played.plan_index, place] - 1
        return cells

    def _question_cells(self, trial: Trial, question: Question, *, is_practice: bool) -> dict[str, Any]:
        names, form, offer = self.plan.names, question.format, offer_of(self.plan, trial, question)
        is_right = is_correct(offer, question)
        correct = None if is_right is None else int(is_right)
        cells = {
            "response": "" if question.response is None else form.write(question.response, offer),
            "target": names.write(offer.target),
            "correct": correct,
            "chance": form.chance(offer) if offer.target else None,
            "respond": question.respond,
            "over": question.over,
            "cue": names.of(question.cue) if question.over == "words" else "",
            "feedback": question.feedback,
        }
        if not is_practice:
            cells["previous_correct"] = self._last_correct.get((question.over, question.cue))
            self._last_correct[question.over, question.cue] = correct
        return cells

    def _response_cells(self, step: int, place: int) -> dict[str, Any]:
        if not self.record:
            return {}
        event, played = self.record.first[step], self.plan.words_played(self.plan.steps[step])
        onsets = dict(zip(played, event.data.get("words_ms", ()), strict=False))
        return {
            "rt_ms": event.data["rt_ms"],
            "confidence": self.record.confidence(step),
            "timed_out": int(response_in(event) is None),
            "word_onset_ms": onsets.get(place),
            "replays": self.record.replays.get(step),
            "hidden": was_hidden(event),
        }
