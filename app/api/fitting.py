"""Fitting learners to data."""

from collections.abc import Iterable

from ..analysis.fitting.comparing import fit_models
from ..analysis.fitting.fit_result import Comparison, FitOptions, Unit
from ..analysis.fitting.likelihoods import Likelihood
from ..analysis.reading.data import Data
from ..errors import InputError
from ..models import Learner
from ..progress import Progress
from . import Place, each_of
from .loading import as_data


def fit(
    data: Data | Place,
    *models: str | Learner | Iterable[str | Learner],
    likelihood: Likelihood = "accuracy",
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

    People differ in ability wherever the data can show it. `pooled` treats them as one, as the papers did.
    """
    if pooled and hierarchical:
        raise InputError("A fit is either pooled or hierarchical.")
    options = FitOptions(
        likelihood=likelihood,
        hierarchical=False if pooled else hierarchical,
        by=by,
        cv=cv,
        cv_over=cv_over,
        bootstrap=bootstrap,
        profile=profile,
        people=people,
        seed=seed,
    )
    return fit_models(as_data(data), each_of(*models), options, progress)
