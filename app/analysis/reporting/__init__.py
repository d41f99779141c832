"""From loaded data to a page of tables and figures.

`report_data.py` prepares what every section needs: trials with a `score` and its `chance` level
(`scored_trials.py`), their factors (`factors.py`), and the study as it was run (`record.py`).

A section (`sections/`) is a function that yields `parts.py`: text, notices, tables and plots. It yields
nothing for data that it does not apply to. Its numbers come from `statistics/`, which knows nothing of pages.

`building.py` lists the sections in order, and `page.py` writes the result as HTML or JSON. To add a section,
write one function and list it.
"""
