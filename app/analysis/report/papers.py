"""What the report needs to know of the papers besides their means."""

# The conditions of each of Kachergis et al.'s experiments, and the estimates of its mixed model.
EXPERIMENTS = {
    1: ("two-subsets", "three-subsets"),
    2: ("low-medium-cd", "uniform-3", "uniform-4"),
    3: ("low-cd", "high-cd", "mingled-3-6", "mingled-3-9"),
}
REGRESSIONS = {
    1: {"frequency": 0.17, "condition \N{MULTIPLICATION SIGN} frequency": -0.28},
    2: {"four pairs a trial": -0.78, "group size": 0.89},
    3: {"frequency": 0.74, "group size": 0.36, "frequency \N{MULTIPLICATION SIGN} group size": -0.23},
}

# Between the informative speaker and the mean bets.
BETS_CORRELATION = 0.98
