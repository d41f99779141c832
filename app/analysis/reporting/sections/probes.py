"""What people chose on test questions that have no right answer, which no mean of accuracy includes."""

import re
from collections.abc import Iterator

import polars as pl

from ....episodes import Episode, Question, Trial
from ...reading.questions import questions_of
from ..factors import MOST_LEVELS
from ..parts import Part, Table
from ..report_data import ReportData
from ..scored_trials import conditions_of, in_order
from ..statistics.scores import cell_means

_MOST_TAGS = 3
_MOST_ROWS_ON_PAGE = 64
_NEW = re.compile(r"^new(-word)?-\d+$")


def probes(report: ReportData) -> Iterator[Part]:
    if report.responses is None:
        return
    asked = report.responses.filter(pl.col("chance").is_null(), phase="test")
    tags = [name for name in report.tags(asked) if asked[name].n_unique() <= MOST_LEVELS][:_MOST_TAGS]
    offers = [
        (row, _heard(episode, trial, question), option, float(was_chosen))
        for row, (episode, trial, question) in enumerate(questions_of(asked, report.data.episodes))
        for option, was_chosen in _options(episode, trial, question).items()
    ]
    if not offers:
        return
    # The spaces keep these apart from any tag's name.
    offered = pl.DataFrame(offers, ["row number", "asked about", "the option", "score"], orient="row")
    who = asked.select("participant", "condition", *tags).with_row_index("row number")
    by = ["condition", *tags, "asked about", "the option"]
    cells = cell_means(offered.join(who, "row number").with_columns(chance=0), by).drop("chance")
    cells = in_order(cells, *by[1:], conditions=conditions_of(asked))
    named = {"asked about": "cue", "the option": "option" if "option" not in tags else "the option"}
    caption = (
        "How often each option was chosen when it was offered, with standard errors over participants. "
        "A ranking counts as choosing its first, and bets their highest."
    )
    fits = cells.height <= _MOST_ROWS_ON_PAGE
    yield "These test questions have no right answer, so they count towards no accuracy." + (
        "" if fits else f" Their table has {cells.height:,} rows, and is under `probes` in the JSON."
    )
    yield Table("probes", caption, cells.rename(named).to_dicts(), on_page=fits)


def _name(episode: Episode, role: int) -> str:
    """Words and objects that come only once are alike, whatever their number."""
    return _NEW.sub("new", episode.names.of(role))


def _heard(episode: Episode, trial: Trial, question: Question) -> str:
    """One question after several words is about them all, in whichever order they came."""
    is_about_all = question.over == "objects" and len(trial.questions) == 1
    return " ".join(
        sorted(_name(episode, role) for role in (trial.words if is_about_all else [question.cue]))
    )


def _options(episode: Episode, trial: Trial, question: Question) -> dict[str, bool]:
    """Whether each was chosen. It is empty where there was no choice to make, or none was made."""
    if question.response is None or not question.format.shows_options:
        return {}
    options = trial.options(question)
    chosen = {_name(episode, role) for role in question.format.chosen(question.response, options)}
    names = {_name(episode, role) for role in options}
    return {name: name in chosen for name in names} if len(names) > 1 else {}
