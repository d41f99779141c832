"""Mistakes and doubts that concern a whole word-learning block. They are looked for when its study loads."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches

from ...episodes import FORMATS, objects_in, words_in
from ...errors import InputError
from ...orders import Design, rival_objects, untested_words
from ...settings import SettingError
from ...tables import plain_level
from ...wording import column_name, some_of, suggestion
from ..base import Media
from ..base.study_files import Item
from .cells import NONE
from .dealing import VARIANTS, Supply, check_variants, named_in_training, role_names, showings
from .drawing import TrialDrawer
from .drawn import DrawnTrial, Side
from .script import Manner
from .settings import HeldOut, Items, Stage
from .stages import ways_to_respond
from .trial_rows import TRIALS
from .trial_table import COLUMNS, TableRow, TrialTable

# Every table of an export has these, beside its own columns.
_ABOUT_THE_RUN = (
    "participant",
    "excluded",
    "exclusion_reason",
    "mode",
    "status",
    "version",
    "design",
    "on_offer",
)
_SPOKEN_KEYS = {"intro": "spoken_intro", "prompt": "spoken_prompt"}
_TAKEN_COLUMNS = {*(column.name for column in TRIALS.columns), *_ABOUT_THE_RUN}


def check_table_tags(table: TrialTable) -> None:
    for tag in table.tag_names:
        if tag in _TAKEN_COLUMNS:
            fix = "Call it `answer`." if tag in ("target", "correct", "response") else "Rename this one."
            raise InputError(f"{table.file}: the export has its own column '{tag}'. {fix}")


def check_item_tags(items: Sequence[Items], factors: Collection[str]) -> None:
    taken = _TAKEN_COLUMNS | set(map(column_name, factors))
    for index, rule in enumerate(items):
        for tag in rule.tags:
            if column_name(tag) in taken:
                raise SettingError(
                    "The export already has such a column. Rename it.", "items", index, "tags", tag
                )


def _names_in(stages: Sequence[Stage]) -> tuple[dict[str, None], dict[str, None]]:
    """The words, and the objects or answers, that any participant may meet."""
    words, objects = [], []
    for stage in stages:
        words += [stage.word_name(word) for word in words_in(stage.known_order)]
        objects += [stage.object_name(shown) for shown in objects_in(stage.known_order)]
        for row in stage.trials.rows if stage.trials else ():
            words += [entry.name for entry in row.words if entry.form == "name"]
            objects += [entry.name for entry in row.entries[len(row.words) :] if entry.form == "name"]
    return dict.fromkeys(words), dict.fromkeys(objects)


def check_names(
    stages: Sequence[Stage],
    items: Sequence[Items],
    meanings: Mapping[str, Sequence[str]],
    known: Mapping[str, Sequence[str]],
) -> None:
    """A name that no trial has is a slip, which would leave the intended one to be dealt at random."""
    words, objects = _names_in(stages)

    def check(names: Sequence[str], in_use: Collection[str], noun: str, *keys: str | int) -> None:
        for name in names:
            if name not in in_use:
                raise SettingError(f"No trial has the {noun} '{name}'. {suggestion(name, in_use)}", *keys)

    for word, named in meanings.items():
        check([word], words, "word", "meanings", word)
        check(named, objects, "object", "meanings", word)
    for word, named in known.items():
        if not any(name in objects for name in named):
            check(named, objects, "object", "known", word)
    for index, rule in enumerate(items):
        check(rule.names, words | objects, "name", "items", index, "names")
        if not rule.covers:
            raise SettingError("Say which names this is about, with `names`.", "items", index)


def check_word_lengths(stages: Sequence[Stage], folder: Sequence[Item], items: Sequence[Items]) -> None:
    slot_ms, used = min(stage.timing.word_ms for stage in stages), _names_in(stages)[0]
    own = [word for rule in items for word in rule.words or () if rule.names or word.name in used]
    lengths = {
        word.name: max(round((media.seconds or 0) * 1000) for media in word.variants.values())
        for word in (*folder, *own)
    }
    is_spoken = any(stage.modality != "written" for stage in stages)
    if is_spoken and (too_long := [f"'{name}' ({ms} ms)" for name, ms in lengths.items() if ms > slot_ms]):
        problem = f"A word's slot is {slot_ms} ms, too short for {some_of(too_long, 100)}."
        fix = f"Shorten the recordings, or raise timing.word_ms to {max(lengths.values())}."
        raise SettingError(f"{problem} {fix}", "words")


def check_for_children(stages: Sequence[Stage], speech: Mapping[str, Media], *, for_children: bool) -> None:
    """Whatever a child would have to read must be spoken too."""
    if not for_children:
        if speech:
            raise SettingError("This needs for_children = true.", "speech")
        return
    for stage in stages:
        rows = stage.trials.rows if stage.trials else ()
        for respond in ways_to_respond(stage):
            if respond != NONE and respond not in speech:
                problem = (
                    f"The stage {stage.title} asks children to {respond}, and no recording explains that."
                )
                raise SettingError(f"{problem} Add '{respond}' to the folder, or change `respond`.", "speech")
        unspoken = [
            key for key, spoken in _SPOKEN_KEYS.items() if getattr(stage, key) and not getattr(stage, spoken)
        ]
        unspoken += [
            "prompt" for row in rows if row.prompt and not (row.spoken_prompt or stage.spoken_prompt)
        ]
        for key in unspoken:
            problem = f"The stage {stage.title} has a written {key}, which children cannot read."
            raise SettingError(f"{problem} Add a recording of it, as `{_SPOKEN_KEYS[key]}`.", "for_children")


def check_drawn_stage(
    stage: Stage, drawer: TrialDrawer, supplies: Mapping[Side, Supply], held_out: HeldOut
) -> None:
    """What holds of these trials holds of every participant's, since only their order differs."""
    roles = role_names(drawer)
    own = {index for index, each in enumerate(drawer.presentations) if drawer.settings[each.stage] is stage}
    trials = [trial for trial in drawer.trials if trial.presentation in own]
    checked = set()
    named = named_in_training(drawer) if held_out.talkers or held_out.exemplars else {}
    for showing in (each for trial in trials for each in showings(drawer, trial) if each):
        supply, name = supplies[showing.side], roles[showing.side][showing.role]
        if name in supply.ambiguous:
            fix = f'Add an entry with names = "{name}" for the one that is meant.'
            raise SettingError(f"Two of the folders under `items` have '{name}'. {fix}")
        source = name if name in supply.tied else supply.pool_number.get(name, 0)
        trained = frozenset(named.get((showing.side, showing.role), ()))
        if (case := (showing._replace(role=0), source, supply.variants.get(name), trained)) not in checked:
            checked.add(case)
            check_variants(showing, name, supply, held_out, trained)
    for side, supply in supplies.items():
        key = VARIANTS[side]
        items = [*supply.tied.values(), *(item for pool in supply.pools for item in pool)]
        existing = sorted({name for item in items for name in item.variants})
        for name in {*getattr(stage, key), *(each for own in supply.variants.values() for each in own)}:
            if name not in existing:
                raise SettingError(
                    f"None of the {side} has '{name}' among its {key}. {suggestion(name, existing)}", key
                )
    if stage.until_correct and stage.repeat > 1 and not any(_can_be_right(drawer, trial) for trial in trials):
        raise SettingError("No question of this stage has feedback and a right answer.", "until_correct")
    typed = stage.respond in FORMATS and not FORMATS[stage.respond].shows_options
    if (
        typed
        and stage.over == "objects"
        and not stage.trials
        and all(map(str.isdecimal, roles["objects"].values()))
    ):
        problem = "What is typed is compared with the right object's name, and these have only numbers."
        raise SettingError(f'{problem} To have people type an object\'s word, set over = "words".', "respond")


