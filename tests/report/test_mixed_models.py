import json
from math import isnan
from pathlib import Path

import polars as pl
import pytest

from daxlab.analysis.reporting.statistics.mixed import fit_mixed
from daxlab.formula import parse_formula

LME4 = Path(__file__).parent / "lme4"
CROSSED = "(1 | participant / condition) + (1 | item)"


def fitted(random):
    formula = parse_formula(f"score ~ condition + frequency + {random}")
    return fit_mixed(formula, pl.read_csv(LME4 / "trials.csv", infer_schema=False))


@pytest.mark.parametrize(
    ("name", "random"),
    [
        ("intercepts", "(1 | participant)"),
        ("slopes", "(condition + frequency | participant)"),
        ("crossed", CROSSED),
    ],
)
def test_glmm_gives_what_lme4_gave(name, random):
    lme4, model = json.loads((LME4 / "fits.json").read_text())["fits"][name], fitted(random)
    for key in ("estimate", "se"):
        assert [term[key] for term in model.terms] == pytest.approx(lme4[key], abs=0.002)
    assert model.log_likelihood == pytest.approx(lme4["log_likelihood"], abs=0.002)


def test_a_term_has_the_degrees_of_freedom_of_what_it_varies_between():
    intercept, condition, frequency = fitted(CROSSED).tests()
    assert (isnan(intercept["p"]), condition["df"], frequency["df"]) == (True, 24 - 1, 12 - 2)
