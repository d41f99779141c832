"""What a study's blocks say of themselves beside the experiment that the study replicates."""

import tomllib
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from ..published import PAPERS, Replicated
from ..tasks.base import Block, Replication, ScoredTrial
from ..wording import listed
from .loading import BUNDLED_FOLDER, load_study
from .scoring import in_study
from .study import Study


def published_trials(study: Study) -> Iterator[ScoredTrial]:
    """The study's possible trials that its paper had too, each with the paper's mean as its score."""
    if paper := study.replicates:
        for place, block in enumerate(study.block):
            if bundled := _bundled_like(block, paper):
                yield from in_study(study, place, block.published_trials(paper, bundled), {})


def departures(study: Study, paper: Replicated) -> Iterator[str]:
    """Where the study differs from the paper's procedure, as far as its file shows."""
    bundled = _bundled(paper)
    replication = partial(
        Replication,
        paper=paper,
        excludes_at_chance=study.exclude.at_chance,
        least_language_exposure=study.exclude.least_language_exposure,
        ages=study.children.ages if study.children else (),
        bundled_methods=partial(_bundled_methods, paper),
    )
    like_papers = [block for block in study.block if block.measure and _bundled_like(block, paper)]
    if not like_papers:
        yield "The study did not have the paper's task."
    used = list(dict.fromkeys(name for block in like_papers for name in block.condition_names()))
    papers = PAPERS[paper].conditions
    if missing := [name for name in papers if name not in used]:
        yield f"The study left out {listed(missing)}."
    if added := [name for name in used if name not in papers]:
        yield f"The study added {listed(added)}."
    for block in like_papers:
        yield from block.departures(replication(arms=study.arms_with(block)))
    if not study.language.lower().startswith("en"):
        yield f"The study's language was {study.language}, not English."
    papers_factors = bundled.get("between", {})
    if added := [name for name in study.between if name not in papers_factors]:
        yield f"The study added the between-participant factors {listed(added)}."
    for name, levels in papers_factors.items():
        if set(study.between.get(name, ())) != set(levels):
            yield f"The factor {name} did not vary between participants over {listed(levels)}."


@cache
def _bundled(paper: Replicated) -> dict[str, Any]:
    """The file of the paper's bundled replication. Reading it loads no stimuli."""
    return tomllib.loads((BUNDLED_FOLDER / f"{paper}.toml").read_text(encoding="utf-8"))


def _bundled_like(block: Block, paper: Replicated) -> list[dict[str, Any]]:
    return [table for table in _bundled(paper)["block"] if table["kind"] == block.kind]


@cache
def _bundled_methods(paper: Replicated) -> set[str]:
    study = load_study(str(BUNDLED_FOLDER / f"{paper}.toml")).study
    return {sentence for block in study.block for sentence in block.methods(study.arms_with(block))}
