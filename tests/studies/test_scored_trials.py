"""What counts towards a participant's accuracy, and which trials `[analysis]` can select."""

import numpy as np
import pytest

from daxlab.errors import InputError
from daxlab.exclusion_rules import AT_CHANCE, is_at_chance
from daxlab.studies import draw_plans, read_study, summarise, write_study
from daxlab.studies.scoring import main_trials, mean_scores, run_trials
from daxlab.studies.study import Exclusions
from daxlab.tasks.base import SimulatedParticipant
from tests.support.guessing import ABOUT, TEST, TRAINING, guessing
from tests.word_learning.designs import load, stage


def played(study, seed=0):
    plans, participant = draw_plans(study, {}, seed), SimulatedParticipant(seed)
    blocks = [(plan, plan.rows_by_table(plan.simulate(participant))) for plan in plans]
    return blocks, run_trials(study, {}, blocks)


def test_scored_trials_are_the_episodes_questions_with_every_factor():
    blocks, trials = played(guessing().study)
    assert [trial.question for trial in trials] == list(range(10))
    assert [trial.columns.get("kind") for trial in trials[:3]] == ["near", "far", "far"]
    assert (trials[2].score, trials[2].chance, trials[3].chance) == (None, None, 0.5)
    assert {trial.columns["bilingual"] for trial in trials} == {blocks[1][1]["answers"][0].answer}
    assert {trial.split for trial in trials} == {(("stage", "learn"),), (("stage", "final"),)}


@pytest.mark.parametrize(
    ("parts", "stage", "counted"), [((TRAINING, TEST), "final", 3), ((TRAINING,), "learn", 6)]
)
def test_accuracy_is_of_the_test_or_else_of_the_guesses_that_have_a_right_answer(parts, stage, counted):
    blocks, trials = played(guessing(*parts).study)
    rows = [row for row in blocks[0][1]["trials"] if row.stage == stage and row.correct is not None]
    summary = summarise(blocks, trials, Exclusions())
    assert (summary.tested, summary.correct) == (counted, sum(row.correct for row in rows))


@pytest.mark.parametrize(
    ("respond", "right", "excluded"),
    [("choose", 1, True), ("choose", 2, False), ("select", 1, False), ("type", 0, True)],
)
def test_the_at_chance_rule_knows_each_formats_chance_level(respond, right, excluded):
    """One of three right is chance for a choice among three, and above it for selecting just that one."""
    blocks, trials = played(guessing(TRAINING, f'{TEST}respond = "{respond}"\nover = "words"').study)
    marked = [trial._replace(score=int(place < right)) for place, trial in enumerate(main_trials(trials))]
    assert summarise(blocks, marked, Exclusions(at_chance=True)).exclusion == (AT_CHANCE if excluded else "")


def test_the_at_chance_rule_gives_many_participants_what_it_gives_each():
    sums = np.random.default_rng(1).integers(0, 5, (2, 30))
    together = is_at_chance((block, scores, 2.0) for block, scores in enumerate(sums))
    assert together.tolist() == [is_at_chance([(0, one, 2.0), (1, other, 2.0)]) for one, other in sums.T]
    assert 0 < together.sum() < 30


def analysis_of(keys):
    return guessing(f"[analysis]\n{keys}", TRAINING, TEST, ABOUT).study


@pytest.mark.parametrize(
    ("keys", "test", "selected"),
    [
        ('compare.kind = "near"\nagainst.kind = "far"', "paired", 3),
        ("compare.previous_correct = true\nagainst.previous_correct = 0", "paired", None),
        ('compare = { encounter = [2, 3], stage = "learn" }', "one-sample", 4),
        ('compare.phase = "training"\nagainst.phase = "test"', "paired", 7),
        ('compare.Bilingual = "yes"\nagainst.levels.bilingual = "No"', "welch", None),
        ("compare.age = [18, 19]\nagainst.age = 20", "welch", None),
        ("compare = {}", "one-sample", 3),
    ],
)
def test_any_tag_answer_or_phase_can_make_a_contrast(keys, test, selected):
    study = analysis_of(keys)
    stored = read_study(write_study(study)).analysis
    assert (stored, stored.test) == (study.analysis, test)
    if selected:
        assert sum(stored.compare.matches(trial.columns) for trial in played(study)[1]) == selected


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('compare.knd = "near"', "compare.knd: No tag.*Did you mean 'kind'"),
        ('compare.kind = "nearr"', "None of these trials has the kind 'nearr'. Did you mean 'near'"),
        ('compare.stage = "warm-up"', "None of these trials has the stage 'warm-up'"),
        ('compare.comments = "x"', "No tag, factor, question or column is called 'comments'"),
        ("compare.age = 5", "These trials have no age"),
        ("compare.kind = { a = 1 }", "Give a value, or a list of values"),
        ('compare.kind = "near"\nagainst = { encounter = 2, phase = "training" }', "on both sides"),
        ('formula = "correct ~ knd + (1 | participant)"', "formula: No tag.*Did you mean 'kind'"),
        ('formula = "correct ~ (kind"', "formula: The formula"),
        ('against.kind = "far"', "Say which trials to test"),
    ],
)
def test_a_contrast_or_formula_that_cannot_be_served_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        analysis_of(keys)


def test_a_formula_can_stand_alone():
    analysis = analysis_of(
        'formula = "correct ~ kind * Bilingual + log2(encounter) + (1 | participant)"'
    ).analysis
    assert (analysis.measure, analysis.test) == ("accuracy", None)


def test_methods_say_what_each_stage_did():
    study = read_study(
        write_study(
            guessing(
                TRAINING + 'feedback = "answer"\nrepeat = 3\nuntil_correct = 0.8', TEST + 'respond = "rank"'
            ).study
        )
    )
    methods = " ".join(study.block[0].methods([{}]))
    for fact in (
        "Stage 1 was “warm-up”. It was practice",
        "It had 7 trials of 1 word and 2 or 3 objects",
        "chose, with the right answer as feedback, among the trial's objects, then rated",
        "until 80% of a repetition's responses with feedback were right, and at most 3 times",
        "heard each word once and made a ranking, without feedback, of all the objects",
    ):
        assert fact in methods


def test_methods_tell_recall_from_restudy_and_name_the_probes():
    study = load(
        stage(table="recall"),
        stage('phase = "test"\nask = "once"', table="probe"),
        recall="words,objects,respond,over,feedback\na,a,type,words,answer\nb,b,,,\n",
        probe="words,objects,answer\na b,a b,none\nb a,a b,\n",
    ).study
    methods = " ".join(study.block[0].methods([{}]))
    for fact in (
        "dealt to each participant at random.",
        "On 1 of the trials, participants typed the object's word from memory, with the right answer",
        "after 0.5 s came its words, 3 s apart",
        "Once on each trial, after its words, participants chose",
        "On 1 trial, no answer was right.",
    ):
        assert fact in methods


def test_a_retention_test_is_kept_apart_and_described():
    later = '[[block.stage]]\nname = "retention"\nphase = "test"\nsession = 2\n'
    study = guessing("sessions.2 = { after_hours = 20 }", TRAINING, TEST, later).study
    assert {score.split[0][1] for score in mean_scores(played(study)[1])} == {"learn", "final", "retention"}
    assert "was “retention”. It came in session 2." in " ".join(study.block[0].methods([{}]))
