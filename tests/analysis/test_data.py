import shutil

import pytest

from daxlab.analysis.reading.exclusions import LeftOut
from daxlab.analysis.reading.loading import load_data
from daxlab.episodes import Question, Trial
from daxlab.errors import InputError
from tests.reference_data import DATA, needs_reference_data

EXPORT = {
    "participants": """participant,status,version,design,excluded,exclusion_reason
ann,finished,10,new,0,
bob,finished,9,new,0,
cat,started,10,new,0,
dan,finished,10,new,1,too fast
eve,finished,2,old,0,
""",
    "training": """participant,block,condition,round,words,objects
ann,1,a,1,2 1,1 2
ann,1,a,1,,1 3
ann,1,a,1,3 1,1 3
ann,1,a,2,2 3,3 2
ann,2,a,1,1 2,1 2
bob,1,a,1,1 2,2 1
eve,1,a,1,1 3,1 3
""",
    "responses": """participant,block,condition,round,word,response,choices,excluded,exclusion_reason
ann,1,a,1,1,1,3 1,0,
ann,1,a,2,1,2,3 2 1,0,
ann,2,a,1,2,2,1 2,0,
bob,1,a,1,2,1,2 1,0,
bob,2,a,1,2,1,2 1,1,too many replays
cat,1,a,1,1,1,1 2,0,
dan,1,a,1,1,1,1 2,1,too fast
eve,1,a,1,1,1,1 3,0,
""",
}


@pytest.fixture
def export(tmp_path):
    folder = tmp_path / "export"
    folder.mkdir()
    for name, text in EXPORT.items():
        (folder / f"{name}.csv").write_text(text)
    return folder


@pytest.fixture
def load_table(tmp_path):
    (tmp_path / "low.txt").write_text("1 2\n1 3\n")

    def load(text):
        (tmp_path / "table.csv").write_text(text)
        return load_data(tmp_path / "table.csv", tmp_path)

    return load


def chose(response, *offered, word):
    return Trial((word,), offered, "test", (Question(word, response=(response,)),))


def test_each_response_follows_the_trials_that_were_seen(export):
    data = load_data(export)
    first, cut_off, replay = Trial((1, 2), (1, 2)), Trial((), (1, 3)), Trial((1, 3), (1, 3))
    assert [episode.trials for episode in data.episodes] == [
        (first, cut_off, replay, chose(1, 1, 3, word=1), Trial((2, 3), (2, 3)), chose(2, 1, 2, 3, word=1)),
        (first, chose(2, 1, 2, word=2)),
        (first, chose(1, 1, 2, word=2)),
    ]
    assert data.responses.select("participant", "episode", "question", "choices", "correct").rows() == [
        ("ann", 0, 0, [1, 3], 1),
        ("ann", 0, 1, [1, 2, 3], 0),
        ("ann", 1, 0, [1, 2], 1),
        ("bob", 2, 0, [1, 2], 0),
    ]


def test_what_is_left_out_is_counted(export):
    assert [(each.reason.split(";")[0], each.rows) for each in load_data(export).left_out] == [
        ("too many replays", 1),
        ("unfinished", 1),
        ("too fast", 1),
        (
            "version 2 has a different design from version 10, which is analysed "
            "as the last design that anyone finished",
            1,
        ),
    ]


def test_designs_are_pooled_or_picked_only_when_asked(export):
    assert set(load_data(export, pool_designs=True).responses["participant"]) == {"ann", "bob", "eve"}
    assert set(load_data(export, version="2").responses["participant"]) == {"eve"}
    with pytest.raises(InputError, match="has no version 77"):
        load_data(export, version="77")


