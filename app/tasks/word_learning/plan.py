"""One participant's trials in one condition, and everything that the rest of daxlab asks of them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from ...episodes import FORMATS, Episode
from ...memory import collector_paused
from ..base import CHECKS, Answer, Event, Log, Onset, Row, Rows, ScoredTrial, Table
from ..base.participant import SimulatedParticipant
from . import events, scoring, view
from .acting import Actor
from .drawn import USUAL_MARK_MS, DrawnBlock, LogStep
from .playthrough import episode_of, planned_trials, played_trials
from .rows import RESPONSES, TRAINING, BlockRecord
from .trial_rows import TRIALS, TrialRow, TrialRows

# How long people take over what they can hurry.
_USUAL_SECONDS = {"attention": 2, "confidence": 2, "pick": 6}
_NOTICE_SECONDS = 7.5
# A format's own usual time allows for this much silence before the word.
_USUAL_LEAD_MS = 500


class LearningPlan(DrawnBlock):
    tables = (TRAINING, RESPONSES, TRIALS, CHECKS)

    kind: str = "word-learning"

    def episode(self, log: Log | None = None) -> Episode:
        """The trials that the log has completed, with their responses. Practice is left out.

        Without a log, the trials as planned. If the plan `adapts`, they are those of someone who never makes
        a choice and meets no criterion.
        """
        played = planned_trials(self) if log is None else played_trials(self, log)[0]
        trials = [each.trial for each in played if not self.stage_of(each.plan_index).practice]
        return episode_of(self, trials, is_child=log is not None and log.age_years is not None)

    def questions(self, log: Log | None = None) -> list[TrialRow]:
        """The row of `trials.csv` for each of `episode(log).questions()`."""
        record = None if log is None else BlockRecord(self, log)
        return TrialRows(self, record.played if record else planned_trials(self), record).question_rows()

    def rows_to_score(self, log: Log | None, stand_in: SimulatedParticipant) -> Rows:
        return {TRIALS.name: self.questions(log)}

    @property
    def step_count(self) -> int:
        return len(self.steps)

    @property
    def paced_seconds(self) -> float:
        return sum(self._paced_seconds(step) for step in self.steps if step.trial not in self.criteria)

    @property
    def usual_seconds(self) -> float:
        """With every repetition, as for someone who meets no criterion."""
        notices = _NOTICE_SECONDS * sum(stage.intro != "" for stage in self.stages)
        return notices + sum(map(self.step_seconds, self.steps))

    def _paced_seconds(self, step: LogStep) -> float:
        if step.type == "watch":
            return self.watched_ms(step.trial) / 1000
        return self.stage_of(step.trial).wait_seconds if step.type == "wait" else 0

    def step_seconds(self, step: LogStep) -> float:
        """At a usual pace."""
        if step.type != "question":
            return _USUAL_SECONDS.get(step.type) or self._paced_seconds(step)
        stage = self.stage_of(step.trial)
        extra_ms = self.onsets_ms(step)[-1] - _USUAL_LEAD_MS + stage.mark_ms - USUAL_MARK_MS
        return FORMATS[self.presentation_of(step.trial).respond].usual_seconds + extra_ms / 1000

    def view(self) -> dict[str, Any]:
        return view.View(self).whole()

    @property
    def needs_progress(self) -> bool:
        return self.adapts or any(stage.wait_seconds for stage in self.stages)

    def progress(self, log: Log) -> dict[str, Any]:
        return view.progress(self, log)

    def accept(self, step: int, data: dict[str, Any]) -> tuple[Answer, bool]:
        return events.accept(self, self.steps[step], data)

    def act(self, participant: SimulatedParticipant) -> Iterator[Answer]:
        return Actor(self, participant).answers()

    def simulate(self, participant: SimulatedParticipant) -> Log:
        """What this participant's run would log, with no time between its events."""
        answers = enumerate(self.act(participant))
        return Log([Event(step, done=True, data=dict(answer), load=1, at=0) for step, answer in answers])

    @collector_paused()
    def rows(self, log: Log) -> Iterable[tuple[Table, Sequence[Row]]]:
        record = BlockRecord(self, log)
        return [
            (TRAINING, record.training()),
            (RESPONSES, record.responses()),
            (TRIALS, TrialRows(self, record.played, record).rows()),
            (CHECKS, record.attention()),
        ]

    def scored_trials(self, rows: Rows) -> list[ScoredTrial]:
        return scoring.scored_trials(self, rows.get(TRIALS.name, ()))

    @cached_property
    def possible_trials(self) -> list[ScoredTrial]:
        return scoring.possible_trials(self)

    def step_sessions(self) -> list[int]:
        return [self.session_of(step.trial) for step in self.steps]

    def step_stages(self) -> list[str]:
        return [self.stage_of(step.trial).name for step in self.steps]

    def timed_onsets(self, rows: Rows) -> list[Onset]:
        return [
            Onset(
                None if row.interrupted else abs(row.observed_onset_ms - row.planned_onset_ms), row.latency_ms
            )
            for row in rows.get(TRAINING.name, ())
        ]
