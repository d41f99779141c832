"""The researcher's own formula: how it is read, and what is fitted."""

import random

import numpy as np
import polars as pl
import pytest
from scipy import stats

import daxlab
from daxlab import InputError
from daxlab.analysis.reporting.statistics.mixed import fit_mixed
from daxlab.formula import parse_formula, written
from tests.support.studies import learning, write_study

OWN = " + (1 | participant)"


def names(terms):
    return [":".join(map(written, term)) or "1" for term in terms]


@pytest.mark.parametrize(
    ("model", "terms"),
    [
        ("a * b + c", "1 a b c a:b"),
        ("a * b + b * a - a", "1 b a:b"),
        ("0 + a / b", "a a:b"),
        ("a - 1", "a"),
        ("(a + b + c)^2", "1 a b c a:b a:c b:c"),
        ("a:(b + c)", "1 a:b a:c"),
        ("`Age group` + scale(log2(rt.ms))", "1 age_group scale(log2(rt_ms))"),
    ],
)
def test_terms_expand_as_in_r(model, terms):
    assert names(parse_formula(f"y ~ {model}{OWN}").terms) == terms.split()


def test_offsets_and_random_effects():
    formula = parse_formula("y ~ offset(logit(chance)) +\n (0 + a || school / child)")
    assert [(names(each.terms), each.group, each.correlated) for each in formula.random] == [
        (["a"], ("school",), False),
        (["a"], ("school", "child"), False),
    ]
    assert formula.variables == ["y", "a", "school", "child", "chance"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("correct = a", "needs a '~'"),
        ("y ~ a", "no random effects"),
        (f"y ~ a b{OWN}", "before 'b'"),
        (f"y ~ lgo(a){OWN}", "no function 'lgo'.* Did you mean 'log'"),
        (f"y ~ a^2{OWN}", r"write I\(x\^2\)"),
        (f"y ~ __import__('os').system('x'){OWN}", "no function '__import__'"),
        ("y ~ a + (1 | participant", "without its"),
        ("y ~ a * (1 | participant)", "random effects inside another term"),
        (f"y ~ {'(' * 11}a{')' * 11}{OWN}", "limit of 10 brackets"),
        (f"y ~ a*b*c*d*e*f*g*h*i*j*k*l*m*n*o*p*q*r*s*t*u*v*w{OWN}", "limit of 64 terms"),
        (f"y ~ I({'a+' * 400}a){OWN}", "limit of 50"),
        (f"y ~ {'a + ' * 300}a", "limit of 1,000 characters"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_formula(text)


def test_any_text_is_a_formula_or_gets_a_message():
    pieces = [*"+-*:/^()|~`.,01a", "||", "log(", "offset(", "(1 | g)", " b ", "2.5", "é"]
    draw, parsed = random.Random(0), 0
    for _ in range(3000):
        text = f"y ~ {''.join(draw.choices(pieces, k=draw.randint(1, 6)))} + (1 | g)"
        try:
            parsed += "g" in parse_formula(text).variables
        except InputError as error:
            assert "formula" in str(error)  # noqa: PT017
    assert parsed > 50


def test_a_linear_model_of_two_cells_each_is_the_paired_t_test():
    draw = np.random.default_rng(0)
    logs = draw.normal(7, 0.3, (12, 1)) + draw.normal([0, 0.2], 0.1, (12, 2))
    trials = pl.DataFrame(
        {
            "participant": np.arange(12).repeat(2).astype(str),
            "pace": ["a", "b"] * 12,
            "rt": np.exp(logs).ravel(),
        }
    )
    [_, test] = fit_mixed(parse_formula(f"log(rt) ~ pace{OWN}"), trials).tests()
    paired = stats.ttest_rel(logs[:, 1], logs[:, 0])
    assert (test["term"], test["t"], test["p"]) == (
        "pace b",
        pytest.approx(paired.statistic, rel=1e-3),
        pytest.approx(paired.pvalue, rel=1e-2),
    )
    cells = fit_mixed(parse_formula("log(rt) ~ 0 + pace + (1 || participant)"), trials).terms
    assert [term["estimate"] for term in cells] == pytest.approx(logs.mean(axis=0))


def test_a_planned_formula_an_answer_as_a_factor_and_a_formula_that_the_data_refuse(tmp_path):
    plan = '[analysis]\nformula = "correct ~ condition + two_languages + (1 | participant)"'
    question = (
        '[[block]]\nkind = "questionnaire"\n'
        'questions.two-languages = { prompt = "Two?", type = "choice", options = ["No", "Yes"] }'
    )
    study = write_study(tmp_path, plan, learning("test.confidence = 3", ("a", "b")), question)
    daxlab.simulate(study, 16, seed=1, model="guess-and-test")
    daxlab.export_study(study, tmp_path / "export", include=["simulated"])
    data = daxlab.load_data(tmp_path / "export")
    report = daxlab.report(data, fits="none")
    assert [row["term"] for row in report.tables["planned_model"]] == [
        "intercept",
        "condition b",
        "two_languages Yes",
    ]
    assert "no slope for condition" in " ".join(report.notices)
    rows = pl.read_csv(tmp_path / "export/responses.csv").join(
        pl.read_csv(tmp_path / "export/answers.csv").select("participant", "answer"), "participant"
    )
    assert [row["mean"] for row in report.tables["factors"]] == pytest.approx(
        [rows.filter(answer=answer)["correct"].mean() for answer in ("No", "Yes")]
    )
    surest = report.tables["accuracy_by_confidence"][2]
    assert surest["mean"] == pytest.approx(rows.filter(condition="a", confidence=3)["correct"].mean())
    medians = rows.filter(condition="a", correct=1).group_by("participant").agg(pl.col("rt_ms").median())
    assert report.tables["response_times"][0]["mean"] == pytest.approx(medians["rt_ms"].mean())
    for predictor, message in [
        ("condtion", "Did you mean 'condition'"),
        ("log(condition)", "needs condition to be numbers, but it holds 'a'"),
        ("(condition | word)", "slope for condition b. Make it a fixed effect too"),
        ("log(round - 1)", r"log\(round - 1\) has no value where round - 1 is 0"),
    ]:
        with pytest.raises(InputError, match=message):
            daxlab.report(data, fits="none", formula=f"correct ~ {predictor}{OWN}")
