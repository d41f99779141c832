"""The keys of a condition or stage that describe its generated trials."""

from typing import Annotated, Any

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from ..settings import Settings
from .limits import MOST_PAIRS, MOST_PER_TRIAL, MOST_SET_FOILS, MOST_SUBSETS, MOST_TRIALS

USUAL_PAIRS = 18
USUAL_FREQUENCY = 6

Frequency = Annotated[int, Field(ge=1, le=MOST_TRIALS)]
Frequencies = Annotated[tuple[Frequency, ...], Field(min_length=1, max_length=MOST_PAIRS)]
Gap = Annotated[int, Field(ge=0, le=MOST_TRIALS)]
FoilRates = Annotated[tuple[Annotated[float, Field(gt=0, le=1)], ...], Field(max_length=MOST_SET_FOILS)]
Encounters = Annotated[tuple[Frequency, ...], Field(min_length=1, max_length=MOST_TRIALS)]
FoilEncounters = Annotated[tuple[Encounters, ...], Field(max_length=MOST_SET_FOILS)]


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
    appears with, as a mean over the subset. Left out, it is not controlled."""

    name: str = Field(default="", max_length=100, coerce_numbers_to_str=True)
    """What the tag `subset` says for these pairs' words, so that results can be compared by it."""

    least_gap: Gap | None = None
    """In place of the design's `least_gap`, for these pairs."""

    most_gap: Gap | None = None
    """In place of the design's `most_gap`, for these pairs."""

    exact_gap: Gap | None = None
    """In place of the design's gaps, for these pairs. 0 masses them."""

    foil_rates: FoilRates | None = None
    """In place of the design's set foils, for these pairs. `[]` gives them none."""

    foil_encounters: FoilEncounters | None = None
    """In place of the design's set foils, for these pairs."""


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
    a mean over all pairs. Left out, it is not controlled."""

    subsets: tuple[Subset, ...] = Field(default=(), max_length=MOST_SUBSETS)
    """Runs of pairs, each with its own frequency, group, diversity, gaps and set foils, in place of the
    keys `pairs`, `frequency`, `zipf` and `diversity`. Pairs are numbered from 1 in the order of this list."""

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

    most_gap: Gap | None = None
    """The most trials between one appearance of a pair and its next. Turns as an extra do not count."""

    exact_gap: Gap | None = None
    """Exactly so many trials between one appearance of a pair and its next, whatever `least_gap` says.
    0 masses a pair's trials. Turns as an extra do not count."""

    extra_gap: Gap | None = None
    """The fewest trials between a turn as an extra and any other appearance of that word or object. Left
    out, it is `least_gap`. 0 lets a foil be on neighbouring trials."""

    most_foil_meetings: Frequency | None = None
    """The most trials on which a word is heard with any one object other than its own and its set foils."""

    foil_rates: FoilRates | None = None
    """Gives each word a set foil for each of these rates: an object that is shown on that share of the
    word's trials, to the nearest whole trial, and on none of its others. A word's set foils are the objects
    of the next pairs of its subset, or else the `unnamed_objects` in turn."""

    foil_encounters: FoilEncounters | None = None
    """In place of `foil_rates`, says for each set foil which of the word's trials show it: `[[1, 3, 5]]` is
    one foil, on the first, third and fifth."""

    foils_replace_object: bool = False
    """Shows a set foil in place of the word's own object, rather than as one of the extra objects."""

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
