"""How many participants it takes to tell two learners apart, by `fit`'s own likelihood.

Refitting hundreds of experiments at each size would take hours. Instead both learners are fitted to one large
sample from each. As in Vuong's (1989) test, the participants' differences in ln L then give the distribution
of that difference in a sample of any size.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from ..analysis.fitting import Fit, Sample, fit_samples, score_learner
from ..models import Learner
from ..models.learner import Floats
from .candidates import Candidate
from .enrolment import Enrolled
from .recovery import RELIABILITY, simulate_sample

LARGE_SAMPLE = 256
"""No larger number is reported, since this sample could not resolve it."""


def participants_needed(
    candidates: Sequence[Candidate], enrolments: Sequence[Enrolled], random: np.random.Generator
) -> int | None:
    """From which number on BIC reliably picks whichever learner is true. None past `LARGE_SAMPLE`."""
    samples = [
        simulate_sample(each.predictor(each.centre), enrolments, LARGE_SAMPLE, random) for each in candidates
    ]
    fits = [fit_samples(each.learner, samples) for each in candidates]
    sizes = np.arange(1, LARGE_SAMPLE + 1)
    wins = np.ones(len(sizes))
    for place, sample in enumerate(samples):
        true, other = (
            _log_likelihoods(candidates[side].learner, sample, fits[side][place])
            for side in (place, 1 - place)
        )
        more_parameters = _free_parameters(fits[place][place]) - _free_parameters(fits[1 - place][place])
        responses_each = fits[place][place].n / len(true)
        wins = np.minimum(wins, win_probability(true - other, more_parameters, responses_each, sizes))
    too_few = int(sizes[wins < RELIABILITY].max(initial=0))
    return too_few + 1 if too_few < LARGE_SAMPLE else None


def _log_likelihoods(learner: Learner, sample: Sample, fit: Fit) -> Floats:
    by_participant = score_learner(learner, sample, fit.params).by_participant
    return np.array([by_participant[each] for each in sorted(by_participant)])


def win_probability(leads: Floats, more_parameters: int, responses_each: float, sizes: ArrayLike) -> Floats:
    """That the true learner has the better BIC when both are refitted to a sample of each size.

    `leads` has each participant's ln L under the true learner, less that under the other.
    """
    sizes = np.asarray(sizes)
    # Each fitted parameter gains half a chi-squared variable: a half on average, with a variance of a half.
    overfit = more_parameters / 2
    lead_each = (leads.sum() - overfit) / len(leads)
    penalty = more_parameters / 2 * np.log(sizes * responses_each)
    spread = np.sqrt(sizes * leads.var() + abs(overfit) + 1e-12)
    return np.asarray(ndtr((sizes * lead_each + overfit - penalty) / spread))


def _free_parameters(fit: Fit) -> int:
    return round(fit.aic / 2 + fit.log_likelihood)
