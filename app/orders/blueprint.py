"""A design in the form that the search works with."""

from collections import defaultdict
from math import ceil, floor
from typing import NamedTuple

from .design import Design
from .vocabulary import SetFoil, Spacing, Vocabulary, vocabulary


class DiversityRange(NamedTuple):
    """The totals that some pairs' diversities may add up to."""

    pairs: range
    low: int
    high: int


class Blueprint:
    """The search holds a trial as a row of numbers: its pairs, then extra words, then extra objects.

    A pair *lends* its word or object when that is an extra. Its other appearances are its *own*.
    """

    def __init__(self, design: Design, wanted: Vocabulary | None = None) -> None:
        self.design = design
        self.wanted = wanted or vocabulary(design)
        self.frequencies = self.wanted.frequencies
        self.groups = self.wanted.groups
        self.unnamed = self.wanted.unnamed
        self.pairs = len(self.frequencies)
        self.highest = self.pairs + len(self.unnamed)
        self._set_columns()

        self.group_of = {pair: index for index, group in enumerate(self.groups) for pair in group}
        self.group_totals = [sum(self.frequencies[pair] for pair in group) for group in self.groups]
        self.group_trials = [total // design.pairs_per_trial for total in self.group_totals]
        self.trials = sum(self.group_trials)
        self._set_gaps()
        self._set_meetings()
        self._set_diversity_ranges()

    def without_extras(self) -> "Blueprint":
        """The pairs alone, under every rule that does not depend on the extras."""
        design = self.design.model_copy(
            update={
                "extra_words_per_trial": 0,
                "extra_objects_per_trial": 0,
                "extra_gap": None,
                "foils_replace_object": True,  # which keeps each word apart from its set foils
            }
        )
        return Blueprint(design, self.wanted._replace(diversities=[], unnamed=range(0)))

    def _set_columns(self) -> None:
        design = self.design
        words = design.pairs_per_trial + design.extra_words_per_trial
        self.width = words + design.extra_objects_per_trial
        self.pair_columns = range(design.pairs_per_trial)
        self.word_columns = range(design.pairs_per_trial, words)
        self.object_columns = range(words, self.width)
        self.has_extras = self.width > design.pairs_per_trial
        roles = (self.pair_columns, self.word_columns, self.object_columns)
        self.columns_like = [columns for columns in roles for _ in columns]
        lent = (self.word_columns,) if self.unnamed else (self.word_columns, self.object_columns)
        self.lent_columns = [columns for columns in lent if columns]
        # How many numbers of each trial come from its group.
        self.group_width = words if self.unnamed else self.width

    def _set_gaps(self) -> None:
        """Usually one `gap` holds between any two appearances of a number, which is quick to test. If pairs
        have their own spacing, that holds between their own appearances, and `gap` between the rest."""
        self.spacings = self.wanted.spacings
        distinct = set(self.spacings.values())
        self.shortest_own_gap = min(spacing.least for spacing in distinct)
        self.stated_gap = self.wanted.extra_gap if self.has_extras else self.shortest_own_gap
        self.gap = min(self.stated_gap, self.trials)
        self.has_own_spacing = distinct != {Spacing(self.stated_gap)}

    def _set_meetings(self) -> None:
        """A word *meets* an object on each trial where the one is heard and the other shown."""
        # How often an object must meet a word to rival its own. With one trial or no word, it never does.
        frequencies = (self.frequencies.get(number, 0) for number in range(self.highest + 1))
        self.rival_meetings = [times if times > 1 else self.trials + 1 for times in frequencies]

        # Foils that replace an object are put in after the search, which only keeps them from their words.
        replacing = self.design.foils_replace_object
        self.replacing_foils = self.wanted.set_foils if replacing else []
        self.extra_foils = [] if replacing else self.wanted.set_foils
        self.extra_foils_involving: dict[int, list[SetFoil]] = defaultdict(list)
        for each in self.extra_foils:
            self.extra_foils_involving[each.word].append(each)
            self.extra_foils_involving[each.foil].append(each)
        self.most_meetings = self.design.most_foil_meetings or self.trials
        self.set_meetings = {
            (each.word, each.foil): 0 if replacing else each.meetings for each in self.wanted.set_foils
        }
        self.limits_meetings = bool(self.design.most_foil_meetings or self.set_meetings)
        self.has_pattern_rules = self.has_own_spacing or bool(self.extra_foils)

    def _set_diversity_ranges(self) -> None:
        tolerance = self.design.diversity_tolerance + 1e-10
        self.diversity_ranges = [
            DiversityRange(
                pairs, low=ceil((mean - tolerance) * len(pairs)), high=floor((mean + tolerance) * len(pairs))
            )
            for pairs, mean in self.wanted.diversities
        ]
        # Numbers whose diversity is free count towards one spare total after the others.
        self.range_of = [len(self.diversity_ranges)] * (self.highest + 1)
        for index, (pairs, _, _) in enumerate(self.diversity_ranges):
            self.range_of[pairs.start : pairs.stop] = [index] * len(pairs)
