"""What the report needs to know of the papers besides their means."""

from ...published import Replicated

# The estimates of the mixed model for each of Kachergis et al.'s experiments.
REGRESSIONS: dict[Replicated, dict[str, float]] = {
    "kachergis2017-exp1": {"frequency": 0.17, "condition \N{MULTIPLICATION SIGN} frequency": -0.28},
    "kachergis2017-exp2": {"four pairs a trial": -0.78, "group size": 0.89},
    "kachergis2017-exp3": {
        "frequency": 0.74,
        "group size": 0.36,
        "frequency \N{MULTIPLICATION SIGN} group size": -0.23,
    },
}

# Between the informative speaker and the mean bets.
BETS_CORRELATION = 0.98
