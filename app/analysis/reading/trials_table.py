"""`trials.csv`: a row for each word that a participant heard, with any response to it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, get_args

import polars as pl

from ...episodes import (
    FORMATS,
    AgeGroup,
    Episode,
    Feedback,
    Meanings,
    Names,
    Offer,
    Over,
    Phase,
    Question,
    Trial,
)
from ...episodes.history import DONT_KNOW, RIGHT, WRONG
from ...tables import MISSING, Table, nearly, plain_spelling
from ...wording import suggestion
from .layouts import with_blocks
from .questions import age_groups, question_columns
from .training_table import rounds

_PHASES = {"train": "training", "learning": "training", "testing": "test"}


class _Row(NamedTuple):
    """One row's cells, as far as an episode needs them. `position` is its place in the table."""

    position: int
    trial: int
    phase: Phase
    word: str
    objects: str
    response: str
    target: str | None
    """None if the table gives no targets."""
    respond: str
    over: Over
    cue: str
    feedback: Feedback
    known: str


def asks(table: Table) -> pl.Series:
    """Whether each row has a question, answered or not."""
    has_format = ~_cells(table, "respond").str.to_lowercase().is_in(["", "none"])
    return has_format | (_cells(table, "response") != "")


def read_trials(table: Table) -> tuple[list[Episode], pl.DataFrame]:
    """An episode for each block of each participant, and the rows that have a question, in their order."""
    _check_conditions(table)
    table = with_blocks(table)
    cells = _checked_cells(table)
    reader, groups = _EpisodeReader(table, cells), age_groups(table)
    rows = [_Row(*row) for row in cells.iter_rows()]
    episodes = [
        reader.episode([rows[at] for at in block], groups[block[0]]) for block in _blocks(table, cells)
    ]
    return episodes, _question_rows(table, cells, episodes, reader.asked_rows)


def check_spellings(table: Table, column: str) -> None:
    """A slip such as "Mip." for "mip" would silently make another word, or another person."""
    cells = _cells(table, column)
    first_spelling: dict[str, str] = {}
    for row in cells.is_first_distinct().arg_true():
        if (first := first_spelling.setdefault(plain_spelling(cells[row]), cells[row])) != cells[row]:
            table.fail(row, nearly(column, cells[row], first))


def _check_conditions(table: Table) -> None:
    """A study may well name two conditions "AB" and "ab", but an export's block has only one of them."""
    if table.has("design", "block", "condition"):
        is_mixed = pl.col("condition").n_unique().over("participant", "block") > 1
        table = table.where(table.frame.select(is_mixed).to_series())
    check_spellings(table, "condition")


def _cells(table: Table, column: str) -> pl.Series:
    return table.texts(column, required=False).replace(MISSING, None).fill_null("")


def _name_lists(cells: pl.Series) -> pl.Series:
    """Separated by spaces, though they were saved as `[1, 2]`, `a;b` or `3.0`."""
    whole = cells.str.replace_all(r"(^|[\s\[(,;])(\d+)\.0+\b", "${1}${2}")
    return whole.str.replace_all(r"""[\s\[\](),;"']+""", " ").str.strip_chars()


def _one_of(table: Table, column: str, allowed: Sequence[str], **synonyms: str) -> pl.Series:
    """An empty cell is the first that is allowed."""
    cells = _cells(table, column).str.to_lowercase().replace({"": allowed[0], **synonyms})
    if (wrong := ~cells.is_in(allowed)).any():
        row = wrong.arg_true()[0]
        table.fail(row, f"{column} cannot be '{cells[row][:60]}'. {suggestion(cells[row], allowed)}")
    return cells


