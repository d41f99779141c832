"""Simulated participants' scored trials, each with the score that a model expects on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from statistics import fmean
from typing import NamedTuple

from ..errors import InputError
from ..models import DEFAULT_LEARNER, Learner, find_learner, informative_speaker
from ..models.differences import Differences
from ..progress import Progress
from ..studies import Study
from ..studies.scoring import main_trials, run_trials
from ..tasks import MEASURES
from ..tasks.base import ACCURACY, ScoredTrial
from .enrolment import Enrolled, simulate_enrolment
from .predictor import Played, Predictor

_BATCH = 12


class Prediction(NamedTuple):
    """What is expected of one participant on one trial. Scores are shares, for bets too."""

    trial: ScoredTrial
    """With the expected score as its own."""
    model: str | None
    """None if no model knows the task. `mean` is then only what a stand-in scored."""
    mean: float
    chance: float
    simulated: float | None = None
    """Their score, if the learner ran forwards. `mean` is then given their ability and earlier responses."""


class Predictions(NamedTuple):
    """One participant's trials that have a right answer."""

    enrolment: int
    """Counts the plans that were drawn. The two of an antithetic pair share theirs."""
    arm: tuple[object, ...]
    """Their age and between-participant levels."""
    trials: list[Prediction]

    def main(self, measure: str) -> list[Prediction]:
        """The trials that count towards their overall score on a measure."""
        own = [each for each in self.trials if each.trial.measure == measure]
        if measure != ACCURACY.name:
            return own
        counted = {id(trial) for trial in main_trials(each.trial for each in own)}
        return [each for each in own if id(each.trial) in counted]


@dataclass(frozen=True)
class Models:
    """A learner for words, and the informative speaker for bets and children's pointing."""

    predictor: Predictor
    speaker_params: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def for_measure(
        cls,
        measure: str = ACCURACY.name,
        model: str | Learner | None = None,
        params: Mapping[str, float] | None = None,
        differences: Differences | None = None,
        always_forwards: bool = False,
    ) -> "Models":
        """`model` and `params` are for the task that the measure comes from. Other tasks get defaults."""
        params = params or {}
        if measure == ACCURACY.name:
            learner = model if isinstance(model, Learner) else find_learner(model or DEFAULT_LEARNER)
            learner.values(params)
            return cls(Predictor(learner, params, differences, always_forwards))
        if model not in (None, informative_speaker.NAME):
            raise InputError(f"A {measure} is predicted by {informative_speaker.NAME}. Leave out --model.")
        learner = find_learner(DEFAULT_LEARNER)
        Learner(informative_speaker.NAME, informative_speaker.PARAMETERS, learner.rule).values(params)
        return cls(Predictor(learner, {}, differences), speaker_params=params)

    def prediction(self, trial: ScoredTrial, played: Played) -> Prediction:
        scale, expected = MEASURES[trial.measure].scale, played.expected(trial)
        model, simulated = None, None
        if trial.question is not None and trial.question not in played.unpredicted:
            model, simulated = self.predictor.learner.name, trial.score if played.ran_forwards else None
        elif trial.extensions:
            belief = informative_speaker.meaning_probabilities(trial.extensions, **self.speaker_params)[0]
            model, expected = informative_speaker.NAME, trial._replace(score=scale * belief)
        return Prediction(
            expected, model, (expected.score or 0) / scale, (trial.chance or 0) / scale, simulated
        )


def predict_participants(study: Study, models: Models, seed: int) -> Iterator[Predictions]:
    """One participant after another, without end."""
    enrolment, numbers = simulate_enrolment(study, seed), count()
    for batch_number in count():
        batch = list(islice(enrolment, _BATCH))
        for enrolled, participants in zip(
            batch, models.predictor.play(batch, seed + batch_number), strict=True
        ):
            number, arm = next(numbers), (enrolled.age_years, *study.levels_in(enrolled.cell).values())
            for played in participants:
                yield Predictions(number, arm, _predicted_trials(study, models, enrolled, played))


def _predicted_trials(
    study: Study, models: Models, enrolled: Enrolled, played: Sequence[Played]
) -> list[Prediction]:
    trials = run_trials(study, dict(enrolled.cell), [(each.plan, each.rows) for each in played])
    return [models.prediction(trial, played[trial.block]) for trial in trials if trial.chance is not None]


def affordable_participants(study: Study, models: Models, steps: int, most: int) -> int:
    """As many as take about so many steps between them, but enough to cover the study's conditions."""
    first = list(islice(simulate_enrolment(study, 0), _BATCH))
    steps_each = fmean(sum(plan.step_count for plan in enrolled.plans) for enrolled in first)
    rule = models.predictor.learner.rule
    slowness = max(1, rule.cost * (models.predictor.simulations if rule.simulated else 1) / 1000)
    arms = len(list(study.arms())) * (len(study.children.ages) if study.children else 1)
    conditions = max(len(block.condition_names()) for block in study.block)
    return max(2 * _BATCH, 4 * arms * conditions, min(most, int(steps / steps_each / slowness)))


def draw_until(
    participants: Sequence[Predictions], how_many: int, coming: Iterator[Predictions], progress: Progress
) -> list[Predictions]:
    """These participants, and as many more as make up the number. It is made even, so as to split no pair."""
    drawn = list(participants)
    while len(drawn) < how_many or len(drawn) % 2:
        progress("Drawing participants' plans", min(len(drawn), how_many), how_many)
        drawn.append(next(coming))
    return drawn


def at_baseline(participants: Sequence[Predictions], measure: str, baseline: float) -> list[Predictions]:
    """With every trial of the measure moved the same share of the way to chance, or to 1, so that the mean
    is `baseline`. A trial that no model knows simply gets that mean."""
    main = [each for participant in participants for each in participant.main(measure)]
    predicted = [each for each in main if each.model]
    chance = fmean(each.chance for each in predicted or main)
    if not chance - 1e-9 <= baseline <= 1:
        raise InputError(f"The baseline is a mean accuracy from chance, which is {chance:.3g} here, to 1.")
    mean = fmean(each.mean for each in predicted) if predicted else baseline
    is_lowered = baseline < mean
    room = (chance if is_lowered else 1) - mean
    share = min((baseline - mean) / room, 1) if room else 0

    def moved(prediction: Prediction) -> Prediction:
        if prediction.trial.measure != measure:
            return prediction
        if not prediction.model:
            return prediction._replace(mean=baseline)
        end, simulated = prediction.chance if is_lowered else 1, prediction.simulated
        return prediction._replace(
            mean=prediction.mean + share * (end - prediction.mean),
            simulated=None if simulated is None else simulated + share * (end - simulated),
        )

    return [each._replace(trials=list(map(moved, each.trials))) for each in participants]
