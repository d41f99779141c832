"""An order being worked on, with the changes that keep every frequency and group."""

from ..episodes import Trial
from .blueprint import Blueprint
from .order import Order

Rows = list[list[int]]


class Draft:
    """Sets of trials are the bits of an integer, so that most questions about them take one operation."""

    def __init__(self, plan: Blueprint, rows: Rows) -> None:
        self.plan, self.rows = plan, rows
        self.trials_of: list[list[int]] = [[] for _ in range(plan.highest + 1)]
        self.seen = [0] * (plan.highest + 1)
        # Lending a word or an object does not help to tell a pair from another.
        self.lent = [0] * (plan.highest + 1)
        self.lent_word = [0] * (plan.highest + 1)
        self._lending = range(plan.pair_columns.stop, plan.group_width)
        self._around = (1 << 2 * plan.gap + 1) - 1 ^ 1 << plan.gap
        for trial, row in enumerate(rows):
            bit = 1 << trial
            for number in row:
                self.trials_of[number].append(trial)
                self.seen[number] |= bit
            for column in self._lending:
                self.lent[row[column]] |= bit
            for column in plan.word_columns:
                self.lent_word[row[column]] |= bit
        self.totals = [
            sum(len({other for t in self.trials_of[pair] for other in rows[t]}) - 1 for pair in band.pairs)
            for band in plan.bands
        ] + [0]

    @classmethod
    def of(cls, plan: Blueprint, order: Order) -> "Draft":
        sets = [(set(trial.words), set(trial.objects)) for trial in order]
        return cls(plan, [sorted(w & o) + sorted(w - o) + sorted(o - w) for w, o in sets])

    def missed_bands(self) -> list[int]:
        totals = self.totals
        return [i for i, (_, low, high) in enumerate(self.plan.bands) if not low <= totals[i] <= high]

    def clashes(self, trials: int, trial: int) -> int:
        """How many of `trials` are within the least gap of `trial`."""
        return (trials << self.plan.gap >> trial & self._around).bit_count()

    def row_clashes(self, trial: int) -> int:
        return sum(self.clashes(self.seen[number], trial) for number in self.rows[trial])

    def confusions(self, number: int, trial: int) -> int:
        """How many others on this trial could be mistaken for `number`, or it for them."""
        seen, lent, plan = self.seen, self.lent, self.plan
        found = 0
        if not plan.design.allow_inseparable:
            own = seen[number] ^ lent[number]
            for other in self.rows[trial]:
                if seen[other] ^ lent[other] == own and other != number and min(number, other) <= plan.pairs:
                    found += 1
            if plan.has_extras:
                limit, trials = plan.rival_meetings, seen[number]
                for other in self.rows[trial]:
                    if other != number:
                        shared = (trials & seen[other]).bit_count()
                        found += shared >= limit[number] and self._is_rival(other, number, trial)
                        found += shared >= limit[other] and self._is_rival(number, other, trial)
        return found

    def _is_rival(self, thing: int, word: int, trial: int) -> bool:
        """Whether this object meets this word here, and through extras as often as the word's own does."""
        heard = self.seen[word] ^ self.lent[word] ^ self.lent_word[word]
        meetings = heard & (self.seen[thing] ^ self.lent_word[thing])
        if meetings.bit_count() < self.plan.rival_meetings[word] or not meetings >> trial & 1:
            return False
        return thing > self.plan.pairs or bool(meetings & (self.lent[word] | self.lent[thing]))

    def swap(self, here: int, column: int, there: int, other_column: int) -> None:
        """Exchange two numbers in the same role and group, neither being on the other's trial."""
        row, other_row = self.rows[here], self.rows[there]
        first, second = row[column], other_row[other_column]
        if self.plan.bands:
            self._recount(row, first, second, here, there)
            self._recount(other_row, second, first, there, here)
        row[column], other_row[other_column] = second, first
        self._move(first, column, here, there)
        self._move(second, other_column, there, here)

    def swap_trials(self, here: int, there: int) -> None:
        rows = self.rows
        for source, destination in ((here, there), (there, here)):
            for column, number in enumerate(rows[source]):
                self._move(number, column, source, destination)
        rows[here], rows[there] = rows[there], rows[here]

    def _move(self, number: int, column: int, source: int, destination: int) -> None:
        both = 1 << source ^ 1 << destination
        self.seen[number] ^= both
        if column in self._lending:
            self.lent[number] ^= both
            if column in self.plan.word_columns:
                self.lent_word[number] ^= both
        trials = self.trials_of[number]
        trials[trials.index(source)] = destination

    def _recount(self, row: list[int], leaving: int, arriving: int, here: int, there: int) -> None:
        seen, totals, band_of = self.seen, self.totals, self.plan.band_of
        only_here = 1 << here
        for other in row:
            trials = seen[other]
            if other != leaving and not trials >> there & 1:
                if trials & seen[leaving] == only_here:
                    totals[band_of[other]] -= 1
                    totals[band_of[leaving]] -= 1
                if not trials & seen[arriving]:
                    totals[band_of[other]] += 1
                    totals[band_of[arriving]] += 1


def to_order(plan: Blueprint, rows: Rows) -> Order:
    """Sorted within trials, so that no position tells pairs from extras."""
    pairs, words = plan.pair_columns.stop, plan.word_columns.stop
    if pairs == plan.width:
        return tuple(Trial(numbers, numbers) for numbers in map(tuple, map(sorted, rows)))
    return tuple(Trial(tuple(sorted(row[:words])), tuple(sorted(row[:pairs] + row[words:]))) for row in rows)