def _can_be_right(drawer: TrialDrawer, trial: DrawnTrial) -> bool:
    """Whether the trial can count towards a criterion."""
    gives_feedback = drawer.presentations[trial.presentation].feedback != "none"
    return gives_feedback and bool(trial.cues) and trial.answer != ()


def order_notes(where: str, stage: Stage) -> Iterator[str]:
    order = stage.known_order
    if untested := untested_words(order):
        yield f"In {where}, these words are heard but not tested: {some_of(untested)}."
    if not stage.allow_inseparable and (rivals := rival_objects(order)):
        examples = some_of([f"word {word} (object {rival})" for word, rival in rivals.items()], 6)
        yield f"In {where}, another object fits these words at least as well as their own: {examples}."


def name_notes(stages: Sequence[Stage], supplies: Mapping[Side, Supply]) -> Iterator[str]:
    """Any name in a table is dealt a stimulus, so a misspelt `ball` would pass for a new object."""
    for (side, supply), names in zip(supplies.items(), _names_in(stages), strict=True):
        tied = [name for name in supply.tied if not name.isdecimal()]
        dealt = [name for name in names if name not in supply.tied and name not in supply.pool_number]
        for name in dealt[:200] if tied else ():
            for near in get_close_matches(name, tied, n=1, cutoff=0.8):
                yield f"'{name}' is dealt one of the {side} at random. If '{near}' is meant, correct it."


