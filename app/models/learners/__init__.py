"""The cross-situational learners. Each public module defines one, as `LEARNER`, which `catalogue` finds.

The private modules are what several learners share, and the exact filters of those that have one.
`co_occurrence.py` is the simplest learner to start from.
"""