def test_try_outs_beside_live_participants_are_left_out_and_do_not_choose_the_design(export):
    def analysed(ann, bob, eve, **options):
        rows = f"ann,finished,10,new,{ann}\nbob,finished,9,old,{bob}\neve,finished,2,old,{eve}\n"
        others = "cat,started,2,old,live\ndan,started,2,old,live\n"
        (export / "participants.csv").write_text(f"participant,status,version,design,mode\n{rows}{others}")
        return set(load_data(export, **options).responses["participant"])

    assert analysed("simulated", "test", "live") == {"eve"}
    assert analysed("simulated", "test", "live", pool_designs=True) == {"eve"}
    assert analysed("simulated", "test", "live", version="10") == {"ann"}
    assert analysed("simulated", "test", "test", pool_designs=True) == {"ann"}
    assert analysed("simulated", "test", "live", mode="test") == {"bob"}
    assert analysed("simulated", "test", "live", mode="all", pool_designs=True) == {"ann", "bob", "eve"}
    with pytest.raises(InputError, match="has no live run that finished"):
        analysed("simulated", "test", "test", mode="live")


def test_a_zip_reads_as_its_folder(export):
    packed = shutil.make_archive(export, "zip", export.parent, export.name)
    assert load_data(export.parent / packed).responses.equals(load_data(export).responses)


def test_an_exports_own_table_keeps_its_training_and_exclusions(export):
    assert load_data(export / "responses.csv").responses.equals(load_data(export).responses)


def test_a_block_without_training_is_named(export):
    (export / "training.csv").write_text(EXPORT["training"].replace("bob,1", "bob,3"))
    with pytest.raises(
        InputError, match=r"responses.csv, line 5: .*no trials for participant bob in block 1"
    ):
        load_data(export)


def test_rounds_repeat_an_order_file_and_case_does_not_split_a_condition(load_table):
    data = load_table("participant,condition,round,word,response\np,Low,1,1,1\np,LOW,2,1,3\np,low,2,2,\n")
    assert data.responses.select("condition", "round").rows() == [("Low", 1), ("Low", 2)]
    assert [trial.phase for trial in data.episodes[0].trials] == ["training", "training", "test"] * 2
    assert data.left_out == (LeftOut("responses", "no answer", 1, 1),)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p,low,1,4,", "line 3: response 4 was not offered; the choices were 1 2 3"),
        ("p,low,1,3,1 2", "line 3: response 3 was not offered; the choices were 1 2"),
        ("p,loow,1,1,", "line 3: .* has no order 'loow.txt'. Did you mean 'low'"),
        ("p,low,9,1,", "line 3: word 9 is not in the training order"),
        ("p,low,1,2,2 3", "line 3: word 1's own object is not among those offered"),
        ("p,low,bosa,1,", "line 3: word must be a whole number"),
        (",low,1,1,", "line 3: participant is empty"),
    ],
)
def test_a_bad_response_is_named_with_its_line(load_table, row, message):
    with pytest.raises(InputError, match=message):
        load_table(f"participant,condition,word,response,choices\np,low,1,1,\n{row}\n")


def test_missing_columns_orders_and_tables_are_named(load_table, tmp_path):
    with pytest.raises(InputError, match="line 1: the header has no column 'response'"):
        load_table("participant,condition,word,answer\np,low,1,1\n")
    load_table("participant,condition,word,response\np,low,1,1\n")
    with pytest.raises(InputError, match="Give --orders"):
        load_data(tmp_path / "table.csv")
    with pytest.raises(InputError, match=r"holds none of trials\.csv, responses"):
        load_data(tmp_path)


def test_a_betting_trial_is_dropped_for_its_sum_or_its_counts(load_table):
    data = load_table(
        "participant,condition,target_extension,other_extension,bet_target,bet_other,count_target,count_other\n"
        "a,1v2,1,2,$100,,1,2\na,1v2,1,2,33.33,66.67,1,2\nb,1v2,1,2,60,60,1,2\nc,1v2,1,2,50,50,1,\n"
    )
    assert data.bets["bet_target"].to_list() == [100, 33.33]
    assert [each.reason for each in data.left_out] == [
        "the bets do not add up to 100",
        "a count is wrong or missing",
    ]


@needs_reference_data
def test_keeps_the_papers_betting_trials():
    bets = load_data(DATA / "frank2014" / "exp1-bets.csv").bets
    assert dict(bets["condition"].value_counts().rows()) == {"1v1": 194, "1v2": 190, "1v3": 194, "2v3": 189}
