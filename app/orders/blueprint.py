"""A design in the form that the search works with."""

from math import ceil, floor
from typing import NamedTuple

from .design import Design
from .vocabulary import vocabulary


class Band(NamedTuple):
    """The totals that some pairs' diversities may add up to."""

    pairs: range
    low: int
    high: int


class Blueprint:
    """The search holds a trial as a row of numbers: its pairs, then extra words, then extra objects."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.frequencies, self.groups, self.targets, self.unnamed = vocabulary(design)
        self.pairs = len(self.frequencies)
        self.highest = self.pairs + len(self.unnamed)

        self.pair_columns = range(design.pairs_per_trial)
        self.word_columns = range(
            design.pairs_per_trial, design.pairs_per_trial + design.extra_words_per_trial
        )
        self.width = self.word_columns.stop + design.extra_objects_per_trial
        self.object_columns = range(self.word_columns.stop, self.width)
        self.has_extras = self.width > design.pairs_per_trial
        roles = (self.pair_columns, self.word_columns, self.object_columns)
        self.columns_like = [columns for columns in roles for _ in columns]
        lent = (self.word_columns,) if self.unnamed else (self.word_columns, self.object_columns)
        self.lent_columns = [columns for columns in lent if columns]
        # How many numbers of each trial come from its group.
        self.group_width = self.word_columns.stop if self.unnamed else self.width

        self.group_totals = [sum(self.frequencies[pair] for pair in group) for group in self.groups]
        self.group_trials = [total // design.pairs_per_trial for total in self.group_totals]
        self.trials = sum(self.group_trials)
        self.gap = min(design.least_gap, self.trials)
        # How often an object must meet a word to rival its own. With one trial or no word, it never does.
        frequencies = (self.frequencies.get(number, 0) for number in range(self.highest + 1))
        self.rival_meetings = [times if times > 1 else self.trials + 1 for times in frequencies]
        self.group_of = {pair: index for index, group in enumerate(self.groups) for pair in group}

        tolerance = design.diversity_tolerance + 1e-10
        self.bands = [
            Band(pairs, ceil((mean - tolerance) * len(pairs)), floor((mean + tolerance) * len(pairs)))
            for pairs, mean in self.targets
        ]
        # Numbers without a target count towards one spare total after the bands'.
        self.band_of = [len(self.bands)] * (self.highest + 1)
        for index, band in enumerate(self.bands):
            self.band_of[band.pairs.start : band.pairs.stop] = [index] * len(band.pairs)
