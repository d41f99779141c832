"""A methods section, written from the study as it was run."""

from collections import Counter
from collections.abc import Callable, Iterator
from statistics import median

import polars as pl

from ...orders import order_statistics, rival_objects, tested_words, unpaired_words, untested_words
from ...wording import count
from .departures import departures
from .evidence import Evidence
from .parts import Part, Table, listed
from .record import Block, Condition

_RECRUITERS = {
    "prolific": "Prolific",
    "mturk": "Mechanical Turk",
    "connect": "Connect",
    "sona": "SONA",
    "link": "a link",
}
_FOILS = {
    "random": "at random",
    "companions": "from those seen most often with the word",
    "strangers": "from those never seen with the word",
    "same-frequency": "from those shown as often as the word's own",
}


def methods(evidence: Evidence) -> Iterator[Part]:
    if not (study := evidence.study):
        if evidence.data.tables:
            yield "These data do not come with their study. A whole export's report has its methods."
        return
    tasks = {"word-learning": _word_learning, "betting": _betting, "pointing": _pointing}
    people = [*_participants(evidence)]
    people += [
        f"The factor {name} ({listed(levels)}) varied between participants."
        for name, levels in study.between.items()
    ]
    if rules := study.exclusion_rules:
        people.append(f"The analysis leaves out {'; '.join(rules)}.")
    yield " ".join(people)
    for block in study.block:
        if block.kind in tasks:
            yield " ".join(tasks[block.kind](block))
    if rows := [{"paper": paper, "departure": text} for paper, text in dict.fromkeys(departures(study))]:
        papers = sorted({row["paper"] for row in rows})
        caption = f"Departures from {listed(papers)}, as far as the study file shows them."
        yield Table("departures", caption, rows, hidden=["paper"] * (len(papers) == 1))


def _participants(evidence: Evidence) -> Iterator[str]:
    runs, modes = evidence.data.participants, set(evidence.about_people("mode"))
    if not evidence.people or not runs:
        return
    noun = {"simulated": "simulated participant", "test": "test run"}.get("".join(modes), "participant")
    alike = runs.texts("mode", required=False)
    began = (alike.is_null() | alike.is_in(modes)).sum()
    erased = evidence.record.history.erased if "live" in modes else 0
    gone = f", of whom {erased:,} withdrew or had their data erased" * bool(erased)
    yield f"The analysis has {count(len(evidence.people), noun)}, of {began + erased:,} who began{gone}."
    if ages := Counter(evidence.about_people("age_years").sort()):
        yield f"There were {listed([f'{n} aged {age}' for age, n in ages.items()])}."
    if modes == {"simulated"}:
        return
    recruiters = [_RECRUITERS.get(name, name) for name in evidence.about_people("recruiter").unique().sort()]
    devices = [f"{kind}: {n}" for kind, n in Counter(evidence.about_people("device").sort()).items()]
    yield f"They came through {listed(recruiters)} and took part in a web browser ({', '.join(devices)})."
    if len(minutes := evidence.about_people("minutes").cast(pl.Float64, strict=False).drop_nulls()):
        yield f"The median session lasted {median(minutes):.1f} minutes."


def _for_each(block: Block, describe: Callable[[Condition], str]) -> Iterator[str]:
    """One sentence if the conditions agree, or else one for each set that does."""
    alike: dict[str, list[str]] = {}
    for name, condition in block.designs.items():
        alike.setdefault(describe(condition), []).append(name)
    for text, names in alike.items():
        if text:
            yield f"In {listed(names)}, {text}." if len(alike) > 1 else f"{text[0].upper()}{text[1:]}."


def _design(condition: Condition) -> str:
    order, statistics = condition.known_order, order_statistics(condition.known_order)
    pairs = [statistics[word] for word in tested_words(order)]
    frequencies = Counter(pair.frequency for pair in pairs)
    times = listed([f"{n} on {count(frequency, 'trial')}" for frequency, n in sorted(frequencies.items())])
    if len(frequencies) == 1:
        times = f"each on {count(min(frequencies), 'trial')}"
    elif len(frequencies) > 4:
        times = f"each on {min(frequencies)} to {max(frequencies)} trials"
    words, objects = (" or ".join(map(str, sorted({len(trial[side]) for trial in order}))) for side in (0, 1))
    only_pairs = all(set(trial.words) == set(trial.objects) for trial in order)
    each = f"{words} pairs" if only_pairs else f"{words} words and {objects} objects"
    return f"training had {count(len(order), 'trial')} of {each}, for {count(len(pairs), 'word')} ({times})"


