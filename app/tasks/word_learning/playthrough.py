"""From drawn trials to an episode's: following the branches, and reading the responses from a log.

The player looks branches up in the same way, in `static/player/blocks/word-learning/`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...episodes import FORMATS, Episode, Names, Offer, Question, Trial
from ..base import Event, Log, first_answers
from .drawn import PICK, Branch, DrawnBlock, DrawnTrial, Side, Slot
from .events import response_in, was_skipped


class Shown(NamedTuple):
    """A trial's roles once its branches are followed, each with the name of its variant or ""."""

    words: tuple[int, ...]
    objects: tuple[int, ...]
    above: tuple[int, ...]
    talkers: tuple[str, ...]
    exemplars: tuple[str, ...]
    answer: tuple[int, ...] | None


class Playthrough:
    """Call `show` for each of a plan's trials in turn, and `note_response` for each response to it."""

    def __init__(self, plan: DrawnBlock) -> None:
        self.plan = plan
        self.shown: list[Shown] = []
        self.skipped: set[int] = set()
        self._chosen: dict[tuple[int, int], list[int]] = {}

    def show(self, index: int, reported: dict[int, int] | None = None) -> Shown:
        """`reported` has what a device says that it presented, as places in `plan.variants` by slot.

        It differs from what the log implies only if two devices answered an earlier trial differently.
        """
        drawn = self.plan.trials[index]
        if index in self.plan.branching_trials:
            shown = self._with_branches_followed(drawn, reported or {})
        else:
            variants, words = drawn.all_variants, len(drawn.words)
            talkers, exemplars = variants[:words], variants[words : words + len(drawn.objects)]
            shown = Shown(drawn.words, drawn.objects, drawn.above, talkers, exemplars, drawn.answer)  # type: ignore[arg-type]
        self.shown.append(shown)
        return shown

    def _with_branches_followed(self, drawn: DrawnTrial, reported: dict[int, int]) -> Shown:
        words, objects = len(drawn.words), len(drawn.words) + len(drawn.objects)
        roles, variants = zip(*self._followed(drawn, reported), strict=True)
        answer = None
        if drawn.answer is not None:
            answer = tuple(self._answer(slot, drawn, roles[words:objects]) for slot in drawn.answer)
        return Shown(
            words=roles[:words],
            objects=roles[words:objects],
            above=roles[objects:],
            talkers=variants[:words],
            exemplars=variants[words:objects],
            answer=answer,
        )

    def _followed(self, drawn: DrawnTrial, reported: dict[int, int]) -> Iterator[tuple[int, str]]:
        taken = {slot for slot in drawn.objects if isinstance(slot, int)}
        for index, (slot, variant) in enumerate(zip(drawn.slots, drawn.all_variants, strict=True)):
            if isinstance(slot, int):
                yield slot, variant
                continue
            is_word = index < len(drawn.words)
            found = self._look_up(slot, "words" if is_word else "objects")
            if slot.spare is not None and found[0] in taken:
                found = slot.spare, variant
            if index in reported and (seen := self.plan.variants[reported[index]]).role != found[0]:
                found = seen.role, seen.name
            if not is_word:
                taken.add(found[0])
            yield found

    def _answer(self, slot: Slot, drawn: DrawnTrial, objects: Sequence[int]) -> int:
        if slot in drawn.objects:
            return objects[drawn.objects.index(slot)]
        return slot if isinstance(slot, int) else self._look_up(slot, "objects")[0]

    def _look_up(self, branch: Branch, side: Side) -> tuple[int, str]:
        while branch.trial in self.skipped and branch.otherwise:
            branch = branch.otherwise
        chosen = self._chosen.get((branch.trial, branch.question), [])
        index = branch.positions[chosen[branch.nth] if branch.nth < len(chosen) else 0] - 1
        source = self.shown[branch.trial]
        if side == "words":
            return source.words[index], source.talkers[index]
        return source.objects[index], source.exemplars[index]

    def note_response(self, index: int, question: int, sent: Any) -> None:
        """`sent` is as the player sends it."""
        presentation = self.plan.presentation_of(index)
        if sent is None or presentation.over == "words":
            return
        if presentation.respond != PICK:
            positions, form = range(1, len(self.shown[index].objects) + 1), FORMATS[presentation.respond]
            sent = form.chosen(form.from_player(sent, positions), positions)
        self._chosen[index, question] = sorted(sent)

    def trial(self, index: int) -> Trial:
        """The episode's form of a trial that was shown, with its questions unanswered."""
        shown, presentation = self.shown[index], self.plan.presentation_of(index)
        if not (cues := self.plan.trials[index].cues):
            return Trial(shown.words, shown.objects, presentation.phase)
        questions = tuple(self._question(index, number, cue) for number, cue in enumerate(cues))
        return Trial(shown.words, shown.objects, presentation.phase, questions)

    def _question(self, index: int, number: int, cue: int) -> Question:
        shown, presentation = self.shown[index], self.plan.presentation_of(index)
        return Question(
            cue=(shown.objects if presentation.over == "words" else shown.words)[cue],
            respond=presentation.respond,
            over=presentation.over,
            answer=shown.answer if self.plan.planned_target(index, number) else (),
            feedback=self.plan.feedback_on(index, number),
        )


