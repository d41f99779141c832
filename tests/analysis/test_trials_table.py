"""`trials.csv` is read alone, with names or numbers, and gives back the episodes that were played."""

import polars as pl
import pytest

import daxlab
from daxlab import InputError
from daxlab.episodes import Question, Trial
from tests.support.studies import learning, write_study

TRIALS = """participant,trial,phase,word,objects,response,pace
ann,1,training,mip,mip tove,tove,slow
ann,1,training,tove,mip tove,unknown,slow
ann,2,training,na,na x,,slow
ann,3,training,tove,x tove,tove,slow
ann,4,test,mip,mip na tove,mip,slow
ann,5,test,zub,mip x,x,slow
"""
STAGES = """
[[block]]
kind = "word-learning"
meanings = { bank = ["river", "vault"] }
stage = [{ name = "learn", trials = "learn.csv" }]
"""
LEARN = """words,objects,phase,respond,over,feedback,answer,kind
bank mip,river mip,training,none,,,,watched
bank,river vault x,training,select,,answer,,selected
mip,mip x y,training,choose,,right-or-wrong,,chosen
mip,chosen(mip) new,test,choose,,,chosen(mip),same
bank,vault x y,test,rank,,,,ranked
mip,mip x,test,bet,,,,bet
bank mip,mip,test,choose,words,,,named
mip,mip,test,type,,,,typed
bank,x y,test,choose,,,none,withheld
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="t.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return daxlab.load_data(tmp_path / name, **options)

    return load


def test_scores_and_history_are_worked_out(load):
    data = load(TRIALS)
    columns = ("word", "correct", "chance", "encounter", "lag", "previous_correct", "previous_guess")
    assert data.responses.select(columns).rows() == [
        ("mip", 0, 1 / 2, 1, None, None, None),
        ("tove", 0, 1 / 2, 1, None, None, None),
        ("tove", 1, 1 / 2, 2, 2, 0, "don't know"),
        ("mip", 1, 1 / 3, 2, 3, 0, "wrong"),
        ("zub", None, None, 1, None, None, None),
    ]
    [episode] = data.episodes
    mip, tove = map(episode.names.number, ("mip", "tove"))
    asked = (Question(mip, response=(tove,)), Question(tove, response=()))
    assert episode.trials[0] == Trial((mip, tove), (mip, tove), "training", asked)
    assert (len(episode.trials), data.own_columns) == (5, ("pace",))


def test_a_target_holds_for_its_own_row(load):
    rows = "p,1,1,5 6,5,\np,2,1,5 7,5,5\np,3,1,6 7,7,6\n"
    data = load(f"participant,trial,word,objects,response,target\n{rows}")
    assert data.responses["correct"].to_list() == [None, 1, 0]


def test_numbers_as_data_frames_save_them_are_the_same(load):
    plain = load("participant,trial,word,objects,response\np,1,1,1 2,\np,2,1,1 3,3\n")
    saved = load('Participant;Trial;Word;Objects;Response\np;2.0;1.0;"[1, 3]";3.0\np;1.0;1.0;"[1, 2]";NA\n')
    assert saved.episodes == plain.episodes


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p,2,test,a,a b,c,", "line 3: the response will not do: there is no word or object called 'c'"),
        ("p,2,test,a,b c,a,", "line 3: .* a was not offered; the choices were b c"),
        ("p,1,test,a,a b,a,", "line 3: trial 1 has other objects or another phase on line 2"),
        ("p,2,tets,a,a b,a,", "line 3: phase cannot be 'tets'. Did you mean 'test'"),
        ("p,2,test,a b,a b,a,", "line 3: word holds several words"),
        ("p,2,test,A,a b,a,", "line 3: word 'A' is nearly 'a'"),
        ("P.,2,test,a,a b,a,", "line 3: participant 'P.' is nearly 'p'"),
        ("p,2,test,,a b,a,", "line 3: a row with a response needs its word"),
        ("p,2,test,a,a b,b,1", "line 3: correct is 1, but the response is b"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, row, message):
    with pytest.raises(InputError, match=message):
        load(f"participant,trial,phase,word,objects,response,correct\np,1,training,a,a b,,\n{row}\n")


@pytest.mark.parametrize(
    ("condition", "time", "message"),
    [
        ("Easy", "950", "line 3: condition 'Easy' is nearly 'easy'"),
        ("easy", '"2,119.8"', "line 3: rt_ms must be a number, not '2,119.8'"),
        ("easy", "950 ms", "line 3: rt_ms must be a number"),
    ],
)
def test_a_slip_in_a_condition_or_a_time_is_not_passed_over(load, condition, time, message):
    rows = f"p,easy,1,a,a b,a,800\np,{condition},2,a,a b,a,{time}\n"
    with pytest.raises(InputError, match=message):
        load(f"participant,condition,trial,word,objects,response,rt_ms\n{rows}")


def test_a_row_that_is_left_out_is_still_history(load):
    rows = "p,1,a,a b,b,1,0\np,2,a,a b,a,0,0\np,3,z,z y,z,1,1\nq,1,a,a b,a,1,0\n"
    data = load(f"participant,trial,word,objects,response,excluded,practice\n{rows}")
    assert data.responses.select("question", "previous_guess").rows() == [(1, "wrong")]
    assert [len(episode.trials) for episode in data.episodes] == [2]
    assert [(each.rows, each.participants) for each in data.left_out] == [(2, 2)]


def test_an_id_in_two_tables_is_two_people(load, tmp_path):
    alone = load(TRIALS, "ours.csv")
    load(TRIALS.replace("ann,5", "bob,5").replace("tove", "7"), "theirs.csv")
    both = daxlab.load_data([tmp_path / "ours.csv", tmp_path / "theirs.csv"])
    assert both.participant_ids == {"ours/ann", "theirs/ann", "bob"}
    assert both.responses["episode"].to_list() == [0] * 5 + [1] * 4 + [2]
    assert both.episodes[0] == alone.episodes[0]
    with pytest.raises(InputError, match="given twice"):
        daxlab.load_data([tmp_path / "ours.csv"] * 2)


def test_where_keeps_some_rows_and_all_their_history(load):
    data = load(TRIALS, where={"Phase": "TEST", "encounter": [2, 3]})
    assert (data.responses["word"].to_list(), len(data.episodes[0].trials)) == (["mip"], 5)
    with pytest.raises(InputError, match="Did you mean 'pace'"):
        load(TRIALS, where={"pac": "slow"})
    with pytest.raises(InputError, match="Its pace can be: slow"):
        load(TRIALS, where={"pace": "fast"})


def test_an_export_of_every_format_needs_none_of_its_worked_out_columns(tmp_path):
    (tmp_path / "learn.csv").write_text(LEARN)
    daxlab.simulate(study := write_study(tmp_path, STAGES), 6, seed=1, model="co-occurrence")
    daxlab.export_study(study, tmp_path / "export", include=["simulated"])
    whole, given = daxlab.load_data(tmp_path / "export"), pl.read_csv(tmp_path / "export/trials.csv")
    worked_out = ["correct", "chance", "encounter", "lag", "previous_correct"]
    given.drop(worked_out).sort("trial", maintain_order=True).write_csv(tmp_path / "bare.csv")
    bare = daxlab.load_data(tmp_path / "bare.csv")
    assert bare.responses.select(worked_out).equals(given.drop_nulls("respond").select(worked_out))
    assert set(whole.responses["respond"]) == {"choose", "select", "rank", "bet", "type"}
    assert whole.own_columns == ("kind",)
    levels = [row["level"] for row in daxlab.report(whole, fits="none").tables["factors"]]
    assert levels == ["bet", "named", "ranked", "same", "typed"]


def test_both_tables_of_a_plain_export_give_the_same_report(tmp_path):
    study = write_study(tmp_path, learning("rounds = 2", ("a", "b")))
    daxlab.simulate(study, 6, seed=1, model="co-occurrence")
    daxlab.export_study(study, export := tmp_path / "export", include=["simulated"])
    assert "exposures" in daxlab.load_data(export).responses.columns
    first, second = (
        daxlab.report(export / name, fits="none").tables for name in ("responses.csv", "trials.csv")
    )
    for key in ("accuracy", "chance_tests", "t_tests", "previous_guess", "response_times"):
        assert first[key] == [pytest.approx(row) for row in second[key]]


def test_a_typed_answer_needs_no_objects_and_is_the_researchers_to_judge(load):
    rows = "p,1,1,,a ball,ball,type,1\np,2,1,,Ball!,ball,type,\np,3,1,ball x,x,ball,,\n"
    data = load(f"participant,trial,word,objects,response,target,respond,correct\n{rows}")
    assert data.responses.select("correct", "chance").rows() == [(1, 0), (1, 0), (0, 0.5)]
    assert daxlab.score(data, "co-occurrence").n == 1
