"""Fitting learners to what people did, by maximum likelihood.

How a response becomes a likelihood:

1. `analysis.reading` has the response's format read it from its table, into a `Question` of an episode. A
   `Sample` (`sample.py`) holds people's episodes, with a row for each response to be scored.
2. The learner gives each option of a question its *choice probability*, given all that the person had seen
   and done (`models.choice_probabilities`).
3. A person's *choice exponent* sharpens or flattens those, and a *lapse* mixes in an even guess.
4. The response's format turns the result into the probability of that response (`responses.py`).
5. The exponent is unknown, so that is averaged over its values (`exponent_integral.py`). A `Loss`
   (`loss.py`) then sums minus the logarithms.

That is the default loss, and `ChoiceLoss.predict` in `choice_loss.py` has steps 2 to 5 in a few lines.
`mean_losses.py` has the papers' simpler scores, of the means that a learner (`learner_means.py`) or the
informative speaker (`speaker.py`) predicts. In those, people differ by an *ability* (`ability_integral.py`)
and not by an exponent. `likelihoods.py` picks a loss for the options given.

How a loss becomes a result (`fit.py`, `results.py`):

6. An `Objective` holds some parameters fixed, and lays the others along the axes of a unit cube.
7. `estimate.py` finds the best point: by SciPy (`search.py`), through an `emulator.py` if the learner is
   simulated. `scoring.py` gives the loss there.
8. `standard_errors.py`, `bootstrap.py`, `profiles.py` and `cross_validation.py` say how sure that is, and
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
