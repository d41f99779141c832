"""A word-learning block's paragraph of Methods.

Each function of a `StageAsRun` gives one clause, or "" if it has nothing to say. Conditions with the same
clause share a sentence. Counts come from example plans, so they are those of the trials that were played.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...episodes import FORMATS
from ...orders import order_statistics, rival_objects, tested_words, unpaired_words, untested_words
from ...wording import count, listed, some_of
from ..base import Levels
from .cells import NONE
from .drawn import PICK, Branch, DrawnBlock, DrawnTrial, Presentation, sessions_of
from .settings import Stage

if TYPE_CHECKING:
    from .block import WordLearning

_FOILS = {
    "random": "at random",
    "companions": "from those seen most often with the word",
    "strangers": "from those never seen with the word",
    "same-frequency": "from those shown as often as the word's own",
}
_FEEDBACK = {
    "none": "without feedback",
    "right-or-wrong": "with feedback on whether they were right",
    "answer": "with the right answer as feedback",
}


class StageAsRun(NamedTuple):
    """One stage of one condition."""

    block: "WordLearning"
    stage: Stage
    session: int
    playings: list[list[tuple[DrawnTrial, Presentation]]]
    """The trials of one repetition, once for each set of rows that participants can get."""

    @property
    def trials(self) -> list[tuple[DrawnTrial, Presentation]]:
        return [each for playing in self.playings for each in playing]


def methods(block: "WordLearning", arms: Sequence[Levels]) -> Iterator[str]:
    """The paragraph's sentences, for the arms that get the block."""
    examples = block.examples(arms)
    names = [name for name in block.conditions if examples.get(name)]
    if len(names) > 1:
        yield _conditions(block, names, max(map(block.plan_count, arms)))
    yield from _vocabulary(block)
    by_title: dict[str, dict[str, StageAsRun]] = {stage.title: {} for stage in block.stage}
    for name in names:
        stages = block.stages(name)
        for stage, session in zip(stages, sessions_of(stages, block.session), strict=True):
            playings = [playing for plan in examples[name] if (playing := _first_playing(plan, stage))]
            if playings:
                by_title.setdefault(stage.title, {})[name] = StageAsRun(block, stage, session, playings)
    played = {title: runs for title, runs in by_title.items() if runs}
    for number, (title, runs) in enumerate(played.items(), 1):
        if block.stage:
            only = f", which only {listed(runs)} had" if len(runs) < len(names) else ""
            yield f"Stage {number} was “{title}”{only}."
        for describe in _CLAUSES:
            yield from _sentences({name: describe(run) for name, run in runs.items()})
    what = "these stages" if block.stage else "training and test"
    rounds = {name: block.conditions[name].rounds or 1 for name in names}
    yield from _sentences(
        {name: f"there were {n} rounds of {what}" if n > 1 else "" for name, n in rounds.items()}
    )


def _first_playing(plan: DrawnBlock, stage: Stage) -> list[tuple[DrawnTrial, Presentation]]:
    playing = []
    for trial in plan.trials:
        presentation = plan.presentations[trial.presentation]
        drawn = plan.stages[presentation.stage]
        is_first = drawn.round == 1 and presentation.repetition == 1
        if drawn.name == stage.title and is_first and presentation.respond != PICK:
            playing.append((trial, presentation))
    return playing


def _sentences(clauses: Mapping[str, str]) -> Iterator[str]:
    """One sentence if the conditions agree, or else one for each set that does."""
    alike: dict[str, list[str]] = {}
    for name, clause in clauses.items():
        alike.setdefault(clause, []).append(name)
    for clause, names in alike.items():
        if clause:
            yield f"In {listed(names)}, {clause}." if len(alike) > 1 else f"{clause[0].upper()}{clause[1:]}."


def _either(values: Iterable[int]) -> str:
    ordered = sorted(set(values))
    if len(ordered) > 4:
        return f"{ordered[0]} to {ordered[-1]}"
    return listed(ordered).replace(" and ", " or ")


