"""How a word-learning block compares with the experiment that its study replicates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from ... import published
from ...orders import order_statistics
from ...wording import listed
from ..base import Replication
from .settings import Condition, Timing

if TYPE_CHECKING:
    from .block import WordLearning

# The timing of Kachergis, Yu & Shiffrin (2017), and its conditions with four pairs on a trial.
_PAPERS_TIMING = Timing(lead_ms=2000, word_ms=1000, gap_ms=2000, blank_ms=0)
_FOUR_A_TRIAL = ("two-subsets", "three-subsets", "uniform-4")
# The authors' own orders and generated ones differ by this much in a subset's mean diversity.
_DIVERSITY_TOLERANCE = 1


def published_accuracy(condition: Condition, bundled: Sequence[Mapping[str, Any]]) -> dict[int, float]:
    """The paper's mean for each word, if one of its conditions has this one's design, whatever its name.

    `bundled` are the word-learning blocks of the paper's bundled replication, as its file has them.
    """
    papers_conditions = {
        name: Condition(**keys, timing=Timing(**block["timing"]))
        for block in bundled
        for name, keys in block.get("conditions", {}).items()
        if name in published.ACCURACY and "stage" not in block
    }
    for name, papers in papers_conditions.items():
        order = condition.known_order
        if order and _has_same_procedure(condition, papers) and published.has_papers_pairs(name, order):
            pairs = order_statistics(order)
            words = defaultdict(list)
            for word, pair in pairs.items():
                words[pair.frequency, pair.group_size].append(word)
            subsets = [words[subset.frequency, subset.group_size] for subset in published.ACCURACY[name]]
            diversities = [subset.diversity for subset in papers.subsets] or [papers.diversity]
            if all(
                diversity is None
                or abs(fmean(pairs[word].diversity for word in subset) - diversity) <= _DIVERSITY_TOLERANCE
                for subset, diversity in zip(subsets, diversities, strict=True)
            ):
                means = zip(subsets, published.ACCURACY[name], strict=True)
                return {word: mean.accuracy for subset, mean in means for word in subset}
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


def departures(block: "WordLearning", replication: Replication) -> Iterator[str]:
    yield "The study ran in a web browser, with its own words and pictures."
    paper = published.PAPERS[replication.paper]
    if paper.citation == published.KACHERGIS and not block.stage:
        yield from _from_kachergis(block, replication, paper)
        return
    as_bundled = replication.bundled_methods()
    for sentence in block.methods(replication.arms):
        if sentence not in as_bundled:
            yield f"Not as in the bundled replication: {sentence}"


def _from_kachergis(block: "WordLearning", replication: Replication, paper: published.Paper) -> Iterator[str]:
    if paper.experiment == 3 and (each := block.conditions_each or len(block.conditions)) != 3:
        yield f"Each participant did {each} of the conditions, where most in the paper did three."
    if replication.excludes_at_chance and not paper.excludes_at_chance:
        yield "People at chance in every block were excluded; the paper kept them here."
    if not replication.excludes_at_chance and paper.excludes_at_chance:
        yield "People at chance in every block were not excluded; the paper excluded them here."
    if block.attention_checks:
        yield "Training had attention checks."
    differing: dict[str, list[str]] = {}
    for name, condition in block.conditions.items():
        for text in _differences(name, condition, block) if name in paper.conditions else ():
            differing.setdefault(text, []).append(name)
    for text, names in differing.items():
        yield f"In {'every condition' if len(names) == len(block.conditions) else listed(names)}, {text}."


def _differences(name: str, condition: Condition, block: "WordLearning") -> Iterator[str]:
    if not condition.order_file:
        whose = "each participant had a fresh trial order"
        if block.same_order:
            whose = "everyone had one generated trial order"
        yield f"{whose}, in place of the paper's one fixed order"
    if not published.has_papers_pairs(name, condition.known_order):
        yield "the pairs' number, frequencies or groups differed from the paper's"
    size = 4 if name in _FOUR_A_TRIAL else 3
    if {len(side) for trial in condition.known_order for side in (trial.words, trial.objects)} != {size}:
        yield f"trials did not have the paper's {size} pairs"
    if condition.timing.model_dump() != _PAPERS_TIMING.model_dump():
        yield "the pace was not the paper's 2 s of silence, then 1 s for each word and 2 s after it"
    if condition.test.choices not in (None, published.CHOICES_AT_TEST):
        yield f"the test offered {condition.test.choices} objects, not all 18, which raises chance"
    if condition.test.confidence:
        yield "participants rated their confidence"
    if condition.rounds != 1:
        yield f"there were {condition.rounds} rounds of training and test, not one"