def _checked_cells(table: Table) -> pl.DataFrame:
    """With the columns of `_Row`."""
    formats = _one_of(table, "respond", list(dict.fromkeys(["choose", *FORMATS])), none="choose")
    is_free_text = formats.is_in([name for name, each in FORMATS.items() if not each.shows_options])
    response, target = _cells(table, "response"), _name_lists(_cells(table, "target"))
    columns = pl.DataFrame(
        {
            "position": pl.int_range(table.frame.height, eager=True),
            "trial": table.integers("trial", low=0),
            "phase": _one_of(table, "phase", get_args(Phase), **_PHASES),
            "word": _name_lists(_cells(table, "word")),
            "objects": _name_lists(_cells(table, "objects")),
            # An export puts an apostrophe before text that a spreadsheet might take for a formula.
            "response": response.str.strip_prefix("'").zip_with(is_free_text, _name_lists(response)),
            "target": target if (target != "").any() else table.texts("", required=False),
            "respond": formats.set(~asks(table), ""),
            "over": _one_of(table, "over", get_args(Over)),
            "cue": _name_lists(_cells(table, "cue")),
            "feedback": _one_of(table, "feedback", get_args(Feedback)),
            "known": _cells(table, "known"),
        }
    )
    if (several := columns["word"].str.contains(" ")).any():
        table.fail(several.arg_true()[0], "word holds several words. Give each a row, with one trial number.")
    return columns


def _blocks(table: Table, cells: pl.DataFrame) -> list[list[int]]:
    """Each episode's rows, in the order seen however the file is sorted. Within a trial, the file's order."""
    places = cells.select("position", "trial").hstack(table.frame.select("participant", "block", "condition"))
    blocks = places.group_by("participant", "block", maintain_order=True).agg(
        pl.col("position").sort_by("trial", maintain_order=True)
    )
    first_seen = pl.int_range(pl.len()).min().over("participant")
    number = pl.col("block").cast(pl.Float64, strict=False)
    return blocks.sort(first_seen, number, maintain_order=True)["position"].to_list()


class _EpisodeReader:
    """Names are numbered once for the whole table, so that people who shared an order have equal trials."""

    def __init__(self, table: Table, cells: pl.DataFrame) -> None:
        self.table = table
        lists = [cells[column].drop_nulls() for column in ("word", "objects", "target", "cue")]
        lists.append(cells["known"].str.replace_all("[:;]", " "))
        distinct = pl.concat(each.unique(maintain_order=True) for each in lists)
        self.names = Names.numbering(name for cell in distinct for name in cell.split())
        self._numbers, self._trial = cache(self.names.read), cache(Trial)
        self.asked_rows: list[int] = []
        """The row of each question read so far."""

    def episode(self, rows: Sequence[_Row], age_group: AgeGroup) -> Episode:
        meanings = self._meanings(rows)
        trials = [self._read_trial(list(own), meanings) for _, own in groupby(rows, attrgetter("trial"))]
        known = {word: objects for row in rows if row.known for word, objects in self._known(row)}
        return Episode(tuple(trials), meanings, self.names, age_group, known)

    def _meanings(self, rows: Sequence[_Row]) -> Meanings:
        """The targets of rows that ask nothing. Otherwise a word names its namesake, if that is shown."""
        shown = {each for cell in {row.objects for row in rows} for each in self._numbers(cell)}
        words = [word for cell in {row.word for row in rows} for word in self._numbers(cell)]
        listed: dict[int, tuple[int, ...]] = {word: () for word in words if word not in shown}
        for row in rows:
            if row.word and row.target and not row.respond:
                listed[self._numbers(row.word)[0]] = self._numbers(row.target)
        return Meanings({word: objects for word, objects in listed.items() if objects != (word,)})

    def _known(self, row: _Row) -> Iterator[tuple[int, tuple[int, ...]]]:
        for entry in filter(str.strip, row.known.split(";")):
            word, colon, objects = entry.partition(":")
            if not colon or len(word.split()) != 1 or ":" in objects:
                self.table.fail(row.position, "known must be written as in 'dog: poodle pug; ball: ball'.")
            yield self._numbers(word)[0], self._numbers(objects)

    def _read_trial(self, rows: Sequence[_Row], meanings: Meanings) -> Trial:
        first = rows[0]
        objects = self._numbers(first.objects)
        for row in rows[1:]:
            same_objects = row.objects == first.objects or set(self._numbers(row.objects)) == set(objects)
            if row.phase != first.phase or not same_objects:
                self.table.fail(
                    row.position,
                    f"trial {row.trial} has other objects or another phase on line "
                    f"{self.table.lines[first.position]}. Number the trials through the whole block, tests "
                    "included, and tell a participant's blocks apart with a `block` column.",
                )
        words = tuple(word for row in rows for word in self._numbers(row.word))
        questions = tuple(self._question(row, words, objects, meanings) for row in rows if row.respond)
        return (
            Trial(words, objects, first.phase, questions)
            if questions
            else self._trial(words, objects, first.phase)
        )

    def _question(
        self, row: _Row, words: tuple[int, ...], objects: tuple[int, ...], meanings: Meanings
    ) -> Question:
        if row.over == "objects":
            cues, options, about = self._numbers(row.word), objects, "its word"
        else:
            cues, options, about = self._numbers(row.cue) or objects, words, "the object asked about as cue"
        if len(cues) != 1:
            self.table.fail(row.position, f"a row with a response needs {about}.")
        if not options and FORMATS[row.respond].shows_options:
            self.table.fail(row.position, f"there is a response, but the trial has no {row.over}.")
        usual = meanings.of(cues[0]) if row.over == "objects" else meanings.words_for(cues[0])
        target = usual if row.target is None else self._numbers(row.target)
        response = None
        if row.response:
            try:
                response = FORMATS[row.respond].read(row.response, Offer(options, target, self.names))
            except ValueError as error:
                self.table.fail(row.position, f"the response will not do: {error}.")
        self.asked_rows.append(row.position)
        answer = None if target == usual else target
        return Question(cues[0], row.respond, row.over, answer, row.feedback, response)