class Played(NamedTuple):
    """A trial that was completed, or those of its questions that were."""

    plan_index: int
    shown: Shown
    trial: Trial
    steps: Sequence[int]
    """The number of each question's step, or of the one step in which the trial was watched."""


def planned_trials(plan: DrawnBlock) -> list[Played]:
    """Every trial, as if nothing were chosen and no criterion met."""
    playthrough, played = Playthrough(plan), []
    for index, steps in enumerate(plan.main_steps):
        shown = playthrough.show(index)
        if plan.presentation_of(index).respond != PICK:
            played.append(Played(index, shown, playthrough.trial(index), steps))
    return played


def played_trials(plan: DrawnBlock, log: Log) -> tuple[list[Played], Playthrough]:
    """The trials that the log has completed, with their responses."""
    playthrough, played = Playthrough(plan), []
    first = {step: event for step, event in first_answers(log).items() if not was_skipped(event)}
    adapts, branching = plan.adapts, plan.branching_trials
    for index, steps in enumerate(plan.main_steps):
        done = {step: first[step] for step in steps if step in first}
        shown = playthrough.show(index, _reported(plan, index, done) if index in branching else None)
        if not done:
            playthrough.skipped.add(index)
            continue
        if adapts and plan.steps[steps[0]].type != "watch":
            for step, event in done.items():
                playthrough.note_response(index, plan.steps[step].question, response_in(event))
        if plan.presentation_of(index).respond != PICK:
            trial = _answered(playthrough.trial(index), steps, done)
            played.append(Played(index, shown, trial, list(done)))
    return played, playthrough


def _reported(plan: DrawnBlock, index: int, done: dict[int, Event]) -> dict[int, int]:
    reported: dict[int, int] = {}
    for step, event in reversed(done.items()):
        if shown := event.data.get("shown"):
            reported |= zip(plan.words_played(plan.steps[step]), shown["words"], strict=True)
            reported |= enumerate(shown["objects"], len(plan.trials[index].words))
    return reported


def _answered(trial: Trial, steps: Sequence[int], done: dict[int, Event]) -> Trial:
    if not trial.questions:
        return trial
    questions = []
    for step, question in zip(steps, trial.questions, strict=True):
        if step in done:
            sent = response_in(done[step])
            response = None if sent is None else question.format.from_player(sent, trial.options(question))
            questions.append(question._replace(response=response))
    # A trial that was left half way has only the words that were answered.
    words = trial.words if len(done) == len(steps) else tuple(question.cue for question in questions)
    return Trial(words, trial.objects, trial.phase, tuple(questions))


def episode_of(plan: DrawnBlock, trials: Sequence[Trial], *, is_child: bool = False) -> Episode:
    age_group = "children" if is_child else plan.vocabulary.age_group
    return replace(plan.vocabulary, trials=tuple(trials), age_group=age_group)


def offer_of(plan: DrawnBlock, trial: Trial, question: Question) -> Offer:
    """A typed word is compared with the word as it is written, which is not the name of its role."""
    offer = plan.vocabulary.offer(trial, question)
    if question.over == "words" and not question.format.shows_options:
        written = {role: stimulus.written for role, stimulus in plan.words.items() if role in offer.target}
        return offer._replace(names=Names(written))
    return offer
