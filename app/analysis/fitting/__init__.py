"""Fitting learners to what people did, by maximum likelihood.

How a response becomes a likelihood:

1. A `Sample` (`sample.py`) holds people's episodes, with a row for each response to be scored.
2. The learner gives each option of a question its *choice probability*, given all that the person had seen
   and done (`models.choice_probabilities`).
3. The response's format turns choice probabilities into the probability of that response (`responses.py`).
4. A `Loss` (`loss.py`) sums minus their logarithms. `choice_loss.py` is the default, with a lapse and an
   ability for each person. `mean_losses.py` has the papers' simpler scores, of the means that a learner
   (`learner_means.py`) or the informative speaker (`speaker.py`) predicts. `likelihoods.py` picks a loss
   for the options given.

How a loss becomes a result (`fit.py`, `results.py`):

5. An `Objective` holds some parameters fixed, and lays the others along the axes of a unit cube.
6. `estimate.py` finds the best point: by SciPy (`search.py`), through an `emulator.py` if the learner is
   simulated. `scoring.py` gives the loss there.
7. `standard_errors.py`, `bootstrap.py`, `profiles.py` and `cross_validation.py` say how sure that is, and
   `ranking.py` how sure the order of several learners is.

`comparing.py` does all this for each table of some data, as `daxlab fit` does, and `many_samples.py` fits
many simulated samples, as `daxlab recover` does.
"""

from .comparing import fit_models, score_model
from .fit import fit_learner, predict_choices, score_learner
from .many_samples import fit_samples
from .ranking import compare
from .results import Comparison, Difference, Fit, FitOptions, Likelihood, Score
from .sample import Sample

__all__ = [
    "Comparison",
    "Difference",
    "Fit",
    "FitOptions",
    "Likelihood",
    "Sample",
    "Score",
    "compare",
    "fit_learner",
    "fit_models",
    "fit_samples",
    "predict_choices",
    "score_learner",
    "score_model",
]