def _unpaired(condition: Condition) -> str:
    untested = len(untested_words(condition.known_order))
    tested = len(unpaired_words(condition.known_order)) - untested
    facts = []
    if untested:
        facts.append(f"training also had {count(untested, 'word')} that named no object and went untested")
    if tested:
        facts.append(f"{tested} of the tested words never came with the object that was scored as right")
    return ", and ".join(facts)


def _rivals(condition: Condition) -> str:
    # In a generated design, the number differs from one participant's order to the next.
    rivals = rival_objects(condition.known_order) if condition.order_file else {}
    if not rivals:
        return ""
    return f"for {count(len(rivals), 'word')}, another object came with the word at least as often as its own"


def _groups(condition: Condition) -> str:
    pairs = order_statistics(condition.known_order).values()
    sizes = Counter(pair.group_size for pair in pairs)
    groups = [size for size, members in sorted(sizes.items()) for _ in range(members // size)]
    designed = condition.order_file or len({subset.group for subset in condition.subsets}) > 1
    return f"pairs met only within groups of {listed(groups)}" if designed and len(groups) > 1 else ""


def _pace(condition: Condition) -> str:
    timing = condition.timing
    blank = f", with {timing.blank_ms / 1000:g} s of blank screen between trials" * bool(timing.blank_ms)
    return (
        f"a trial's objects appeared together, and after {timing.lead_ms / 1000:g} s each word had "
        f"{timing.word_ms / 1000:g} s followed by {timing.gap_ms / 1000:g} s of silence{blank}"
    )


def _test(condition: Condition) -> str:
    test = condition.test
    among = (
        f"{test.choices} objects, with foils drawn {_FOILS.get(test.foils)}"
        if test.choices
        else "all the objects"
    )
    rating = f", then rated their confidence on {test.confidence} points" * bool(test.confidence)
    rounds = f"; there were {condition.rounds} rounds of training and test" * (condition.rounds > 1)
    word = "tested word" if untested_words(condition.known_order) else "word"
    return (
        f"participants then heard each {word} once and chose, without feedback, among {among}{rating}{rounds}"
    )


def _word_learning(block: Block) -> Iterator[str]:
    names = list(block.designs)
    if len(names) > 1:
        each = f"{block.conditions_each} of the" if block.conditions_each else "the"
        between = " that were open to them" * any(condition.levels for condition in block.designs.values())
        yield (
            f"Each participant did {each} word-learning conditions{between} ({listed(names)}), in "
            "counterbalanced order and with new words and objects in each."
        )
    yield from _for_each(block, _design)
    yield from _for_each(block, _unpaired)
    yield from _for_each(block, _rivals)
    yield from _for_each(block, _groups)
    shared, own = "everyone saw the same trial order", "each participant had a trial order of their own"
    yield from _for_each(block, lambda condition: shared if block.same_order or condition.order_file else own)
    yield from _for_each(block, _pace)
    yield "The order of the words and the places of the objects were shuffled independently."
    if block.attention_checks:
        yield f"Each round of training had {count(block.attention_checks, 'attention check')}."
    yield from _for_each(block, _test)


def _betting(block: Block) -> Iterator[str]:
    yield (
        f"In each of {count(len(block.items), 'question')} ({listed(list(block.items))}), participants "
        "saw three drawings, read a new word for the one in a box, and split $100 between two of its "
        "features as the word's meaning. They then counted the drawings that had each feature. The numbers "
        f"of drawings with the scored feature and with the other ({listed(list(block.conditions))}) rotated "
        "over the items, in lists that also counterbalanced the scored feature, the boxed drawing's "
        "position and the side of each bet."
    )


def _pointing(block: Block) -> Iterator[str]:
    names = list(block.conditions)
    which = (
        f"one of the conditions {listed(names)}, balanced within age,"
        if len(names) > 1
        else f"condition {names[0]}"
    )
    yield (
        f"Each child did {which} in one of four counterbalanced orders of eight trials, which alternated "
        "fillers and inference trials. On an inference trial a toy character pointed to a drawing with two "
        "features, beside one that had only one of them, and the child then chose between two drawings with "
        "one feature each."
    )
