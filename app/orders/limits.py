"""The largest orders that are read or generated."""

MOST_PAIRS = 5_000
MOST_TRIALS = 50_000
MOST_PER_TRIAL = 20
MOST_APPEARANCES = 100_000
MOST_MEGABYTES = 5
