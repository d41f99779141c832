"""Which of a study's conditions have the design of one in the experiment that it replicates."""

import tomllib
from collections import defaultdict
from functools import cache
from statistics import fmean

from ..orders import order_statistics
from ..published import ACCURACY, Replicated, has_papers_pairs
from ..tasks.word_learning.settings import Condition, Timing
from .loading import BUNDLED_FOLDER

# The authors' own orders and generated ones differ by this much in a subset's mean diversity.
_DIVERSITY_TOLERANCE = 1


def published_accuracy(replicates: Replicated, condition: Condition) -> dict[int, float]:
    """The paper's mean for each word, if one of its conditions has this one's design, whatever its name."""
    for name, papers in _papers_conditions(replicates).items():
        if _has_same_procedure(condition, papers) and has_papers_pairs(name, condition.known_order):
            pairs = order_statistics(condition.known_order)
            words = defaultdict(list)
            for word, pair in pairs.items():
                words[pair.frequency, pair.group_size].append(word)
            subsets = [words[subset.frequency, subset.group_size] for subset in ACCURACY[name]]
            diversities = [subset.diversity for subset in papers.subsets] or [papers.diversity]
            if all(
                diversity is None
                or abs(fmean(pairs[word].diversity for word in subset) - diversity) <= _DIVERSITY_TOLERANCE
                for subset, diversity in zip(subsets, diversities, strict=True)
            ):
                means = zip(subsets, ACCURACY[name], strict=True)
                return {word: published.accuracy for subset, published in means for word in subset}
    return {}


def _has_same_procedure(own: Condition, papers: Condition) -> bool:
    """One round at the paper's pace, as many pairs on a trial and nothing else, and a test among them all."""
    order = own.known_order
    objects = {shown for trial in order for shown in trial.objects}
    return (
        own.rounds == 1
        and own.timing.model_dump() == papers.timing.model_dump()
        and own.test.choices in (None, len(objects))
        and all(len(trial.words) == papers.pairs_per_trial for trial in order)
        and all(set(trial.words) == set(trial.objects) for trial in order)
    )


@cache
def _papers_conditions(replicates: Replicated) -> dict[str, Condition]:
    """As the bundled replication describes them."""
    bundled = tomllib.loads((BUNDLED_FOLDER / f"{replicates}.toml").read_text(encoding="utf-8"))
    return {
        name: Condition(**keys, timing=Timing(**block["timing"]))
        for block in bundled["block"]
        if block["kind"] == "word-learning"
        for name, keys in block["conditions"].items()
    }
