"""Swap pairs between trials until a draft has its diversities, its gaps and no unlearnable word."""

from math import log

from .dealing import Chance
from .draft import Draft

_TEMPERATURE = 0.12
_FAULT = 1.0
# What one more meeting of two pairs adds to a smoothed diversity. True diversity moves only on a first
# meeting or a last parting, which leaves the search nothing to follow in between.
_WORTH = [0.5**meetings for meetings in range(12)]


class Repair:
    """Annealing that moves what is at fault, and leaves the rest as chance dealt it."""

    def __init__(self, draft: Draft, chance: Chance, keep_gap: bool) -> None:
        self.draft, self.plan, self.chance = draft, draft.plan, chance
        self.keep_gap = keep_gap and self.plan.gap > 0
        self.worth = _WORTH + [0.0] * len(draft.rows)
        # Every clash and every confusion has at least one (number, trial) in this list.
        self.suspects = [
            (number, trial)
            for number, trials in enumerate(draft.trials_of)
            for trial in (trials if self.keep_gap or draft.lent[number] else trials[:1])
            if self._at_fault(number, trial)
        ]
        self.lowered: list[int] = []  # a pair for each swap that was made to lower its diversity
        self.pulls = [0.0] * len(draft.totals)
        self._take_bearings()

    def run(self, steps: int) -> int | None:
        """The steps left over, or None if faults remain after them all."""
        chance, suspects, draft = self.chance, self.suspects, self.draft
        while suspects or self.missed:
            if steps <= 0:
                return None
            if suspects and not (self.missed and chance() < 0.5):
                index = int(chance() * len(suspects))
                number, trial = suspects[index]
                if not self._at_fault(number, trial):
                    suspects[index] = suspects[-1]
                    suspects.pop()
                    continue
                self._mend(number, trial)
            else:
                pairs = self.plan.bands[self.missed[int(chance() * len(self.missed))]].pairs
                number = pairs[int(chance() * len(pairs))]
                trials = draft.trials_of[number]
                self._try_swap(number, trials[int(chance() * len(trials))], False)
            steps -= 1
        return steps

    def _at_fault(self, number: int, trial: int) -> bool:
        draft = self.draft
        trials = draft.seen[number]
        return bool(
            trials >> trial & 1
            and ((self.keep_gap and draft.clashes(trials, trial)) or draft.confusions(number, trial))
        )

    def _take_bearings(self) -> None:
        """A band's pull is positive when its diversity should fall, and fades towards its middle."""
        self.missed = self.draft.missed_bands()
        totals = self.draft.totals
        for index, (_, low, high) in enumerate(self.plan.bands):
            pull = (2 * totals[index] - low - high) / (high - low + 2)
            self.pulls[index] = 1.0 if pull > 1 else -1.0 if pull < -1 else pull

    def _mend(self, number: int, trial: int) -> None:
        draft, roll = self.draft, self.chance()
        if roll < 0.3:  # the way out may lie at another of its appearances, or through a neighbour's
            row = draft.rows[trial] if roll < 0.1 else [number]
            number = row[int(self.chance() * len(row))]
            trial = draft.trials_of[number][int(self.chance() * len(draft.trials_of[number]))]
        if self.keep_gap and self.chance() < 0.1:
            self._try_swapping_trials(trial, int(self.chance() * len(draft.rows)))
        else:
            self._try_swap(number, trial, True)

    def _destination(self, number: int, here: int) -> int:
        """A trial of the same group as `here`, or `here` itself."""
        chance, plan, rows, trials_of = self.chance, self.plan, self.draft.rows, self.draft.trials_of
        group = plan.group_of[rows[here][0]]
        if self.keep_gap and chance() < 0.5:  # where gaps are tight, only short moves can keep them
            there = (here + int((2 * chance() - 1) * (2 + plan.gap * chance()))) % len(rows)
            return there if plan.group_of[rows[there][0]] == group else here
        hosts = plan.groups[group]
        if len(hosts) > 24 and self.pulls[plan.band_of[number]] > 0:
            # In a large group, a random trial hardly ever holds an old companion.
            trials = trials_of[number]
            hosts = rows[trials[int(chance() * len(trials))]][: plan.group_width]
        trials = trials_of[hosts[int(chance() * len(hosts))]]
        return trials[int(chance() * len(trials))]

    def _try_swap(self, first: int, here: int, mending: bool) -> None:
        draft, chance, seen = self.draft, self.chance, self.draft.seen
        there = self._destination(first, here)
        if seen[first] >> there & 1:
            return
        column = draft.rows[here].index(first)
        columns = self.plan.columns_like[column]
        other_column = columns[int(chance() * len(columns))]
        second = draft.rows[there][other_column]
        if seen[second] >> here & 1:
            return

        cost = _TEMPERATURE * log(1 - chance())
        if self.keep_gap:
            stay, other_stay, clashes = seen[first] ^ 1 << here, seen[second] ^ 1 << there, draft.clashes
            cost += _FAULT * (clashes(stay, there) + clashes(other_stay, here))
            cost -= _FAULT * (clashes(stay, here) + clashes(other_stay, there))
        if self.plan.bands:
            cost += self._strain(first, second, here, there) + self._strain(second, first, there, here)
        if mending:
            cost -= _FAULT * (draft.confusions(first, here) + draft.confusions(second, there))
        if cost > 0:
            return
        draft.swap(here, column, there, other_column)
        confusions = draft.confusions(first, there) + draft.confusions(second, here)
        if cost + _FAULT * confusions > 0:
            draft.swap(here, column, there, other_column)
            return
        if self.pulls[self.plan.band_of[first]] > 0:
            self.lowered.append(first)
        if confusions or self.keep_gap:
            self.suspects += [place for place in ((first, there), (second, here)) if self._at_fault(*place)]
        self._take_bearings()

    def _strain(self, leaving: int, arriving: int, here: int, there: int) -> float:
        """How far the change on one trial takes the smoothed diversities away from their targets."""
        seen, pulls, band_of, worth = self.draft.seen, self.pulls, self.plan.band_of, self.worth
        left, arrived = seen[leaving], seen[arriving]
        leaving_pull, arriving_pull = pulls[band_of[leaving]], pulls[band_of[arriving]]
        strain = 0.0
        for other in self.draft.rows[here]:
            trials = seen[other]
            if other != leaving and not trials >> there & 1:
                pull = pulls[band_of[other]]
                strain += (pull + arriving_pull) * worth[(trials & arrived).bit_count()]
                strain -= (pull + leaving_pull) * worth[(trials & left).bit_count() - 1]
        return strain

    def _try_swapping_trials(self, here: int, there: int) -> None:
        draft = self.draft
        before = draft.row_clashes(here) + draft.row_clashes(there)
        draft.swap_trials(here, there)
        if draft.row_clashes(here) + draft.row_clashes(there) > before:
            draft.swap_trials(here, there)
        else:
            places = [(number, trial) for trial in (here, there) for number in draft.rows[trial]]
            self.suspects += [place for place in places if self._at_fault(*place)]