def _counted(values: Iterable[int], noun: str) -> str:
    numbers = _either(values)
    return f"1 {noun}" if numbers == "1" else f"{numbers} {noun}s"


def _seconds(ms: float) -> str:
    return f"{ms / 1000:g} s"


# The block as a whole.


def _conditions(block: "WordLearning", names: list[str], each: int) -> str:
    if each == 1:
        return f"Each participant did one of the word-learning conditions ({listed(names)})."
    which = f"{block.conditions_each} of the" if block.conditions_each else "the"
    open_to_them = " that were open to them" if any(block.conditions[name].levels for name in names) else ""
    fresh = "any words and objects that were dealt new" if block.items else "new words and objects"
    return (
        f"Each participant did {which} word-learning conditions{open_to_them} ({listed(names)}), in "
        f"counterbalanced order and with {fresh} in each."
    )


def _vocabulary(block: "WordLearning") -> Iterator[str]:
    if block.for_children:
        yield "Every instruction was spoken, and children answered by touch."
    if any(rule.words or rule.objects or rule.text for rule in block.items):
        yield "Words and objects were dealt to each participant at random, unless the study fixed them."
    elif block.stage:
        yield "Words and objects were dealt to each participant at random."
    tagged = (rule for rule in block.items if rule.names)
    yield from (
        f"The {tag} was {level} for {some_of(rule.names)}."
        for rule in tagged
        for tag, level in rule.tags.items()
    )
    if several := [word for word, objects in block.meanings.items() if len(objects) > 1]:
        yield f"These words named several objects: {some_of(several)}."
    if meaningless := [word for word, objects in block.meanings.items() if not objects]:
        yield f"These words named nothing: {some_of(meaningless)}."
    named = Counter(shown for objects in block.meanings.values() for shown in objects)
    if shared := [shown for shown, words in named.items() if words > 1]:
        yield f"These objects had several names: {some_of(shared)}."
    yield from _variants(block)


def _variants(block: "WordLearning") -> Iterator[str]:
    tests = [stage for stage in block.all_stages() if stage.phase == "test"]
    for noun, variant, folder, never in (
        ("word", "talker", block.words, "whom training never used"),
        ("object", "exemplar", block.objects, "which training never showed"),
    ):
        if max(numbers := {len(item.variants) for item in folder}, default=0) > 1:
            yield f"Each {noun} had {_counted(numbers, variant)}, and those in use took turns."
        if held := getattr(block.held_out, f"{variant}s"):
            which = (
                "Tests that named none" if any(getattr(each, f"{variant}s") for each in tests) else "Tests"
            )
            yield f"{which} used only {count(held, variant)} of each {noun}, {never}."


# A stage's trials.


def _purpose(run: StageAsRun) -> str:
    stage, facts = run.stage, []
    if run.session != run.block.session:
        facts.append(f"it came in session {run.session}")
    if stage.wait_seconds:
        facts.append(f"it began after a wait of {stage.wait_seconds:g} s")
    if stage.practice:
        facts.append("it was practice, and is not analysed")
    return "; ".join(facts)


def _trials(run: StageAsRun) -> str:
    stage = run.stage
    if stage.tests_each_word:
        return ""
    subject = "it" if run.block.stage else "training"
    length = _counted(map(len, run.playings), "trial")
    words, objects = ([len(getattr(trial, side)) for trial, _ in run.trials] for side in ("words", "objects"))
    contents = f"{_counted(words, 'word')} and {_counted(objects, 'object')}"
    if stage.trials or stage.pick:
        phases = {presentation.phase for _, presentation in run.trials}
        kind = ", training and test," if len(phases) > 1 else ""
        return f"{subject} had {length}{kind} of {contents}"
    order = stage.known_order
    if all(set(trial.words) == set(trial.objects) for trial in order):
        contents = _counted(words, "pair")
    if stage.foils_replace_object:
        frequencies = Counter(Counter(word for trial in order for word in trial.words).values())
    else:
        statistics = order_statistics(order)
        frequencies = Counter(statistics[word].frequency for word in tested_words(order))
    if 1 < len(frequencies) <= 4:
        times = listed(f"{n} on {count(frequency, 'trial')}" for frequency, n in sorted(frequencies.items()))
    else:
        times = f"each on {_counted(frequencies, 'trial')}"
    return f"{subject} had {length} of {contents}, for {count(frequencies.total(), 'word')} ({times})"


