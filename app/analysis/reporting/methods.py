"""A methods section, written from the study as it was run."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

import polars as pl

from ...studies import Study
from ...wording import count, listed
from .departures import departures
from .parts import Part, Table
from .report_data import ReportData

_RECRUITERS = {
    "prolific": "Prolific",
    "mturk": "Mechanical Turk",
    "connect": "Connect",
    "sona": "SONA",
    "link": "a link",
}


def methods(report: ReportData) -> Iterator[Part]:
    if not (study := report.study):
        if report.data.tables:
            yield "These data do not come with their study. A whole export's report has its methods."
        return
    people = [*_participants(report)]
    people += [
        f"The factor {name} ({listed(levels)}) varied between participants."
        for name, levels in study.between.items()
    ]
    people += _sessions(study)
    if rules := study.exclusion_rules:
        people.append(f"The analysis leaves out {'; '.join(rules)}.")
    yield " ".join(people)
    for block in study.block:
        if sentences := block.methods(study.arms_with(block)):
            if whose := listed(f"{factor} {level}" for factor, level in block.only_for.items()):
                sentences = [f"Only participants with {whose} did this part.", *sentences]
            if block.session > 1:
                sentences = [f"This part came in session {block.session}.", *sentences]
            yield " ".join(sentences)
    if rows := [{"paper": paper, "departure": text} for paper, text in dict.fromkeys(departures(study))]:
        papers = sorted({row["paper"] for row in rows})
        caption = f"Departures from {listed(papers)}, as far as the study file shows them."
        yield Table("departures", caption, rows, hidden=["paper"] if len(papers) == 1 else [])


def _sessions(study: Study) -> Iterator[str]:
    if study.sessions:
        yield f"The study had {len(study.sessions) + 1} sessions."
    for number, session in sorted(study.sessions.items()):
        yield (
            f"Session {number} opened {session.after_hours:g} h after a participant finished the one before, "
            f"and stayed open for {session.within_hours:g} h."
        )


def _participants(report: ReportData) -> Iterator[str]:
    runs, modes = report.data.participants, set(report.about_participants("mode"))
    if not report.participant_ids or not runs:
        return
    noun = {"simulated": "simulated participant", "test": "test run"}.get("".join(modes), "participant")
    alike = runs.texts("mode", required=False)
    began = (alike.is_null() | alike.is_in(modes)).sum()
    erased = report.record.history.erased if "live" in modes else 0
    gone = f", of whom {erased:,} withdrew or had their data erased" if erased else ""
    analysed = count(len(report.participant_ids), noun)
    yield f"The analysis has {analysed}, of {began + erased:,} who began{gone}."
    if ages := Counter(report.about_participants("age_years").sort()):
        yield f"There were {listed([f'{n} aged {age}' for age, n in ages.items()])}."
    if modes == {"simulated"}:
        return
    recruiters = [
        _RECRUITERS.get(name, name) for name in report.about_participants("recruiter").unique().sort()
    ]
    devices = [f"{kind}: {n}" for kind, n in Counter(report.about_participants("device").sort()).items()]
    yield f"They came through {listed(recruiters)} and took part in a web browser ({', '.join(devices)})."
    if len(minutes := report.about_participants("minutes").cast(pl.Float64, strict=False).drop_nulls()):
        which = "first session" if report.study and report.study.sessions else "session"
        yield f"The median {which} lasted {median(minutes):.1f} minutes."
