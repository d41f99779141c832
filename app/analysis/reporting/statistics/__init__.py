"""Means, tests and mixed models, on frames of trials that have a `participant`, `score` and `chance`."""
