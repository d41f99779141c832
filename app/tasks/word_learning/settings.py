"""The tables inside a word-learning block."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from ...episodes import Feedback, Over, Phase
from ...orders import Design
from ...orders.limits import MOST_TRIALS
from ...settings import Holds, SettingError, Settings, under
from ...wording import suggestion
from ..base import Computed, Markdown, Name, OrderFile, StoredOrder
from ..base.study_files import ObjectItems, Spoken, WordItems
from .cells import RoleNames
from .trial_table import (
    MOST_CELL_CHARACTERS,
    MOST_CHOICES,
    WAYS_TO_RESPOND,
    TrialTable,
    read_trial_table,
    tag_name,
)

Label = Annotated[str, Field(min_length=1, max_length=200, coerce_numbers_to_str=True)]
Modality = Literal["spoken", "written", "both"]
_FAMILIAR_WORDS = "bundled:familiar-words"


def _refuse_seconds(ms: int | None, info: ValidationInfo) -> int | None:
    if info.context is not None and ms is not None and 0 < ms <= 10:
        raise ValueError(f"This is in milliseconds. Write {ms * 1000} for {ms} s, or 0 for none.")
    return ms


def _as_list(typed: Any) -> Any:
    return [typed] if type(typed) in (str, int) else typed


class Timing(Settings):
    lead_ms: int = Field(default=2000, ge=0, le=60_000)
    """Silence between the objects' appearance and the first word."""
    word_ms: int = Field(default=1000, ge=100, le=60_000)
    """Each word's slot. A longer recording is refused."""
    gap_ms: int = Field(default=2000, ge=0, le=60_000)
    """Silence after each word's slot, the last included."""
    blank_ms: int = Field(default=0, ge=0, le=60_000)
    """An empty screen between trials."""

    _in_milliseconds = field_validator("lead_ms", "gap_ms", "blank_ms")(_refuse_seconds)

    def word_onsets_ms(self, words: int) -> list[int]:
        return [self.lead_ms + place * (self.word_ms + self.gap_ms) for place in range(words)]

    def trial_ms(self, words: int) -> int:
        return self.lead_ms + words * (self.word_ms + self.gap_ms) + self.blank_ms


class WordTest(Settings):
    choices: int | None = Field(default=None, ge=2, le=MOST_CHOICES)
    """Objects offered on each trial of a test without a table, the word's own included. Without it, all."""
    foils: Literal["random", "companions", "strangers", "same-frequency"] = "random"
    """Which other objects are offered: any, those seen most often with the word, those never seen with it,
    or those shown as often as its own. Where too few qualify, the rest are drawn at random."""
    confidence: int | None = Field(default=None, ge=2, le=10)
    """Points of a confidence scale to show after each response. Without it, none."""


class Items(Settings):
    """Where some names get their words and objects, in place of the block's folders."""

    names: RoleNames = ()
    """The names that this is about, as in `"mip tove"` or `"1-6"`. Without it, every item of its folders,
    under the item's own name."""
    words: WordItems | None = None
    """A recording, a folder or a list of them. Names that are among the files are tied to those; other
    names are dealt them at random."""
    objects: ObjectItems | None = None
    """The same for pictures and videos."""
    text: tuple[Label, ...] = ()
    """Written words, in any script. Alone, they are dealt at random and have no sound. Beside `words`, they
    are the spellings of `names`, in order."""
    word_tags: dict[str, Label] = {}  # noqa: RUF012
    """Deal only words that have these values in their folder's `tags.csv`."""
    object_tags: dict[str, Label] = {}  # noqa: RUF012
    """The same for objects."""
    talkers: tuple[Label, ...] = ()
    """Use only these talkers for these words."""
    exemplars: tuple[Label, ...] = ()
    """Use only these exemplars of these objects."""
    familiar: bool = False
    """People know these words already, and so do models of them. It is set for `bundled:familiar-words`."""
    tags: dict[Name, Label] = {}  # noqa: RUF012
    """Tags for every row of `trials.csv` that is about one of these words."""

    _one_or_several = field_validator("text", "talkers", "exemplars", mode="before")(_as_list)

    @model_validator(mode="before")
    @classmethod
    def _bundled_names_are_familiar(cls, table: Any) -> Any:
        if isinstance(table, dict) and str(table.get("words")).startswith(_FAMILIAR_WORDS):
            return {"familiar": True, **table}
        return table

    @property
    def covers(self) -> tuple[str, ...]:
        """The names that this is about."""
        return self.names or tuple(item.name for item in (*(self.words or ()), *(self.objects or ())))


