"""From tables to results, in three jobs that each build on the one before.

`reading/` turns an export, or anyone's table, into episodes. `fitting/` fits learners to them, and
`reporting/` makes the statistics and the page. `drawing.py` is the style of every figure, and `heat_map.py`
draws a trial order.
"""
