"""Swap pairs between trials until a draft has its diversities, its gaps and no unlearnable word."""

from math import log

from .draft import Draft
from .shuffling import Uniform

_TEMPERATURE = 0.12
_FAULT_COST = 1.0
# What one more meeting of two pairs adds to a smoothed diversity. True diversity moves only on a first
# meeting or a last parting, which leaves the search nothing to follow in between.
_MEETING_WEIGHTS = [0.5**meetings for meetings in range(12)]


class Repair:
    """A Metropolis search at one low temperature. It moves what is at fault, and leaves the rest as dealt."""

    def __init__(self, draft: Draft, random: Uniform, keep_gap: bool) -> None:
        self.draft, self.blueprint, self.random = draft, draft.blueprint, random
        self.keep_gap = keep_gap and (self.blueprint.gap > 0 or self.blueprint.has_own_spacing)
        self.meeting_weights = _MEETING_WEIGHTS + [0.0] * len(draft.rows)
        # Every fault has at least one (number, trial) in this list. Inseparable pairs show on any one trial.
        look_everywhere = self.keep_gap or self.blueprint.limits_meetings
        self.suspects = [
            (number, trial)
            for number, trials in enumerate(draft.trials_of)
            for trial in (trials if look_everywhere or draft.lent[number] else trials[:1])
            if self._at_fault(number, trial)
        ]
        self.lowered: list[int] = []  # a pair for each swap that was made to lower its diversity
        self.slopes = [0.0] * len(draft.diversity_totals)
        self._update_slopes()

    def run(self, steps: int) -> int | None:
        """The steps left over, or None if faults remain after them all."""
        random, suspects, draft = self.random, self.suspects, self.draft
        while suspects or self.missed:
            if steps <= 0:
                return None
            if suspects and not (self.missed and random() < 0.5):
                index = int(random() * len(suspects))
                number, trial = suspects[index]
                if not self._at_fault(number, trial):
                    suspects[index] = suspects[-1]
                    suspects.pop()
                    continue
                self._fix(number, trial)
            else:
                pairs = self.blueprint.diversity_ranges[self.missed[int(random() * len(self.missed))]].pairs
                number = pairs[int(random() * len(pairs))]
                trials = draft.trials_of[number]
                self._try_swap(number, trials[int(random() * len(trials))], fixing=False)
            steps -= 1
        return steps

    def _at_fault(self, number: int, trial: int) -> bool:
        draft = self.draft
        if not draft.present[number] >> trial & 1:
            return False
        if self.keep_gap and draft.clashes(number, trial, trial):
            return True
        if draft.confusions(number, trial):
            return True
        return self.blueprint.has_own_spacing and trial in draft.badly_spaced(number)

    def _suspect(self, places: list[tuple[int, int]]) -> None:
        """Note the faults of numbers that have just moved to these trials."""
        self.suspects += [place for place in places if self._at_fault(*place)]
        if self.blueprint.has_own_spacing:  # leaving a trial can also leave too wide a gap behind
            self.suspects += [(each, trial) for each, _ in places for trial in self.draft.badly_spaced(each)]

    def _update_slopes(self) -> None:
        """A slope is positive when its diversity should fall, and fades towards the middle of the range."""
        self.missed = self.draft.missed_ranges()
        diversity_totals = self.draft.diversity_totals
        for index, (_, low, high) in enumerate(self.blueprint.diversity_ranges):
            slope = (2 * diversity_totals[index] - low - high) / (high - low + 2)
            self.slopes[index] = max(-1.0, min(slope, 1.0))

    def _fix(self, number: int, trial: int) -> None:
        draft, roll = self.draft, self.random()
        if roll < 0.3:  # the way out may lie at another of its appearances, or through a neighbour's
            row = draft.rows[trial] if roll < 0.1 else [number]
            number = row[int(self.random() * len(row))]
            trial = draft.trials_of[number][int(self.random() * len(draft.trials_of[number]))]
        if self.keep_gap and self.random() < 0.1:
            self._try_swapping_trials(trial, int(self.random() * len(draft.rows)))
        else:
            self._try_swap(number, trial, fixing=True)

    def _destination(self, number: int, here: int) -> int:
        """A trial of the same group as `here`, or `here` itself."""
        random, blueprint, rows, trials_of = (
            self.random,
            self.blueprint,
            self.draft.rows,
            self.draft.trials_of,
        )
        group = blueprint.group_of[rows[here][0]]
        if blueprint.has_own_spacing and number <= blueprint.pairs and random() < 0.4:
            there = self._well_spaced_trial(number)
            return there if blueprint.group_of[rows[there][0]] == group else here
        if self.keep_gap and random() < 0.5:  # where gaps are tight, only short moves can keep them
            there = (here + int((2 * random() - 1) * (2 + blueprint.gap * random()))) % len(rows)
            return there if blueprint.group_of[rows[there][0]] == group else here
        hosts = blueprint.groups[group]
        if len(hosts) > 24 and self.slopes[blueprint.range_of[number]] > 0:
            # In a large group, a random trial hardly ever holds an old companion.
            trials = trials_of[number]
            hosts = rows[trials[int(random() * len(trials))]][: blueprint.group_width]
        trials = trials_of[hosts[int(random() * len(hosts))]]
        return trials[int(random() * len(trials))]

    def _well_spaced_trial(self, pair: int) -> int:
        """A trial at an allowed gap before or after one of this pair's."""
        random, trials = self.random, self.draft.trials_of[pair]
        least, most = self.blueprint.spacings[pair]
        lag = least + 1 + int(random() * ((2 * least + 1 if most is None else most) - least + 1))
        start = trials[int(random() * len(trials))]
        return (start + lag if random() < 0.5 else start - lag) % self.blueprint.trials

    def _try_swap(self, first: int, here: int, fixing: bool) -> None:
        draft, random, present = self.draft, self.random, self.draft.present
        there = self._destination(first, here)
        if present[first] >> there & 1:
            return
        column = draft.rows[here].index(first)
        columns = self.blueprint.columns_like[column]
        other_column = columns[int(random() * len(columns))]
        second = draft.rows[there][other_column]
        if not present[second] >> here & 1:
            self._swap_if_accepted(here, column, there, other_column, fixing)

    def _swap_if_accepted(self, here: int, column: int, there: int, other_column: int, fixing: bool) -> None:
        draft, random = self.draft, self.random
        first, second = draft.rows[here][column], draft.rows[there][other_column]
        # The Metropolis rule: the swap is made if its cost is within a random allowance.
        cost = _TEMPERATURE * log(1 - random())
        if self.keep_gap:
            cost += _FAULT_COST * (draft.clashes(first, here, there) + draft.clashes(second, there, here))
            cost -= _FAULT_COST * (draft.clashes(first, here, here) + draft.clashes(second, there, there))
        if has_patterns := self.blueprint.has_pattern_rules:
            cost -= _FAULT_COST * (draft.pattern_faults(first) + draft.pattern_faults(second))
        if self.blueprint.diversity_ranges:
            cost += self._diversity_cost(first, second, here, there)
            cost += self._diversity_cost(second, first, there, here)
        if fixing:
            cost -= _FAULT_COST * (draft.confusions(first, here) + draft.confusions(second, there))
        if cost > 0:
            return
        draft.swap(here, column, there, other_column)
        confusions = draft.confusions(first, there) + draft.confusions(second, here)
        if has_patterns:
            cost += _FAULT_COST * (draft.pattern_faults(first) + draft.pattern_faults(second))
        if cost + _FAULT_COST * confusions > 0:
            draft.swap(here, column, there, other_column)
            return
        if self.slopes[self.blueprint.range_of[first]] > 0:
            self.lowered.append(first)
        if confusions or self.keep_gap:
            self._suspect([(first, there), (second, here)])
        self._update_slopes()

    def _diversity_cost(self, leaving: int, arriving: int, here: int, there: int) -> float:
        """How far the change on one trial takes the smoothed diversities away from their targets."""
        present, range_of = self.draft.present, self.blueprint.range_of
        slopes, meeting_weights = self.slopes, self.meeting_weights
        left, arrived = present[leaving], present[arriving]
        leaving_slope, arriving_slope = slopes[range_of[leaving]], slopes[range_of[arriving]]
        cost = 0.0
        for other in self.draft.rows[here]:
            trials = present[other]
            if other != leaving and not trials >> there & 1:
                slope = slopes[range_of[other]]
                cost += (slope + arriving_slope) * meeting_weights[(trials & arrived).bit_count()]
                cost -= (slope + leaving_slope) * meeting_weights[(trials & left).bit_count() - 1]
        return cost

    def _try_swapping_trials(self, here: int, there: int) -> None:
        draft = self.draft
        before = draft.sequence_faults(here, there)
        draft.swap_trials(here, there)
        if draft.sequence_faults(here, there) > before:
            draft.swap_trials(here, there)
        else:
            self._suspect([(number, trial) for trial in (here, there) for number in draft.rows[trial]])
