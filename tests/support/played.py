"""Comparing an export's trials.csv with what a participant saw, heard and did in the browser."""

from itertools import groupby

from daxlab.episodes import FORMATS
from daxlab.store.database import open_database
from daxlab.store.records import read_records
from daxlab.store.tables import Run
from tests.support.studies import exported


def assert_export_holds(participant, study):
    """The study of this name has one run, which the participant has played. Returns its trials.csv."""
    rows, plans = exported(study)["trials"], _latest_plans()
    by_trial = groupby(rows, lambda row: (int(row["block"]), row["trial"]))
    trials = [ExportedTrial(plans[block], list(its_rows)) for (block, _), its_rows in by_trial]
    _assert_shown(participant, trials)
    _assert_heard(participant, trials, plans.values())
    _assert_answered(participant, trials)
    return rows


def _latest_plans():
    database = open_database()
    with database.reading() as session:
        latest = session.query(Run.id).order_by(Run.id.desc()).limit(1).scalar()
        (record,) = read_records(database, session, Run.id == latest)
    database.close()
    return {plan.number: plan for plan in record.plans if plan.kind == "word-learning"}


def _digest(media):
    return media.file.partition(".")[0]


class ExportedTrial:
    """One trial's rows. Its plan only says which file a name, with a talker or exemplar, stands for."""

    def __init__(self, plan, rows):
        self.plan, self.rows, self.first = plan, rows, rows[0]
        self.questions = [row for row in rows if row["respond"]]
        self.modality = next(stage.modality for stage in plan.stages if stage.name == self.first["stage"])
        hides_words = any(
            row["over"] == "words" and not FORMATS[row["respond"]].shows_options for row in self.questions
        )
        presented = [] if hides_words else [row for row in rows if row["word_stimulus"]]
        self.words = [(row, plan.words[plan.names.number(row["word"])]) for row in presented]

    def variants(self, name):
        return self.plan.objects[self.plan.names.number(name)].variants

    def objects(self):
        names = self.first["objects"].split()
        exemplars = self.first["exemplars"].split("|") if self.first["exemplars"] else [None] * len(names)
        variants = map(self.variants, names)
        media = [each[key or next(iter(each))] for each, key in zip(variants, exemplars, strict=True)]
        assert "|".join(each.name for each in media) == self.first["object_stimuli"]
        return list(map(_digest, media))

    def sounds(self):
        spoken = [] if self.modality == "written" else self.words
        return [_digest(word.variants[row["talker"]]) for row, word in spoken if word.variants]

    def texts(self):
        is_written = self.modality != "spoken"
        return [row["word_stimulus"] for row, word in self.words if is_written or not word.variants]


def _assert_shown(participant, trials):
    # A trial is shown again for each of its questions, and after a pause.
    showings = [list(each) for _, each in groupby(participant.shown, lambda shown: shown[:2])]
    assert [(each[0].trial, each[0].objects) for each in showings] == [
        (int(trial.first["trial"]), trial.objects()) for trial in trials
    ]
    for again, trial in zip(showings, trials, strict=True):
        for seen, name in zip(again[0].above, trial.first["above"].split(), strict=True):
            assert seen in map(_digest, trial.variants(name).values())
        written = {word for showing in again for text in showing.written for word in text.split()}
        planned = {word for text in trial.texts() for word in text.split()}
        # At speed, a watched trial's word can fall between two frames.
        assert written == planned if trial.questions else written <= planned


def _assert_heard(participant, trials, plans):
    words = {
        _digest(media) for plan in plans for word in plan.words.values() for media in word.variants.values()
    }
    heard = [sound for sound in participant.heard if sound in words]
    exported_sounds = [sound for trial in trials for sound in trial.sounds()]
    if participant.pauses or any(int(row["replays"] or 0) for trial in trials for row in trial.rows):
        remaining = iter(heard)
        assert all(sound in remaining for sound in exported_sounds)
    else:
        assert heard == exported_sounds


def _assert_answered(participant, trials):
    answers = iter(participant.answers)
    for trial in trials:
        if offered := trial.first["picked_from"].split():
            picked = {offered[position - 1] for position in next(answers).clicked}
            assert picked == set(trial.first["objects"].split())
        for row in trial.questions:
            if row["timed_out"] == "0":
                _assert_response(next(answers), row, trial)
    assert next(answers, None) is None


def _assert_response(answer, row, trial):
    if answer.typed:
        assert row["response"].removeprefix("'").split() == [text or "0" for text in answer.typed]
    elif answer.unknown:
        assert row["response"] == "unknown"
    else:
        offered = [each["word"] for each in trial.rows] if row["over"] == "words" else row["objects"].split()
        assert len(offered) == len(answer.options)
        clicked = [offered[position - 1] for position in answer.clicked]
        is_unordered = row["respond"] == "select"
        response = row["response"].split()
        assert sorted(response) == sorted(clicked or ["none"]) if is_unordered else response == clicked