def tag_notes(stages: Sequence[Stage]) -> Iterator[str]:
    """Any other column is a tag, so one that was meant to do something would pass unnoticed."""
    for table in (stage.trials for stage in stages if stage.trials):
        for tag in table.tag_names:
            only = f"In {table.file}, the column '{tag}' is only a tag."
            if tag in Stage.model_fields and tag not in Design.model_fields and tag != "name":
                yield f"{only} To change the trials, set the stage's key of that name."
            for near in get_close_matches(tag, COLUMNS, n=1, cutoff=0.8):
                yield f"{only} If '{near}' is meant, correct it."
            spellings: dict[str, str] = {}
            for value in dict.fromkeys(row.tags[tag] for row in table.rows if tag in row.tags):
                if (first := spellings.setdefault(plain_level(value), value)) != value:
                    both = f"In {table.file}, the tag '{tag}' has both '{first}' and '{value}'."
                    yield f"{both} If they are one level, spell them alike."


def meaning_notes(stages: Sequence[Stage], meanings: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Any name in a table is a role, so a misspelt one would pass for a further word or object."""
    words, objects = _names_in(stages)
    rows = [(stage.trials, row) for stage in stages if stage.trials for row in stage.trials.rows]
    meant = {*meanings, *(entry.name for _, row in rows if row.answer is not None for entry in row.words)}
    named = {*words, *(name for own in meanings.values() for name in own)}
    meaningless: dict[str, None] = {}
    for table, row in rows:
        shown = [entry.name for entry in row.objects if entry.form == "name"]
        for word in (entry.name for entry in row.words if entry.form == "name" and entry.name not in meant):
            if word not in objects:
                meaningless[word] = None
            elif word not in shown:
                for near in get_close_matches(word, set(shown) - named, n=1, cutoff=0.75):
                    where = f"In {table.file}, row {row.line}, '{word}' lacks its object"
                    yield f"{where}, and nothing names '{near}'. If they are the same, spell them alike."
    if meaningless:
        yield (
            f"These words have no object of their name, and so mean nothing: {some_of(list(meaningless))}. "
            "Correct them, or list them under `meanings`."
        )


def unasked_notes(stages: Sequence[Stage]) -> Iterator[str]:
    for stage in stages:
        if stage.trials and ways_to_respond(stage) == {NONE}:
            for column in ("answer", "feedback", "cue", "over"):
                if any(getattr(row, column) not in (None, NONE) for row in stage.trials.rows):
                    idle = (
                        f"The stage {stage.title} asks nothing, so the column '{column}' does nothing there."
                    )
                    yield f"{idle} For a response, set `respond`."


def spelling_notes(stages: Sequence[Stage], items: Sequence[Items]) -> Iterator[str]:
    """A typed word is scored by its exact spelling, which nobody can know from a pseudoword's sound."""
    if any(rule.familiar or (rule.text and not rule.words) for rule in items):
        return
    for stage in stages:
        manners = {Manner.of(stage, row) for row in (stage.trials.rows if stage.trials else [TableRow()])}
        feedback = {each.feedback for each in manners if (each.respond, each.over) == ("type", "words")}
        if "answer" in feedback:
            return
        if feedback:
            yield (
                f"The stage {stage.title} scores typed words by their exact spelling, which nothing before "
                'it shows. Set modality = "both" in training, or score the exported responses yourself.'
            )
        if stage.modality != "spoken":
            return
