"""Fitting learners to data, and scoring them on it."""

from collections.abc import Iterable, Mapping, Sequence

from ..analysis.fitting import Comparison, FitOptions, Likelihood, Score, fit_models, score_model
from ..analysis.fitting.results import Unit
from ..analysis.reading.data import Data
from ..errors import InputError
from ..models import Learner
from ..progress import Progress
from . import Place, each_of
from .loading import as_data


def fit(
    data: Data | Place | Sequence[Place],
    *models: str | Learner | Iterable[str | Learner],
    params: Mapping[str, float] | None = None,
    likelihood: Likelihood | None = None,
    hierarchical: bool | None = None,
    pooled: bool = False,
    by: Unit | None = None,
    cv: bool = False,
    cv_over: Unit | None = None,
    bootstrap: int = 0,
    profile: bool = False,
    people: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Comparison]:
    """A comparison for each table of the data, with its best fit first.

    Args:
        data: a path, several that are taken as one, or what `load_data` returned.
        models: names, `.py` files or learners. By default the paper's three and the default predictor.
        params: parameters to hold at these values, in every model that has them.
        likelihood: "choice" scores which response was made, and "accuracy" whether it was right.
        hierarchical: True refuses data that cannot show how people differ. By default they may, if it can.
        pooled: treats everyone as one, as the papers did, and by default scores accuracy.
        by: also fits each "participant" or "condition" alone.
        cv: ranks by cross-validation, over a `fold` column if there is one.
        cv_over: holds out each "participant" or "condition".
        bootstrap: how many resamples to refit, for intervals.
        profile: gives profile-likelihood intervals.
        people: the simulations or particles behind a simulated learner's score.
        seed: the same one gives the same result.
        progress: is told a label, the work done and the total.

    >>> best = daxlab.fit("export", "associative", "pursuit", cv=True)[0].fits[0]  # doctest: +SKIP
    >>> best.model, best.params, best.standard_errors  # doctest: +SKIP
    """
    if pooled and hierarchical:
        raise InputError("A fit is either pooled or hierarchical.")
    options = FitOptions(
        likelihood=likelihood,
        hierarchical=False if pooled else hierarchical,
        fixed=params or {},
        by=by,
        cv=cv,
        cv_over=cv_over,
        bootstrap=bootstrap,
        profile=profile,
        people=people,
        seed=seed,
    )
    return fit_models(as_data(data), each_of(*models), options, progress)


def score(
    data: Data | Place | Sequence[Place],
    model: str | Learner = "default",
    params: Mapping[str, float] | None = None,
    *,
    likelihood: Likelihood | None = None,
    pooled: bool = False,
    people: int | None = None,
    seed: int = 0,
) -> Score:
    """The log-likelihood of the responses in the data, with nothing fitted.

    Args:
        data: a path, several that are taken as one, or what `load_data` returned.
        model: a name, a `.py` file or a learner.
        params: any of its parameters, such as all of a fit's. The others are at their defaults.
        likelihood, pooled, people, seed: as for `fit`.

    >>> daxlab.score("trials.csv", "pursuit", {"lapse": 0.2}).log_likelihood  # doctest: +SKIP
    """
    options = FitOptions(
        likelihood=likelihood, hierarchical=False if pooled else None, people=people, seed=seed
    )
    return score_model(as_data(data), model, params or {}, options)
