"""The keys of a condition that describe its training trials."""

from typing import Annotated, Any

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from ..settings import Settings
from .limits import MOST_PAIRS, MOST_PER_TRIAL, MOST_SUBSETS, MOST_TRIALS

USUAL_PAIRS = 18
USUAL_FREQUENCY = 6

Frequency = Annotated[int, Field(ge=1, le=MOST_TRIALS)]
Frequencies = Annotated[tuple[Frequency, ...], Field(min_length=1, max_length=MOST_PAIRS)]


class Subset(Settings):
    """A run of pairs that are treated alike."""

    pairs: int = Field(ge=1, le=MOST_PAIRS)
    """How many pairs the subset has."""

    frequency: Frequency = USUAL_FREQUENCY
    """The number of trials on which each of these pairs appears."""

    group: str = Field(default="", coerce_numbers_to_str=True)
    """Any name. Pairs share trials only with pairs of their own group, so subsets with the same name
    mingle. Subsets that give no name form one group."""

    diversity: float | None = Field(default=None, ge=0, le=MOST_PAIRS)
    """The contextual diversity to reach: the number of different other pairs that one of these pairs
    appears with, as a mean over the subset. Left out, it falls as chance has it."""


class Design(Settings):
    """What every generated order of a condition has in common."""

    pairs: int | None = Field(default=None, ge=1, le=MOST_PAIRS)
    """How many word-object pairs are taught: 18, unless `subsets` or a list of frequencies says otherwise."""

    frequency: Frequency | Frequencies | None = None
    """The number of trials on which each pair appears (6 if left out), or a list with one number per pair.
    With `zipf`, the mean over the pairs."""

    zipf: float | None = Field(default=None, gt=0, le=5)
    """Makes frequencies Zipfian with this exponent, usually 1: pair n appears in proportion to 1 / n^zipf,
    and at least once. The frequencies are rounded so that they fill whole trials."""

    diversity: float | None = Field(default=None, ge=0, le=MOST_PAIRS)
    """The contextual diversity to reach: the number of different other pairs that a pair appears with, as
    a mean over all pairs. Left out, it falls as chance has it."""

    subsets: tuple[Subset, ...] = Field(default=(), max_length=MOST_SUBSETS)
    """Runs of pairs, each with its own frequency, group and diversity, in place of the keys `pairs`,
    `frequency`, `zipf` and `diversity`. Pairs are numbered from 1 in the order of this list."""

    diversity_tolerance: float = Field(default=0.2, ge=0, le=MOST_PAIRS)
    """How far a mean diversity may lie from the one asked for."""

    pairs_per_trial: int = Field(default=3, ge=1, le=MOST_PER_TRIAL)
    """How many pairs each trial presents, with the word spoken and the object shown."""

    extra_objects_per_trial: int = Field(default=0, ge=0, le=MOST_PER_TRIAL)
    """Objects shown on each trial without their word. They are the `unnamed_objects` if there are any;
    otherwise other pairs of the trial's group lend theirs, all equally often."""

    extra_words_per_trial: int = Field(default=0, ge=0, le=MOST_PER_TRIAL)
    """Words spoken on each trial without their object. Other pairs of the trial's group lend them, all
    equally often."""

    unnamed_objects: int = Field(default=0, ge=0, le=MOST_PAIRS)
    """How many further objects there are that no word ever names. They are numbered after the pairs, and
    take equal turns as the `extra_objects_per_trial`."""

    least_gap: int = Field(default=1, ge=0, le=MOST_TRIALS)
    """The fewest trials between two appearances of a pair or an extra. 1 keeps a pair off neighbouring
    trials; 0 turns the rule off."""

    allow_inseparable: bool = False
    """Lets a pair appear on exactly the same trials as another pair, and lets extras bring a word together
    with another object as often as with its own, although nobody can then tell which object it names."""

    @field_validator("frequency", mode="wrap")
    @classmethod
    def _one_message_for_both_forms(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError(
                f"give a whole number from 1 to {MOST_TRIALS:,}, or a list of them with one per pair "
                f"(at most {MOST_PAIRS:,})."
            ) from None
