"""From the choice probabilities of options to the probabilities of whole responses, in any format."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from ...episodes import FORMATS
from ...models.learner import Floats
from .loss import Integers


class Needs(NamedTuple):
    """What one response's probability depends on."""

    format: str
    detail: Hashable
    columns: tuple[int, ...]
    """Where the learner predicts each option that the format's `scored` lists."""


class Responses:
    """Some rows' responses, arranged so that a format computes all of a kind at once, and equal ones once."""

    columns: Integers
    """The predictions that `probabilities` needs, in the order in which it needs them."""
    of_row: Integers
    """Which of its results is each row's."""

    def __init__(self, rows: Iterable[Needs]) -> None:
        needs = list(rows)
        kinds: dict[tuple[str, Hashable, int], list[Needs]] = defaultdict(list)
        for each in dict.fromkeys(needs):
            kinds[each.format, each.detail, len(each.columns)].append(each)
        self._kinds = [(kind[0], len(kind)) for kind in kinds.values()]
        by_option = [np.array([each.columns for each in kind], np.intp).T for kind in kinds.values()]
        self.columns = np.concatenate([columns.ravel() for columns in by_option])
        places = {each: place for place, each in enumerate(each for kind in kinds.values() for each in kind)}
        self.of_row = np.array([places[each] for each in needs], np.intp)

    def probabilities(self, choice_probabilities: Floats) -> Floats:
        """Along the first axis, from those of `columns` to those of responses. Other axes are kept."""
        results, first = [], 0
        for example, count in self._kinds:
            options = len(example.columns)
            own = choice_probabilities[first : first + options * count]
            by_option = list(own.reshape(options, count, *own.shape[1:]))
            results.append(FORMATS[example.format].probability(by_option, example.detail))
            first += len(own)
        return results[0] if len(results) == 1 else np.concatenate(results)