def _question_rows(
    table: Table, cells: pl.DataFrame, episodes: Sequence[Episode], positions: list[int]
) -> pl.DataFrame:
    """What the table itself says of a question stands. The rest is worked out."""
    asked = Table(table.name, table.frame[positions], table.lines.gather(positions))
    cells, worked_out = cells[positions], question_columns(episodes)
    given = [
        asked.flags("correct", required=False).cast(pl.Int64),
        asked.numbers("chance", 0, 1, required=False),
        asked.integers("encounter", low=0, required=False),
        asked.integers("lag", low=0, required=False),
        asked.flags("previous_correct", required=False).cast(pl.Int64),
        asked.texts("age_group", required=False).str.to_lowercase(),
    ]
    # The report would pass over a time such as "2,119.8" or "950 ms".
    asked.numbers("rt_ms", required=False)
    _check_scoring(asked, cells, given[0], worked_out["correct"])
    options = [trial.options(question) for each in episodes for trial, question in each.questions()]
    names = episodes[0].names
    choices = pl.Series(
        "choices", list(map(cache(lambda each: names.write(sorted(each))), options)), pl.String
    )
    rows = asked.frame.with_columns(
        *worked_out.with_columns(column.fill_null(worked_out[column.name]) for column in given),
        _numbers_if_all_are(cells["word"]),
        _numbers_if_all_are(cells["response"].replace("", None)),
        choices.str.extract_all(r"\S+").cast(pl.List(pl.String if names.by_number else pl.Int64)),
        cells["respond"],
        rounds(asked),
        asked.lines,
    )
    # A table may score its responses without saying what was right.
    is_pick = pl.col("respond") == "choose"
    guess = pl.when(is_pick).then(1 / pl.col("choices").list.len()).otherwise(0)
    one_in_all = pl.when(pl.col("correct").is_not_null()).then(guess)
    rows = rows.with_columns(pl.col("chance").fill_null(one_in_all))
    by_score = pl.col("previous_correct").replace_strict({1: RIGHT, 0: WRONG}, default=None)
    is_dont_know = pl.col("previous_guess") == DONT_KNOW
    return rows.with_columns(previous_guess=pl.when(is_dont_know).then("previous_guess").otherwise(by_score))


def _numbers_if_all_are(names: pl.Series) -> pl.Series:
    numbers = names.cast(pl.Int64, strict=False)
    return numbers if numbers.null_count() == names.null_count() else names


def _check_scoring(asked: Table, cells: pl.DataFrame, given: pl.Series, worked_out: pl.Series) -> None:
    """Typed answers are for the researcher to judge, so their scores may differ from ours."""
    among_options = cells["respond"].is_in([name for name, each in FORMATS.items() if each.shows_options])
    if (differs := (given != worked_out) & among_options).any():
        row = differs.arg_true()[0]
        word, response, target = cells.select("word", "response", "target").row(row)
        right = f"the target is {target}" if target else f"without a `target` column, {word} names {word}"
        asked.fail(row, f"correct is {given[row]}, but the response is {response} and {right}.")
