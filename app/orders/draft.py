"""An order being worked on, with the changes that keep every frequency and group."""

from itertools import pairwise

from ..episodes import Trial
from .blueprint import Blueprint
from .order import Order
from .replacing import restore_own_objects

Rows = list[list[int]]

# So costly that the search never takes a set foil from its word, since it would seldom find the way back.
_FAULTS_PER_LOST_MEETING = 1_000


class Draft:
    """Sets of trials are the bits of an integer, so that most questions about them take one operation.

    It counts three kinds of fault: *clashes* with the gap; *confusions*, which are words and objects that
    meet too often; and *pattern faults*, in a pair's own spacing or a word's set foils.
    """

    def __init__(self, blueprint: Blueprint, rows: Rows) -> None:
        self.blueprint, self.rows = blueprint, rows
        self.trials_of: list[list[int]] = [[] for _ in range(blueprint.highest + 1)]
        self.present = [0] * (blueprint.highest + 1)
        # Lending a word or an object does not help to tell a pair from another.
        self.lent = [0] * (blueprint.highest + 1)
        self.lent_word = [0] * (blueprint.highest + 1)
        self._lending = range(blueprint.pair_columns.stop, blueprint.group_width)
        # The trials within the gap on either side of the trial numbered `gap`.
        self._around = ((1 << (2 * blueprint.gap + 1)) - 1) ^ (1 << blueprint.gap)
        for trial, row in enumerate(rows):
            bit = 1 << trial
            for number in row:
                self.trials_of[number].append(trial)
                self.present[number] |= bit
            for column in self._lending:
                self.lent[row[column]] |= bit
            for column in blueprint.word_columns:
                self.lent_word[row[column]] |= bit
        self.diversity_totals = [
            sum(len({other for t in self.trials_of[pair] for other in rows[t]}) - 1 for pair in wanted.pairs)
            for wanted in blueprint.diversity_ranges
        ] + [0]

    @classmethod
    def of(cls, blueprint: Blueprint, order: Order) -> "Draft":
        rows = []
        for trial in restore_own_objects(blueprint, order):
            words, objects = set(trial.words), set(trial.objects)
            rows.append(sorted(words & objects) + sorted(words - objects) + sorted(objects - words))
        return cls(blueprint, rows)

    def missed_ranges(self) -> list[int]:
        diversity_totals = self.diversity_totals
        return [
            i
            for i, (_, low, high) in enumerate(self.blueprint.diversity_ranges)
            if not low <= diversity_totals[i] <= high
        ]

    def clashes(self, number: int, here: int, there: int) -> int:
        """How many appearances of `number` would be within the gap of the one `here`, were it `there`."""
        blueprint = self.blueprint
        others = self.present[number] ^ (1 << here)
        if blueprint.has_own_spacing and number <= blueprint.pairs and not self.lent[number] >> here & 1:
            others = self.lent[number]
        return ((others << blueprint.gap >> there) & self._around).bit_count()

    def sequence_faults(self, here: int, there: int) -> int:
        """The faults of two trials that depend on where they stand."""
        rows = self.rows
        faults = sum(self.clashes(number, trial, trial) for trial in (here, there) for number in rows[trial])
        if self.blueprint.has_pattern_rules:
            faults += sum(map(self.pattern_faults, {*rows[here], *rows[there]}))
        return faults

    def pattern_faults(self, number: int) -> int:
        faults = sum(error for _, _, error in self._spacing_errors(number))
        for word, foil, meetings, encounters in self.blueprint.extra_foils_involving.get(number, ()):
            heard = self._heard(word)
            if encounters:
                trials = self._listed(word, heard)
                heard = sum(1 << trials[encounter - 1] for encounter in encounters)
            faults += _FAULTS_PER_LOST_MEETING * max(0, meetings - (heard & self._shown(foil)).bit_count())
        return faults

    def badly_spaced(self, number: int) -> list[int]:
        """The pair's own trials that are too near to the one before or after, or too far from it."""
        return [trial for earlier, later, _ in self._spacing_errors(number) for trial in (earlier, later)]

    def _spacing_errors(self, number: int) -> list[tuple[int, int, int]]:
        """Successive own trials of a pair, and by how many trials their gap is wrong, where it is."""
        if not self.blueprint.has_own_spacing or number > self.blueprint.pairs:
            return []
        least, most = self.blueprint.spacings[number]
        errors = []
        for earlier, later in pairwise(self._listed(number, self.present[number] ^ self.lent[number])):
            gap = later - earlier - 1
            if gap < least:
                errors.append((earlier, later, least - gap))
            elif most is not None and gap > most:
                errors.append((earlier, later, gap - most))
        return errors

    def _listed(self, number: int, trials: int) -> list[int]:
        """A set of this number's trials, as a sorted list."""
        return sorted(trial for trial in self.trials_of[number] if trials >> trial & 1)

    def _heard(self, word: int) -> int:
        return self.present[word] ^ self.lent[word] ^ self.lent_word[word]

    def _shown(self, shown: int) -> int:
        return self.present[shown] ^ self.lent_word[shown]

    def confusions(self, number: int, trial: int) -> int:
        """How many others on this trial meet `number` too often, or could be confused with it."""
        present, lent, blueprint = self.present, self.lent, self.blueprint
        found = 0
        if not blueprint.design.allow_inseparable:
            own = present[number] ^ lent[number]
            for other in self.rows[trial]:
                if (
                    present[other] ^ lent[other] == own
                    and other != number
                    and min(number, other) <= blueprint.pairs
                ):
                    found += 1
            if blueprint.has_extras:
                limit, trials = blueprint.rival_meetings, present[number]
                for other in self.rows[trial]:
                    if other != number:
                        shared = (trials & present[other]).bit_count()
                        found += shared >= limit[number] and self._is_rival(other, number, trial)
                        found += shared >= limit[other] and self._is_rival(number, other, trial)
        if blueprint.limits_meetings:
            for other in self.rows[trial]:
                if other != number:
                    found += self._meet_too_often(number, other, trial)
                    found += self._meet_too_often(other, number, trial)
        return found

    def _is_rival(self, shown: int, word: int, trial: int) -> bool:
        """Whether this object meets this word here, and through extras as often as the word's own does."""
        meetings = self._heard(word) & self._shown(shown)
        if meetings.bit_count() < self.blueprint.rival_meetings[word] or not meetings >> trial & 1:
            return False
        return shown > self.blueprint.pairs or bool(meetings & (self.lent[word] | self.lent[shown]))

    def _meet_too_often(self, word: int, shown: int, trial: int) -> bool:
        """Whether this word meets this object here, and in all more often than the design allows."""
        blueprint = self.blueprint
        if word > blueprint.pairs:
            return False
        meetings = self._heard(word) & self._shown(shown)
        allowed = blueprint.set_meetings.get((word, shown), blueprint.most_meetings)
        return meetings.bit_count() > allowed and bool(meetings >> trial & 1)

    def swap(self, here: int, column: int, there: int, other_column: int) -> None:
        """Exchange two numbers in the same role and group, neither being on the other's trial."""
        row, other_row = self.rows[here], self.rows[there]
        first, second = row[column], other_row[other_column]
        if self.blueprint.diversity_ranges:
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
        both = (1 << source) ^ (1 << destination)
        self.present[number] ^= both
        if column in self._lending:
            self.lent[number] ^= both
            if column in self.blueprint.word_columns:
                self.lent_word[number] ^= both
        trials = self.trials_of[number]
        trials[trials.index(source)] = destination

    def _recount(self, row: list[int], leaving: int, arriving: int, here: int, there: int) -> None:
        """Bring the diversities up to date for one trial's side of a swap."""
        present, diversity_totals, range_of = self.present, self.diversity_totals, self.blueprint.range_of
        only_here = 1 << here
        for other in row:
            trials = present[other]
            if other != leaving and not trials >> there & 1:
                if trials & present[leaving] == only_here:
                    diversity_totals[range_of[other]] -= 1
                    diversity_totals[range_of[leaving]] -= 1
                if not trials & present[arriving]:
                    diversity_totals[range_of[other]] += 1
                    diversity_totals[range_of[arriving]] += 1


def to_order(blueprint: Blueprint, rows: Rows) -> Order:
    """Sorted within trials, so that no position tells pairs from extras."""
    pairs, words = blueprint.pair_columns.stop, blueprint.word_columns.stop
    if pairs == blueprint.width:
        return tuple(Trial(numbers, numbers) for numbers in map(tuple, map(sorted, rows)))
    return tuple(Trial(tuple(sorted(row[:words])), tuple(sorted(row[:pairs] + row[words:]))) for row in rows)
