"""A simulated participant's way through a plan. Later trials follow their own choices."""

from collections.abc import Iterator
from typing import Any

from ...episodes import Question, Trial
from ..base import Answer
from ..base.participant import SimulatedParticipant
from .drawn import PICK, Criterion, DrawnBlock
from .events import Noticed, Rated, Responded, Skipped, Waited, Watched
from .playthrough import Playthrough, episode_of, offer_of

_USUAL_RT_MS = 900


class Actor:
    def __init__(self, plan: DrawnBlock, participant: SimulatedParticipant) -> None:
        self.plan, self.participant = plan, participant
        self.playthrough = Playthrough(plan)
        self.episode: list[Trial] = []
        self.unanswered: list[int] = []
        """The plan's index of each of the last trials of `episode`, which the participant has yet to meet."""
        self.sent: dict[int, Any] = {}
        self.correct: set[int] = set()

    def answers(self) -> Iterator[Answer]:
        """One for each step in turn."""
        self._play()
        plan, clock_ms = self.plan, 0
        for number, step in enumerate(plan.steps):
            stage = plan.stage_of(step.trial)
            if step.trial in self.playthrough.skipped:
                yield Skipped(skipped=True)
            elif step.type == "watch":
                onsets = [float(ms) for ms in plan.onsets_ms(step)]
                yield Watched(planned_ms=clock_ms, shown_ms=clock_ms, words_ms=onsets, latency_ms=0)
                clock_ms += plan.watched_ms(step.trial)
            elif step.type in ("question", "pick"):
                rt_ms = self.participant.response_ms()
                yield Responded(response=self.sent[number], rt_ms=min(rt_ms, stage.time_limit_ms or rt_ms))
            elif step.type == "confidence":
                yield Rated(
                    confidence=self.participant.random.randint(1, stage.confidence or 1), rt_ms=_USUAL_RT_MS
                )
            elif step.type == "wait":
                yield Waited(waited_ms=1000 * stage.wait_seconds)
            else:
                yield Noticed(rt_ms=_USUAL_RT_MS)

    def _play(self) -> None:
        plan, playthrough = self.plan, self.playthrough
        self.participant.begin_episode()
        judged, is_met = None, False
        for index in range(len(plan.trials)):
            if (criterion := plan.criteria.get(index)) is not judged:
                judged, is_met = criterion, bool(criterion and self._is_met(criterion))
            if index in plan.branching_trials:
                self._catch_up()
            shown, stage = playthrough.show(index), plan.stage_of(index)
            if is_met:
                playthrough.skipped.add(index)
            elif plan.presentation_of(index).respond == PICK:
                picked = self.participant.random.sample(range(1, len(shown.objects) + 1), stage.pick or 0)
                self.sent[plan.main_steps[index][0]] = picked
                playthrough.note_response(index, 0, picked)
            elif stage.practice:
                trial = playthrough.trial(index)
                known = tuple(self._rightly(trial, question) for question in trial.questions)
                self._note(index, trial._replace(questions=known))
            else:
                self.episode.append(self._with_every_option(playthrough.trial(index)))
                self.unanswered.append(index)
        self._catch_up()

    def _with_every_option(self, trial: Trial) -> Trial:
        """A learner can only choose. Where nothing is offered, it recalls among the whole vocabulary."""
        if not trial.questions or trial.questions[0].format.shows_options:
            return trial
        if trial.questions[0].over == "words":
            return trial._replace(words=tuple(self.plan.words), phase="test")
        return (
            trial
            if trial.objects
            else trial._replace(objects=tuple(self.plan.objects) or trial.words, phase="test")
        )

    def _is_met(self, criterion: Criterion) -> bool:
        self._catch_up()
        was_skipped = self.plan.steps[criterion.steps[0]].trial in self.playthrough.skipped
        return was_skipped or len(self.correct.intersection(criterion.steps)) >= criterion.least

    def _catch_up(self) -> None:
        """Have the participant meet the trials so far."""
        if self.unanswered:
            self.episode = list(self.participant.complete(episode_of(self.plan, self.episode)).trials)
            for index, trial in zip(self.unanswered, self.episode[-len(self.unanswered) :], strict=True):
                self._note(index, trial)
            self.unanswered = []

    def _rightly(self, trial: Trial, question: Question) -> Question:
        """Practice is there to be got right."""
        offer = self.plan.vocabulary.offer(trial, question)
        if not question.format.shows_options:
            offer = offer._replace(options=offer.target or offer.options or (question.cue,))
        right = offer.right_options or offer.options
        probabilities = [1 / len(right) if option in right else 0.0 for option in offer.options]
        return question._replace(response=question.format.draw(probabilities, offer, self.participant.random))

    def _note(self, index: int, trial: Trial) -> None:
        plan = self.plan
        for number, question in enumerate(trial.questions):
            if question.over == "words" and not question.format.shows_options:
                # A learner knows a word by its role, and a person types it as it is written.
                question = question._replace(
                    response=plan.words[plan.names.number(str(question.response))].written
                )
            step = plan.main_steps[index][number]
            self.sent[step] = question.format.as_player_sends(question.response, trial.options(question))
            if plan.adapts:
                self.playthrough.note_response(index, number, self.sent[step])
                if question.is_correct(offer_of(plan, trial, question)):
                    self.correct.add(step)
