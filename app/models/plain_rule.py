"""A rule in ordinary NumPy: the easy way to write a learner of one's own."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..errors import InputError
from .rule import NORMAL_NODES, NORMAL_WEIGHTS, Floats, Job, Saved
from .scene import NO_OBJECT, Outcome
from .schedule import ANSWER, END_TRIAL, Arrays, EpisodeRow, QuestionRow, TrialRow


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

    def probabilities(self, schedule: Any, values: Floats, people: int, seed: int) -> Floats:  # OLD
        from .choices import old_probabilities  # OLD

        return old_probabilities(self, schedule, values, people, seed)  # OLD

    def run(self, arrays: Arrays, job: Job, saved: Saved | None = None) -> None:
        job.drew[:] = self.simulated
        if saved is not None and saved.state is None:
            saved.state = {}
        for place, index in enumerate(job.episodes):
            episode = EpisodeRow(*arrays.episodes[index].item())
            first, end = max(episode.first_event, job.first_event), min(episode.end_event, job.end_event)
            events = [
                (kind, _row_of(arrays, kind, trial, question))
                for kind, trial, question in arrays.events[first:end].tolist()
            ]
            for batch, repeat in product(range(len(job.values)), range(job.repeats)):
                run = saved.state.get(batch) if saved else None
                if run is None:
                    seed = [int(job.seeds[batch, place]), repeat]
                    run = _Run(self, episode, job.values[batch, :, 0].tolist(), seed)
                if saved:
                    saved.state[batch] = run
                run.meet(arrays, episode, events, job, batch)


def _row_of(arrays: Arrays, kind: int, trial: int, question: int) -> Any:
    if kind == END_TRIAL:
        return TrialRow(*arrays.trials[trial].item())
    return QuestionRow(*arrays.questions[question].item())


class _Run:
    """One learner going through one episode: what `trial_loop` does for a compiled rule."""

    def __init__(self, rule: PlainRule, episode: EpisodeRow, params: list[float], seed: list[int]) -> None:
        self.rule, self.params = rule, params
        self.strength = np.zeros((episode.words, episode.objects))
        self.keywords = {"random": np.random.default_rng(seed)} if rule.simulated else {}
        self.probabilities: Floats = np.zeros(0)

    def meet(
        self, arrays: Arrays, episode: EpisodeRow, events: list[tuple[int, Any]], job: Job, batch: int
    ) -> None:
        lapse, exponent_sd = job.lapse[batch, 0], job.exponent_sd[batch, 0]
        for kind, row in events:
            if kind == END_TRIAL:
                if not row.is_test and row.first_word < row.end_word:
                    words = arrays.members[row.first_word : row.end_word].astype(np.intp)
                    objects = arrays.members[row.first_object : row.end_object].astype(np.intp)
                    self._call(self.rule.learn, words, objects)
            elif kind == ANSWER:
                self.probabilities = mean = self._answer(arrays, episode, row)
                if exponent_sd:
                    raised = (mean / mean.max()) ** np.exp(exponent_sd * NORMAL_NODES)[:, None]
                    mean = NORMAL_WEIGHTS @ (raised / raised.sum(axis=1, keepdims=True))
                wanted = mean[arrays.column_options[row.first_column : row.end_column]]
                columns = slice(row.first_column - job.first_column, row.end_column - job.first_column)
                job.sums[batch, columns, 0] += wanted
            elif row.is_observed and self.rule.observe:
                for outcome in self._outcomes(arrays, row, lapse):
                    if not len(_known_objects(arrays, episode, outcome.word)):
                        self._call(self.rule.observe, outcome)

    def _answer(self, arrays: Arrays, episode: EpisodeRow, question: QuestionRow) -> Floats:
        objects = arrays.members[question.first_object : question.end_object]

        def choice_among_objects(word: int) -> Floats:
            known = _known_objects(arrays, episode, word)
            return self._shares(np.isin(objects, known) * 1.0 if len(known) else self.strength[word, objects])

        if not question.over_words:
            return choice_among_objects(question.cue)
        words = arrays.members[question.first_option : question.end_option].tolist()
        return self._shares(np.array([choice_among_objects(word)[0] for word in words]))

    def _shares(self, weights: Floats) -> Floats:
        total = weights.sum()
        if not (weights.min() >= 0 and total < np.inf):
            raise InputError(
                f"{self.rule.learn.__code__.co_filename}: with parameters {self.params}, a strength is "
                "negative or not finite. Narrow the bounds, or clip the strengths."
            )
        return np.asarray(weights / total) if total else np.full(len(weights), 1 / len(weights))

    def _outcomes(self, arrays: Arrays, question: QuestionRow, lapse: float) -> list[Outcome]:
        options = arrays.members[question.first_option : question.end_option]
        count = 1 if question.over_words else len(options)
        offered = arrays.members[question.first_object : question.first_object + count]
        outcomes = []
        for position, word in enumerate(options.tolist() if question.over_words else [question.cue]):
            marks = slice(question.first_mark + position, question.first_mark + position + count)
            chosen, revealed = arrays.chosen[marks], arrays.revealed[marks]
            if question.over_words and not (chosen[0] or revealed[0]):
                continue
            outcome = Outcome(
                word=word,
                offered=offered.copy(),
                choice=int(offered[chosen.argmax()]) if chosen.sum() == 1 else NO_OBJECT,
                # Signed, so that `kept - chosen` is what it seems.
                chosen=chosen.astype(int),
                revealed=revealed.astype(int),
                kept=arrays.kept[marks].astype(int),
                feedback=question.feedback,
                probabilities=self.probabilities[position : position + count],
                lapse=lapse,
            )
            outcomes.append(outcome)
        return outcomes

    def _call(self, step: Callable[..., None], *arguments: object) -> None:
        try:
            step(self.strength, *arguments, *self.params, **self.keywords)
        except Exception as error:
            raise own_code_error(step.__code__.co_filename, error) from error


def _known_objects(arrays: Arrays, episode: EpisodeRow, word: int) -> Any:
    if episode.first_known == episode.end_known:
        return ()
    first, end = arrays.known_starts[episode.first_known + word : episode.first_known + word + 2]
    return arrays.known_objects[first:end]


def own_code_error(file: str, error: Exception) -> InputError:
    """A failure in a researcher's learner, with the last line of theirs that ran."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
    place = f"{file}, line {line}" if line else file
    return InputError(f"{place}: {type(error).__name__}: {error}")
