"""Where a replication differs from its paper's procedure."""

from collections.abc import Iterator, Sequence

from ... import published
from ...published import PAPERS, Paper
from .parts import listed
from .record import Block, Condition, Timing, Version

_PAPERS_TIMING = Timing(lead_ms=2000, word_ms=1000, gap_ms=2000, blank_ms=0)
_FOUR_A_TRIAL = ("two-subsets", "three-subsets", "uniform-4")
_PAPERS_ITEMS = {"dinosaur", "rocket", "bear", "robot"}


def departures(study: Version) -> Iterator[tuple[str, str]]:
    """Each with the paper that it departs from."""
    if paper := study.replicates and PAPERS[study.replicates]:
        yield from ((paper.citation, text) for text in _from_paper(study, paper))


def _from_paper(study: Version, paper: Paper) -> Iterator[str]:
    if paper.citation == published.KACHERGIS:
        kind, describe = "word-learning", _word_learning
    else:
        kind, describe = ("betting", _betting) if paper.experiment == 1 else ("pointing", _pointing)
    if not (blocks := [block for block in study.block if block.kind == kind]):
        yield f"The study had no {kind} block."
    used = list(dict.fromkeys(name for block in blocks for name in block.conditions))
    yield from _other_conditions(used, paper.conditions)
    for block in blocks:
        yield from describe(block, study, paper)
    if not study.language.lower().startswith("en"):
        yield f"The study's language was {study.language}, not English."
    if study.between:
        yield f"The study added the between-participant factors {listed(list(study.between))}."


def _other_conditions(used: list[str], papers: Sequence[str]) -> Iterator[str]:
    if missing := [name for name in papers if name not in used]:
        yield f"The study left out {listed(missing)}."
    if added := [name for name in used if name not in papers]:
        yield f"The study added {listed(added)}."


def _word_learning(block: Block, study: Version, paper: Paper) -> Iterator[str]:
    yield "The study ran in a web browser, with its own words and pictures."
    if paper.experiment == 3 and (each := block.conditions_each or len(block.designs)) != 3:
        yield f"Each participant did {each} of the conditions, where most in the paper did three."
    if study.exclude.at_chance != (paper.experiment == 1):
        did, theirs = ("", "kept") if study.exclude.at_chance else (" not", "excluded")
        yield f"People at chance in every block were{did} excluded; the paper {theirs} them here."
    if block.attention_checks:
        yield "Training had attention checks."
    differing: dict[str, list[str]] = {}
    for name, condition in block.designs.items():
        for text in _differences(name, condition, block) if name in paper.conditions else ():
            differing.setdefault(text, []).append(name)
    for text, names in differing.items():
        yield f"In {'every condition' if len(names) == len(block.designs) else listed(names)}, {text}."


def _differences(name: str, condition: Condition, block: Block) -> Iterator[str]:
    if not condition.order_file:
        whose = (
            "everyone had one generated trial order"
            if block.same_order
            else "each participant had a fresh trial order"
        )
        yield f"{whose}, in place of the paper's one fixed order"
    if not published.has_papers_pairs(name, condition.known_order):
        yield "the pairs' number, frequencies or groups differed from the paper's"
    size = 4 if name in _FOUR_A_TRIAL else 3
    if {len(side) for trial in condition.known_order for side in (trial.words, trial.objects)} != {size}:
        yield f"trials did not have the paper's {size} pairs"
    if condition.timing != _PAPERS_TIMING:
        yield "the pace was not the paper's 2 s of silence, then 1 s for each word and 2 s after it"
    if condition.test.choices not in (None, 18):
        yield f"the test offered {condition.test.choices} objects, not all 18, which raises chance"
    if condition.test.confidence:
        yield "participants rated their confidence"
    if condition.rounds > 1:
        yield f"there were {condition.rounds} rounds of training and test, not one"


def changed_pace(study: Version | None) -> set[str]:
    """The conditions that were not played at the paper's pace."""
    designs = (item for block in study.block for item in block.designs.items()) if study else ()
    return {name for name, condition in designs if condition.timing != _PAPERS_TIMING}


def _betting(block: Block, study: Version, paper: Paper) -> Iterator[str]:
    yield "The drawings, their foils and the words were the study's own."
    yield f"There were {6 * len(block.conditions)} lists, not eight, to balance the target's position too."
    if block.items.keys() != _PAPERS_ITEMS:
        yield "The items were not the paper's dinosaur, rocket, bear and robot."


def _pointing(block: Block, study: Version, paper: Paper) -> Iterator[str]:
    yield "The toy character was on a screen, its sentences were recorded, and the drawings were new."
    if paper.experiment == 4 and study.exclude.least_language_exposure != 75:
        yield "The paper's rule of hearing English at least 75% of the time was not the one used."
    if study.children and sorted(study.children.ages) != [3, 4]:
        yield f"Children were aged {listed(sorted(study.children.ages))}, not 3 and 4."
