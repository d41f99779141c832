"""A rule in ordinary NumPy: the easy way to write a learner of one's own."""

import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..errors import InputError
from .rule import NORMAL_NODES, NORMAL_WEIGHTS, Floats, Saved, Workload
from .scene import NO_OBJECT, Outcome
from .schedule import ANSWER, END_TRIAL, Arrays, EpisodeRow, EventRow, Indices, Marks, QuestionRow, TrialRow


@dataclass(frozen=True)
class PlainRule:
    """A rule on a word-by-object matrix, which starts at zero. It chooses in proportion to strength.

    >>> def count(strength, words, objects, gain):
    ...     strength[np.ix_(words, objects)] += gain
    >>> def trust_own_choice(strength, outcome, gain):
    ...     strength[outcome.word, outcome.offered] += gain * outcome.kept
    >>> PlainRule(count, observe=trust_own_choice).follows_responses
    True
    """

    learn: Callable[..., None]
    """`learn(strength, words, objects, *params)` changes the matrix in place, after each training trial.
    `words` and `objects` are the present rows and columns."""
    simulated: bool = False
    """If so, `learn` and `observe` also get a NumPy generator, as the keyword `random`."""
    observe: Callable[..., None] | None = None
    """`observe(strength, outcome, *params)` changes the matrix after each response, in tests too."""

    cost = 500
    width = 1
    exact = None

    @property
    def follows_responses(self) -> bool:
        return self.simulated or self.observe is not None

    def run(self, arrays: Arrays, work: Workload, saved: Saved | None = None) -> None:
        work.drew[:] = self.simulated
        if saved is not None and saved.state is None:
            saved.state = {}
        for place, index in enumerate(work.episodes):
            episode = EpisodeRow(*arrays.episodes[index].item())
            first, end = max(episode.first_event, work.first_event), min(episode.end_event, work.end_event)
            events = [EventRow(*event) for event in arrays.events[first:end].tolist()]
            details = [_details_of(event, arrays) for event in events]
            for batch, repeat in product(range(len(work.values)), range(work.repeats)):
                run = saved.state.get(batch) if saved else None
                if run is None:
                    seed = [int(work.seeds[batch, place]), repeat]
                    run = _Run(self, episode, work.values[batch, :, 0].tolist(), seed)
                if saved:
                    saved.state[batch] = run
                run.meet(arrays, episode, zip(events, details, strict=True), work, batch)


def _details_of(event: EventRow, arrays: Arrays) -> Any:
    """The event's question. At the end of a trial, the words and objects to learn from, if any."""
    if event.kind != END_TRIAL:
        return QuestionRow(*arrays.questions[event.question].item())
    trial = TrialRow(*arrays.trials[event.trial].item())
    if trial.is_test or trial.first_word == trial.end_word:
        return None
    words = arrays.members[trial.first_word : trial.end_word]
    return words, arrays.members[trial.first_object : trial.end_object]


class _Run:
    """One learner going through one episode: what `trial_loop` does for a compiled rule."""

    def __init__(self, rule: PlainRule, episode: EpisodeRow, params: list[float], seed: list[int]) -> None:
        self.rule, self.params = rule, params
        self.strength = np.zeros((episode.words, episode.objects))
        self.keywords = {"random": np.random.default_rng(seed)} if rule.simulated else {}
        self.probabilities: Floats = np.zeros(0)

    def meet(
        self,
        arrays: Arrays,
        episode: EpisodeRow,
        events: Iterable[tuple[EventRow, Any]],
        work: Workload,
        batch: int,
    ) -> None:
        known = arrays.known[episode.first_known : episode.end_known]
        for event, details in events:
            if event.kind == END_TRIAL:
                if details:
                    self._call(self.rule.learn, *(members.astype(np.intp) for members in details))
                continue
            question = details
            objects = arrays.members[question.first_object : question.end_object]
            known_objects = known[known[event.word] : known[event.word + 1]] if len(known) else known
            if event.kind == ANSWER:
                if not len(known_objects):
                    shares = self._shares(self.strength[event.word, objects])
                elif question.over_words:
                    shares = np.isin(objects, known_objects) / len(known_objects)
                else:
                    shares = self._shares(np.isin(objects, known_objects).astype(float))
                if self._is_answered(question, event.place, shares):
                    self._score(question, arrays.column_options, work, batch)
            elif question.is_observed and self.rule.observe and not len(known_objects):
                self._observe(self.rule.observe, question, event, objects, arrays.marks, work.lapse[batch, 0])

    def _is_answered(self, question: QuestionRow, place: int, of_objects: Floats) -> bool:
        """Over words, it takes one event for each, and Bayes' rule."""
        if not question.over_words:
            self.probabilities = of_objects
            return True
        self.probabilities = np.append(self.probabilities[:place], of_objects[0])
        if place < question.options - 1:
            return False
        self.probabilities = self._shares(self.probabilities)
        return True

    def _score(self, question: QuestionRow, column_options: Indices, work: Workload, batch: int) -> None:
        mean = self.probabilities
        if exponent_sd := work.exponent_sd[batch, 0]:
            raised = (mean / mean.max()) ** np.exp(exponent_sd * NORMAL_NODES)[:, None]
            mean = NORMAL_WEIGHTS @ (raised / raised.sum(axis=1, keepdims=True))
        wanted = mean[column_options[question.first_column : question.end_column]]
        first = question.first_column - work.first_column
        work.sums[batch, first : first + len(wanted), 0] += wanted

    def _shares(self, weights: Floats) -> Floats:
        total = weights.sum()
        if not (weights.min() >= 0 and total < np.inf):
            raise InputError(
                f"{self.rule.learn.__code__.co_filename}: with parameters {self.params}, a strength is "
                "negative or not finite. Narrow the bounds, or clip the strengths."
            )
        return np.asarray(weights / total) if total else np.full(len(weights), 1 / len(weights))

    def _observe(
        self,
        observe: Callable[..., None],
        question: QuestionRow,
        event: EventRow,
        objects: Indices,
        marks: Marks,
        lapse: float,
    ) -> None:
        option, count = (event.place, 1) if question.over_words else (0, question.options)
        # As signed numbers, so that `kept - chosen` is what it seems.
        chosen, revealed, kept = marks[:, question.first_mark + option :][:, :count].astype(int)
        if question.over_words and not (chosen[0] or revealed[0]):
            return
        outcome = Outcome(
            word=event.word,
            offered=objects[:count].copy(),
            choice=int(objects[chosen.argmax()]) if chosen.sum() == 1 else NO_OBJECT,
            chosen=chosen,
            revealed=revealed,
            kept=kept,
            feedback=question.feedback,
            probabilities=self.probabilities[option : option + count],
            lapse=lapse,
        )
        self._call(observe, outcome)

    def _call(self, step: Callable[..., None], *arguments: object) -> None:
        try:
            step(self.strength, *arguments, *self.params, **self.keywords)
        except Exception as error:
            raise own_code_error(step.__code__.co_filename, error) from error


def own_code_error(file: str, error: Exception) -> InputError:
    """A failure in a researcher's learner, with the last line of theirs that ran."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
    place = f"{file}, line {line}" if line else file
    return InputError(f"{place}: {type(error).__name__}: {error}")
