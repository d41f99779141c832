import shutil

import polars as pl
import pytest

import daxlab
from daxlab import InputError
from daxlab.exclusion_rules import bet_exclusion
from daxlab.planning.enrolment import simulate_enrolment
from daxlab.store.database import open_database
from daxlab.store.studies import add_study
from daxlab.studies import load_study
from daxlab.studies.study import Exclusions
from daxlab.studies.summary import summarise
from daxlab.tasks.base import Event, Log
from tests.support.studies import BETS, learning, study_from, write_study

PLAN = '[analysis]\ncompare.condition = "1v2"\n'
PAPERS_TEST = """
[[block]]
kind = "word-learning"
conditions.uniform-3 = { pairs = 18, frequency = 6, pairs_per_trial = 3 }
"""


def run(folder, people, seed, *parts):
    study, database = write_study(folder, *parts), open_database()
    add_study(database, load_study(str(study)))
    database.close()
    if people:
        daxlab.simulate(study, people, seed=seed, model="co-occurrence")
    daxlab.export_study("tiny", folder / "export", include=["simulated"])
    return folder / "export"


def test_the_design_on_offer_is_analysed_and_the_rest_are_named(tmp_path):
    run(tmp_path, 4, 1, PLAN, BETS)
    run(tmp_path, 3, 2, PLAN, BETS + 'conditions = ["1v2", "2v2"]')
    export = run(tmp_path, 0, 3, PLAN, BETS)
    alone = shutil.copy(export / "bets.csv", tmp_path)
    for source in (export, alone):
        report = daxlab.report(source, fits="none")
        assert {row["n"] for row in report.tables["bets"]} == {4}
        assert "leaves out 3 participants who finished another design" in " ".join(report.notices)
        assert "version 2 has a different design from version 1" in report.tables["exclusions"][0]["reason"]
    assert daxlab.report(export, fits="none").tables["planned"][0]["n"] == 4
    assert daxlab.load_data(alone, version=2).bets["participant"].n_unique() == 3


def test_a_design_that_nobody_has_finished_gives_way_to_one_with_data(tmp_path):
    run(tmp_path, 2, 1, BETS)
    export = run(tmp_path, 0, 2, BETS + 'conditions = ["1v2", "2v2"]')
    assert daxlab.load_data(export).bets["participant"].n_unique() == 2


def test_one_table_leaves_out_simulated_runs_and_drop_outs_even_beside_another_export(tmp_path):
    bets = pl.read_csv(run(tmp_path, 4, 1, BETS) / "bets.csv", infer_schema=False)
    simulated, dropped, *live = bets["participant"].unique(maintain_order=True)
    who = pl.col("participant")
    bets.with_columns(
        mode=pl.when(who == simulated).then("mode").otherwise(pl.lit("live")),
        status=pl.when(who == dropped).then(pl.lit("started")).otherwise("status"),
    ).write_csv(tmp_path / "bets.csv")
    assert set(daxlab.load_data(tmp_path / "bets.csv").bets["participant"]) == set(live)
    (tmp_path / "participants.csv").write_text("participant,status\nsomeone,finished\n")
    assert set(daxlab.load_data(tmp_path / "bets.csv").bets["participant"]) == set(live)


@pytest.mark.parametrize(
    ("claim", "test", "published"),
    [
        ("", "", None),
        ('replicates = "kachergis2017-exp2"', "", 0.43),
        ('replicates = "kachergis2017-exp2"', "test.choices = 4", None),
        ('replicates = "kachergis2017-exp2"', "timing.gap_ms = 500", None),
        ('replicates = "kachergis2017-exp3"', "", None),
    ],
)
def test_a_papers_means_stand_only_beside_a_replication_with_its_test(tmp_path, claim, test, published):
    report = daxlab.report(run(tmp_path, 2, 1, claim, PAPERS_TEST + test), fits="none")
    assert [row["published"] for row in report.tables["accuracy"]] == [published]
    assert ("departures" in report.tables) == bool(claim)


def test_saying_later_what_a_study_replicates_covers_those_who_have_finished(tmp_path):
    run(tmp_path, 2, 1, PAPERS_TEST)
    export = run(tmp_path, 0, 1, 'replicates = "kachergis2017-exp2"', PAPERS_TEST)
    assert daxlab.report(export, fits="none").tables["accuracy"][0]["published"] == 0.43


def test_a_paper_that_the_data_do_not_have_is_refused(tmp_path):
    export = run(tmp_path, 1, 1, learning())
    with pytest.raises(InputError, match="has no condition of kachergis2017-exp1: two-subsets"):
        daxlab.report(export, as_published="kachergis2017-exp1")
    with pytest.raises(InputError, match="Did you mean 'frank2014-exp1'"):
        daxlab.report(export, as_published="frank-exp1")


def rows_of_bets(typed):
    (plan,) = next(simulate_enrolment(study_from(BETS).study, 0)).plans
    events = []
    for place, scene in enumerate(plan.scenes):
        counts = scene.by_side((scene.target.extension, scene.other.extension))
        events += [
            Event(2 * place, True, {"bets": typed, "rt_ms": 1}, 1, 0),
            Event(2 * place + 1, True, {"counts": counts, "rt_ms": 1}, 1, 0),
        ]
    return plan, {table.name: rows for table, rows in plan.rows(Log(events, 1, None))}


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (["33.33", "66.66"], True),
        (["33 1/3", "66 2/3"], True),
        (["$100", ""], True),
        (["6.65E+01", "33.5"], True),
        (["\u0663\u0663\u066b\u0665", "66.5"], True),
        (["33.3", "66.6"], False),
        (["110", "-10"], False),
        (["half", "100"], False),
    ],
)
def test_a_run_and_a_plain_table_keep_the_same_bets(tmp_path, typed, kept):
    _, rows = rows_of_bets(typed)
    assert (not rows["bets"][0].exclusion) == kept
    header = "participant,condition,target_extension,other_extension,bet_target,bet_other"
    (tmp_path / "t.csv").write_text(f"{header}\np,1v2,1,2,{','.join(typed)}\n", encoding="utf-8")
    assert (daxlab.load_data(tmp_path / "t.csv").bets is not None) == kept


def test_no_pair_of_cents_falls_foul_of_floating_point():
    pairs = ((cents / 100, (9998 - cents) / 100) for cents in range(9999))
    assert {bet_exclusion(pair, None, (1, 2)) for pair in pairs} == {""}


def test_someone_whose_every_bet_is_excluded_is_excluded():
    for typed, reason in ((["60", "60"], "every bet is excluded"), (["60", "40"], "")):
        plan, rows = rows_of_bets(typed)
        assert summarise([(plan, rows)], plan.scored_trials(rows), Exclusions()).exclusion == reason