class HeldOut(Settings):
    talkers: int = Field(default=0, ge=0)
    """How many of each word's talkers are heard only in tests, which use no others. They are drawn at random,
    among those that no training stage or row asks for."""
    exemplars: int = Field(default=0, ge=0)
    """The same for each object's exemplars."""


class OrderKeys(Design):
    """A trial order: generated from the keys of a design, or read from a file."""

    order_file: OrderFile | None = None
    """Your own trial order, in place of the keys that describe one."""
    # Not stored: the order itself shows which they are.
    unpaired_words: list[int] = Field(default=[], exclude=True)
    """The words that `order_file` is meant never to present with their own object, such as fillers. One
    whose object is on no trial at all is left out of the test."""
    known_order: Computed[StoredOrder] = ()


def _read_table(typed: Any, info: ValidationInfo) -> Any:
    if info.context is None:
        return typed
    if not isinstance(typed, str) or "\0" in typed:
        raise SettingError('Give the name of a table, in quotes, as in trials = "learn.csv".')
    with under():
        return read_trial_table(info.context, typed, info.data.get("sheet"))


class Stage(WordTest, OrderKeys):
    """A run of trials that are presented alike."""

    name: Name | None = None
    """What conditions and exports call the stage. Without it, its phase."""
    phase: Phase = "training"
    """`training` or `test`. A test without trials of its own asks about each word so far, once."""
    sheet: Label | None = None
    """The sheet of `trials` to read, if the workbook has several."""
    trials: Annotated[TrialTable | None, BeforeValidator(_read_table), Holds.TRIAL_TABLE] = None
    """A trial table, as CSV or xlsx, in place of a design's keys or `order_file`."""
    word_names: RoleNames = ()
    """What a design's or an order file's words 1, 2, ... are called. Without it, their numbers."""
    object_names: RoleNames = ()
    """The same for its objects. Without it, the same as `word_names`."""
    shuffle: bool = False
    """Play the trials in a random order, afresh in each repetition."""
    together: Label | None = None
    """A tag. In a shuffle, neighbouring rows with one value of it move as one, and keep their order."""
    shuffle_words: bool = True
    """Say a trial's words in a random order. Turn it off for sentences."""
    shuffle_objects: bool = True
    """Put a trial's objects in random places. Turn it off to show them as they are listed."""
    objects_per_trial: int | None = Field(default=None, ge=1, le=MOST_CHOICES)
    """Fill each row of the table up to this many objects with `new` ones."""
    repeat: int = Field(default=1, ge=0, le=MOST_TRIALS)
    """How many times the trials are played; with `until_correct`, the most. 0 leaves the stage out."""
    until_correct: float | None = Field(default=None, gt=0, le=1)
    """Stop repeating once this share of a repetition's questions with feedback is answered correctly."""
    respond: str | None = Field(default=None, examples=list(WAYS_TO_RESPOND))
    """`none`, `choose`, `select`, `rank`, `type` or `bet`. Without it, `none` in training and `choose` in a
    test."""
    over: Over = "objects"
    """`words` asks which word goes with an object, with the trial's words as the options."""
    ask: Literal["each", "once"] = "each"
    """On a trial with several words: a question after `each`, or `once`, after them all."""
    dont_know: bool = False
    """Offer "Don't know" beside the options of `choose`."""
    time_limit_ms: int | None = Field(default=None, ge=1, le=600_000)
    """How long after the word's onset a question goes by unanswered. Without it, there is no limit."""
    feedback: Feedback = "none"
    """What follows a response: `none`, `right-or-wrong`, or the right `answer`."""
    mark_ms: int | None = Field(default=None, ge=0, le=60_000)
    """How long a response stays marked. Without it 250, or 1500 in a stage that gives feedback."""
    timing: Timing = Timing()
    """Keys of the block's `timing` that differ in this stage. A test starts from a `lead_ms` of 500 and a
    `blank_ms` of 0."""
    modality: Modality = "spoken"
    """Whether words are `spoken`, `written` or `both`."""
    talkers: tuple[Label, ...] = ()
    """Use only these talkers in this stage."""
    exemplars: tuple[Label, ...] = ()
    """Use only these exemplars in this stage."""
    pick: int | None = Field(default=None, ge=1, le=MOST_CHOICES)
    """Before each trial, the participant picks this many of its objects. Only those are shown and named."""
    intro: Markdown | None = None
    """What is shown before the stage, in place of the usual notice: Markdown, the name of a `.md` file, or
    `""` for nothing."""
    spoken_intro: Spoken | None = None
    """A recording to play before the stage."""
    prompt: str | None = Field(default=None, max_length=MOST_CELL_CHARACTERS)
    """A line above each trial. `{word}` in it stands for the written word."""
    spoken_prompt: Spoken | None = None
    """A recording to play as each trial's objects appear. `lead_ms` runs from its end."""
    session: int | None = Field(default=None, ge=1)
    """The session in which the stage comes. Without it, that of the stage before, or else the block's."""
    wait_seconds: float = Field(default=0, ge=0, le=7200)
    """A wait before the stage."""
    practice: bool = False
    """Leave the stage out of scores, analyses and models, and its words out of later tests."""
    most_errors: int | None = Field(default=None, ge=0)
    """Mark the block as excluded if more of this stage's questions than this are not answered correctly."""
    attention_checks: int | None = Field(default=None, ge=0, le=100)
    """Stars to click in each repetition. Without it, the block's number in training, and none in a test or
    in practice."""
    withhold: bool = False
    """In a test without a table, do not offer a word's first meaning. Any other meanings are right."""
    tested: RoleNames = ()
    """In a test without a table, ask only about these."""

    _one_or_several = field_validator("talkers", "exemplars", mode="before")(_as_list)
    _in_milliseconds = field_validator("time_limit_ms", "mark_ms")(_refuse_seconds)

    @field_validator("respond")
    @classmethod
    def _is_a_way_to_respond(cls, typed: str | None) -> str | None:
        if typed is not None and typed not in WAYS_TO_RESPOND:
            raise ValueError(
                f"There is no way to respond called '{typed}'. {suggestion(typed, WAYS_TO_RESPOND)}"
            )
        return typed

    @property
    def title(self) -> str:
        return self.name or self.phase

    def word_name(self, pair: int) -> str:
        return self.word_names[pair - 1] if self.word_names else str(pair)

    def object_name(self, pair: int) -> str:
        return self.object_names[pair - 1] if self.object_names else self.word_name(pair)

    @property
    def together_tag(self) -> str:
        return tag_name(self.together or "")

    @property
    def tests_each_word(self) -> bool:
        """Whether a completed stage takes its trials from what came before it."""
        return not self.trials and not self.known_order


class Condition(OrderKeys):
    """Its keys for a trial order apply to every training stage that has no table."""

    levels: dict[Name, Name] = {}  # noqa: RUF012
    """The condition's level of each factor, exported as columns. A factor that is listed under `[between]`
    limits the condition to participants at that level; any other varies within participants."""
    timing: Timing = Timing()
    """Keys of the block's `timing` that differ in this condition."""
    test: WordTest = WordTest()
    """Keys of the block's `test` that differ in this condition."""
    rounds: int | None = Field(default=None, ge=1, le=20)
    """The condition's own number of rounds."""
    stage: dict[Name, Stage] = {}  # noqa: RUF012
    """Keys of the block's stages that differ in this condition, as in `stage.learn.feedback = "none"`."""
