"""Means, tests and mixed models, on frames of trials that have a `participant`, `score` and `chance`.

`scores` averages trials for each participant, `t_tests` tests those averages, and `items` allows for shared
items. `mixed` fits mixed models to the trials themselves, with a formula's terms from `design_matrix`.

The rest work from the episodes: `pairs` says what each pair's training was like, `predictions` what fitted
learners expect, and `signatures` finds the patterns on which theories disagree.
"""
