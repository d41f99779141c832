import json
from pathlib import Path

import polars as pl
import pytest

from daxlab.analysis.reporting.statistics.mixed import fit_mixed

LME4 = Path(__file__).parent / "lme4"


def fitted(slopes=(), intercepts=()):
    trials = pl.read_csv(LME4 / "trials.csv").with_columns(
        pl.col("participant", "item").cast(pl.String),
        own_condition=pl.format("{} {}", "participant", "condition"),
    )
    terms = {name: pl.col(name).cast(pl.Float64) for name in ("condition", "frequency")}
    return fit_mixed(trials, terms, slopes, intercepts)


@pytest.mark.parametrize(
    ("name", "random"),
    [
        ("intercepts", {}),
        ("slopes", {"slopes": ["condition", "frequency"]}),
        ("crossed", {"intercepts": ["own_condition", "item"]}),
    ],
)
def test_glmm_gives_what_lme4_gave(name, random):
    lme4, model = json.loads((LME4 / "fits.json").read_text())["fits"][name], fitted(**random)
    for key in ("estimate", "se"):
        assert [term[key] for term in model.terms] == pytest.approx(lme4[key], abs=0.002)
    assert model.log_likelihood == pytest.approx(lme4["log_likelihood"], abs=0.002)


def test_a_term_has_the_degrees_of_freedom_of_what_it_varies_between():
    intercept, condition, frequency = fitted(intercepts=["own_condition", "item"]).tests()
    assert (intercept["p"], condition["df"], frequency["df"]) == (None, 24 - 1, 12 - 2)
