"""Questions that no mean of accuracy includes, and formulas that would mix training with tests."""

import pytest

import daxlab
from daxlab.errors import InputError
from daxlab.store.studies import add_study
from tests.word_learning.designs import TEST, load, stage

GUESSES = "words,objects,kind\n" + "a,a b c,x\nb,a b c,y\nc,a b c,y\n"
PROBES = "words,objects,answer,kind\na b,a b,none,probe\n"
FORMULA = '[analysis]\nformula = "correct ~ kind + (1 | participant)"\n'
PROBE = stage('phase = "test"\nask = "once"', table="probes")


def test_choices_without_a_right_answer_are_tabled_and_time_outs_counted(tmp_path):
    rows = ["participant,trial,phase,word,objects,response,target,respond,confidence"]
    for who, order, probe, last in [("p", "ab", "a", "a"), ("q", "ba", "a", ""), ("r", "ab", "b", "b")]:
        rows += [
            f"{who},1,test,{order[0]},a b,,,,",
            f"{who},1,test,{order[1]},a b,{probe},,choose,4",
            f"{who},2,test,b,a b,b,b,choose,1",
            f"{who},3,test,a,a b,{last},a,choose,1",
        ]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    report = daxlab.report(tmp_path / "t.csv", fits="none")
    chosen = {(row["cue"], row["option"]): row["mean"] for row in report.tables["probes"]}
    assert chosen == pytest.approx({("a b", "a"): 2 / 3, ("a b", "b"): 1 / 3})
    assert {row["answer"]: row["mean"] for row in report.tables["confidence"]}["no right answer"] == 4
    assert "Of 9 questions at test, 1 went unanswered" in report.html


def test_a_planned_formula_can_keep_to_some_trials_and_warns_if_it_pools_phases(database, tmp_path):
    def report(keys):
        stages = stage('respond = "choose"'), stage('phase = "test"\nrepeat = 2', table="final")
        add_study(database, load(*stages, top=FORMULA + keys, trials=GUESSES, final=GUESSES))
        daxlab.simulate("tiny", 8, seed=0, model="co-occurrence")
        daxlab.export_study("tiny", tmp_path, include=["simulated"])
        return daxlab.report(tmp_path, fits="none")

    pooled = report("")
    assert "pools 24 responses in training with 48 at test" in " ".join(pooled.notices)
    narrowed = report('formula_where = { phase = "test" }')
    [*_, changed] = narrowed.tables["planned_model"]
    assert (changed["plan"], changed["n"]) == ("changed", 96)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('[analysis]\ncompare.kind = "probe"', "compare: These trials have no right answer"),
        (FORMULA + 'formula_where.phase = "tests"', "formula_where.phase: .* Did you mean 'test'"),
        ('[analysis]\ncompare = {}\nformula_where.phase = "test"', "This needs a `formula`"),
    ],
)
def test_a_plan_on_trials_that_it_cannot_use_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        load(stage(), TEST, PROBE, top=keys, trials=GUESSES, probes=PROBES)
