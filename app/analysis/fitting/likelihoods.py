"""Which loss each kind of table gets under the options given, and which of its parameters are held."""

from collections.abc import Mapping

import polars as pl

from ...errors import InputError
from ...models import Learner
from ...models.differences import ABILITY_SD, BLOCK_SD
from ...models.learner import EXPONENT_BLOCK_SD, EXPONENT_SD, LAPSE
from ...wording import suggestion
from .choice_loss import ChoiceLoss, FilteredChoiceLoss
from .learner_means import Accuracy, ResponseProbability
from .loss import Loss
from .mean_losses import (
    PERSON_SD,
    RESIDUAL_SD,
    AbilityLoss,
    BernoulliLoss,
    PooledChoiceLoss,
    RandomInterceptLoss,
    SquaredErrorLoss,
)
from .objective import Objective
from .results import FitOptions
from .sample import Sample
from .speaker import LITERAL, SpeakerModel, as_scenes
from .units import Variation, variation_in

SIMULATED_LAPSE = 0.01
"""No number of simulations gives every response, so a simulated learner's mean gets this lapse."""


def of_responses(learner: Learner, sample: Sample, options: FitOptions, variation: Variation) -> Objective:
    """`variation` says how far people may differ."""
    scored = scored_rows(sample, options)
    if options.scores_each_choice:
        return _of_choices(learner, scored, options.fixed, variation)
    held = _held_for_means(learner, options.fixed, SIMULATED_LAPSE if learner.rule.simulated else 0)
    given_responses = learner.rule.follows_responses and sample.responds_in_training
    extra = [each for each in learner.response_parameters.values() if each.name in held]
    if options.chosen_likelihood == "choice":
        loss = PooledChoiceLoss(ResponseProbability(learner, scored, extra, given_responses))
        return _holding(learner.name, loss, held)
    model = Accuracy(learner, scored, extra, given_responses)
    if variation == "none":
        return _holding(learner.name, BernoulliLoss(model, "correct"), held)
    spreads = (ABILITY_SD, BLOCK_SD) if variation == "blocks" else (ABILITY_SD,)
    return _holding(learner.name, AbilityLoss(model, "correct", spreads), held)


def scored_rows(sample: Sample, options: FitOptions) -> Sample:
    if not sample.scorable.rows.height:
        raise InputError('There is no response to score. Typed answers and "don\'t know" have no likelihood.')
    if options.chosen_likelihood == "choice":
        return sample.scorable
    if not sample.right_or_wrong.rows.height:
        raise InputError("No response here is a pick of one right or wrong option. Use --likelihood choice.")
    return sample.right_or_wrong


def variation_for(rows: pl.DataFrame, options: FitOptions) -> Variation:
    return "none" if options.pooled else variation_in(rows)


def _of_choices(
    learner: Learner, sample: Sample, fixed: Mapping[str, float], variation: Variation
) -> Objective:
    """A spread that the data cannot show is held at 0. With a block each, the other is then the whole."""
    loss = ChoiceLoss(learner, sample)
    unseen = {"none": (EXPONENT_SD, EXPONENT_BLOCK_SD), "people": (EXPONENT_BLOCK_SD,)}
    held = {each.name: 0.0 for each in unseen.get(variation, ())} | dict(fixed)
    return _holding(learner.name, FilteredChoiceLoss(learner, sample) if loss.simulated else loss, held)


def _held_for_means(learner: Learner, fixed: Mapping[str, float], least_lapse: float) -> dict[str, float]:
    """Means hardly tell a lapse or an exponent from the learner's own parameters, so those are not fitted."""
    held = {each.name: each.default for each in learner.response_parameters.values() if each.default}
    if least_lapse and LAPSE.name in learner.response_parameters:
        held.setdefault(LAPSE.name, least_lapse)
    return held | dict(fixed)


def of_items(learner: Learner, items: Sample, fixed: Mapping[str, float]) -> Objective:
    held = _held_for_means(learner, fixed, least_lapse=0)
    extra = [each for each in learner.response_parameters.values() if each.name in held]
    model = Accuracy(learner, items, extra, given_responses=False)
    return _holding(learner.name, SquaredErrorLoss(model, "accuracy"), held)


def of_bets(name: str, rows: pl.DataFrame, fixed: Mapping[str, float], variation: Variation) -> Objective:
    model = SpeakerModel(name, rows, total=100)
    if variation == "none":
        return _holding(name, SquaredErrorLoss(model, "bet_target"), fixed)
    return _holding(name, RandomInterceptLoss(model, "bet_target", (PERSON_SD, RESIDUAL_SD)), fixed)


def of_childrens_choices(
    name: str, rows: pl.DataFrame, fixed: Mapping[str, float], variation: Variation
) -> Objective:
    model = SpeakerModel(name, as_scenes(rows), total=1)
    if variation == "none" or name == LITERAL:  # Ability moves nobody away from an even split.
        return _holding(name, BernoulliLoss(model, "chose_target"), fixed)
    return _holding(name, AbilityLoss(model, "chose_target", (ABILITY_SD,)), fixed)


def _holding(model: str, loss: Loss, fixed: Mapping[str, float]) -> Objective:
    """Names that the loss lacks may be another model's, and are left to `check_names`."""
    own = [each for each in loss.parameters if each.name in fixed]
    for each in own:
        if not each.low <= fixed[each.name] <= each.high:
            raise InputError(
                f"{model} needs {each.name} between {each.low:g} and {each.high:g}, not {fixed[each.name]:g}."
            )
    return Objective(loss, {each.name: float(fixed[each.name]) for each in own})


def check_names(given: Mapping[str, float], objectives: Mapping[str, Objective]) -> None:
    """Each name must be a parameter of at least one of these models."""
    known = dict.fromkeys(
        each.name for objective in objectives.values() for each in objective.loss.parameters
    )
    for name in given:
        if name not in known:
            whose = (
                f"{next(iter(objectives))} has no" if len(objectives) == 1 else "None of these models has a"
            )
            raise InputError(f"{whose} parameter '{name}' under this likelihood. {suggestion(name, known)}")