def _unpaired(run: StageAsRun) -> str:
    order, facts = run.stage.known_order, []
    if not order or run.stage.object_names or run.block.meanings:
        return ""
    untested = len(untested_words(order))
    if untested:
        facts.append(f"training also had {count(untested, 'word')} that named no object and went untested")
    if tested := len(unpaired_words(order)) - untested:
        facts.append(f"{tested} of the tested words never came with the object that was scored as right")
    return ", and ".join(facts)


def _rivals(run: StageAsRun) -> str:
    # In a generated design, the number differs from one participant's order to the next.
    if not run.stage.order_file or not (rivals := rival_objects(run.stage.known_order)):
        return ""
    return f"for {count(len(rivals), 'word')}, another object came with the word at least as often as its own"


def _groups(run: StageAsRun) -> str:
    stage = run.stage
    if not stage.order_file and len({subset.group for subset in stage.subsets}) < 2:
        return ""
    sizes = Counter(pair.group_size for pair in order_statistics(stage.known_order).values())
    groups = [size for size, members in sorted(sizes.items()) for _ in range(members // size)]
    return f"pairs met only within groups of {listed(groups)}" if len(groups) > 1 else ""


def _of_subsets(stage: Stage, describe: Callable[[Callable[[str], object]], str]) -> str:
    """`describe` is given a way to look up a key, in which a subset overrides its design."""
    if stage.order_file or not stage.known_order:
        return ""
    if not stage.subsets:
        return describe(lambda key: getattr(stage, key))
    clauses: dict[str, list[str]] = {}
    for number, subset in enumerate(stage.subsets, 1):
        own = {key: value for key, value in subset if value is not None}
        if own.keys() & {"least_gap", "most_gap"}:
            own.setdefault("exact_gap", None)
        if own.keys() & {"foil_rates", "foil_encounters"}:
            own = {"foil_rates": None, "foil_encounters": None} | own
        clause = describe((dict(stage) | own).__getitem__)
        clauses.setdefault(clause, []).append(subset.name or str(number))
    if len(clauses) == 1:
        return next(iter(clauses))
    return "; ".join(f"in subset {listed(names)}, {clause}" for clause, names in clauses.items() if clause)


def _spacing(run: StageAsRun) -> str:
    def gaps(key: Callable[[str], object]) -> str:
        exact, least, most = key("exact_gap"), key("least_gap"), key("most_gap")
        if exact == 0:
            return "a pair's trials were consecutive"
        if exact is not None:
            between = f"exactly {exact}"
        elif most is not None:
            between = f"{least} to {most}"
        elif least not in (0, 1):
            between = f"at least {least}"
        else:
            return ""
        return f"a pair's trials were separated by {between} others"

    # A shuffle undoes the spacing.
    return "" if run.stage.shuffle else _of_subsets(run.stage, gaps)


def _foils(run: StageAsRun) -> str:
    stage = run.stage
    instead = ", in place of its own object" if stage.foils_replace_object else ""

    def set_foils(key: Callable[[str], object]) -> str:
        if isinstance(rates := key("foil_rates"), Sequence) and rates:
            shares = listed(f"{rate:.0%}" for rate in rates)
            return f"each word had {count(len(rates), 'set foil')}, on {shares} of its trials{instead}"
        if isinstance(foils := key("foil_encounters"), Sequence) and foils:
            trials = " and one on its trials ".join(listed(foil) for foil in foils)
            return f"each word had a set foil on its trials {trials}{instead}"
        return ""

    facts = [_of_subsets(stage, set_foils)]
    if stage.most_foil_meetings:
        foil = "other foil" if facts[0] else "foil"
        facts.append(f"no {foil} came with a word on more than {count(stage.most_foil_meetings, 'trial')}")
    return "; ".join(filter(None, facts))


def _order(run: StageAsRun) -> str:
    stage = run.stage
    if stage.tests_each_word or max(map(len, run.playings)) == 1:
        return ""
    if stage.shuffle:
        kept = f", in runs that shared their {stage.together}" if stage.together else ""
        return f"the trials were shuffled for each participant{kept}"
    if stage.trials:
        return "the trials were in a fixed order"
    if stage.order_file or run.block.same_order:
        return "everyone saw the same trial order"
    return "each participant had a trial order of their own"


def _repetitions(run: StageAsRun) -> str:
    stage = run.stage
    if stage.until_correct:
        criterion = f"{stage.until_correct:.0%} of a repetition's responses with feedback were right"
        return f"the stage was played until {criterion}, and at most {stage.repeat} times"
    times = "twice" if stage.repeat == 2 else f"{stage.repeat} times"
    return f"the stage was played {times}" if stage.repeat > 1 else ""


def _contingency(run: StageAsRun) -> str:
    if run.stage.pick:
        return f"before each trial, participants picked the {run.stage.pick} objects that it would name"
    following = [sum(Branch in map(type, trial.slots) for trial, _ in playing) for playing in run.playings]
    if not any(following):
        return ""
    return f"on {_counted(following, 'trial')}, an object depended on the participant's earlier choice"


# How they were presented.


def _pace(run: StageAsRun) -> str:
    timing = run.stage.timing
    if run.stage.tests_each_word:
        return ""
    blank = f", with {_seconds(timing.blank_ms)} of blank screen between trials" if timing.blank_ms else ""
    start = f"a trial's objects appeared together, and after {_seconds(timing.lead_ms)}"
    if all(_hides_words(trial, presentation) for trial, presentation in run.trials):
        return f"a trial's objects appeared together, and no word was presented{blank}"
    if all(trial.cues and len(trial.cues) >= len(trial.words) for trial, _ in run.trials):
        several = any(len(trial.cues) > 1 for trial, _ in run.trials)
        words = "the first word, with each later one following a response" if several else "its word"
        return f"{start} came {words}{blank}"
    if all(trial.cues for trial, _ in run.trials):
        return f"{start} came its words, {_seconds(timing.word_ms + timing.gap_ms)} apart{blank}"
    return (
        f"{start} each word had {_seconds(timing.word_ms)} followed by {_seconds(timing.gap_ms)} of "
        f"silence{blank}"
    )


def _hides_words(trial: DrawnTrial, presentation: Presentation) -> bool:
    return bool(trial.cues) and presentation.over == "words" and not presentation.shows_options


def _presentation(run: StageAsRun) -> str:
    stage, facts = run.stage, []
    texts_only = [rule for rule in run.block.items if rule.text and not rule.words]
    if stage.modality != "spoken":
        facts.append("words were written" if stage.modality == "written" else "words were spoken and written")
    elif texts_only:
        facts.append("words that had no recording were written")
    if stage.talkers:
        facts.append(f"only the talker{'s' if stage.talkers[1:] else ''} {listed(stage.talkers)} spoke")
    if stage.exemplars:
        facts.append(f"objects were shown only as exemplar {' or '.join(stage.exemplars)}")
    if any(presentation.spoken_prompt for _, presentation in run.trials):
        facts.append("a spoken prompt came before the words")
    if with_cues := sum(bool(trial.above) for trial, _ in run.playings[0]):
        facts.append(f"{count(with_cues, 'trial')} had pictures above the options")
    return "; ".join(facts)


def _shuffling(run: StageAsRun) -> str:
    stage = run.stage
    if stage.tests_each_word:
        return "" if stage.shuffle_objects or stage.over == "words" else "the objects had fixed places"
    has_several_words = any(len(trial.words) > 1 for trial, _ in run.trials)
    if has_several_words and stage.shuffle_words and stage.shuffle_objects:
        return "the order of the words and the places of the objects were shuffled independently"
    facts = []
    if has_several_words:
        facts.append("the order of the words was " + ("shuffled" if stage.shuffle_words else "fixed"))
    if any(len(trial.objects) > 1 for trial, _ in run.trials):
        facts.append("the places of the objects were " + ("shuffled" if stage.shuffle_objects else "fixed"))
    return ", and ".join(facts)


def _attention(run: StageAsRun) -> str:
    if not (checks := run.stage.attention_checks):
        return ""
    each = "repetition" if run.block.stage else "round of training"
    return f"each {each} had {count(checks, 'attention check')}"


# What participants did.


def _responses(run: StageAsRun) -> str:
    stage = run.stage
    ways = Counter(
        (presentation.respond, presentation.over, presentation.feedback)
        for trial, presentation in run.trials
        if trial.cues and presentation.respond != NONE
    )
    if not ways:
        return ""
    if stage.tests_each_word:
        [(respond, over, feedback)] = ways
        response = _response(respond, over, feedback, _test_options(stage, over))
        text = f"participants {_tested(run)} and {response}"
    else:
        if len(ways) > 1:
            when = "on some trials"
        elif ways.total() < len(run.trials):
            asking = (sum(bool(trial.cues) for trial, _ in playing) for playing in run.playings)
            when = f"on {_either(asking)} of the trials"
        elif any(len(trial.cues) > 1 for trial, _ in run.trials):
            when = "after each word"
        elif any(len(trial.words) > 1 and each.over == "objects" for trial, each in run.trials):
            when = "once on each trial, after its words"
        else:
            when = "on each trial"
        done = (_response(respond, over, feedback, f"the trial's {over}") for respond, over, feedback in ways)
        text = f"{when}, participants {', and on others they '.join(done)}"
    if stage.dont_know:
        text += ", or said that they did not know"
    if stage.time_limit_ms:
        text += f", within {_seconds(stage.time_limit_ms)}"
    if stage.confidence:
        text += f", then rated their confidence on {stage.confidence} points"
    return text


def _unscored(run: StageAsRun) -> str:
    unscored = [sum(bool(trial.cues) and trial.answer == () for trial, _ in each) for each in run.playings]
    return f"on {_counted(unscored, 'trial')}, no answer was right" if any(unscored) else ""


def _response(respond: str, over: str, feedback: str, options: str) -> str:
    if (respond, over) == ("type", "words"):
        return f"typed the object's word from memory, {_FEEDBACK[feedback]}"
    verb, preposition = FORMATS[respond].in_methods
    return f"{verb}, {_FEEDBACK[feedback]}" + (f", {preposition} {options}" if preposition else "")


def _tested(run: StageAsRun) -> str:
    stage = run.stage
    verb, noun = ("saw", "object") if stage.over == "words" else ("heard", "word")
    if stage.modality == "written" and noun == "word":
        verb = "read"
    if stage.tested:
        return f"then {verb} each of {count(len(stage.tested), noun)} once"
    orders = (each.known_order for name in run.block.conditions for each in run.block.stages(name))
    has_untested = (
        any(order and untested_words(order) for order in orders) or () in run.block.meanings.values()
    )
    return f"then {verb} each {'tested ' if has_untested else ''}{noun} once"


def _test_options(stage: Stage, over: str) -> str:
    options = f"all the {over}"
    if stage.choices:
        options = f"{stage.choices} {over}, with foils drawn {_FOILS[stage.foils]}"
    return f"{options}, but never the word's first meaning" if stage.withhold else options


_CLAUSES = (
    _purpose,
    _trials,
    _unpaired,
    _rivals,
    _groups,
    _spacing,
    _foils,
    _order,
    _contingency,
    _pace,
    _presentation,
    _shuffling,
    _attention,
    _responses,
    _unscored,
    _repetitions,
)
