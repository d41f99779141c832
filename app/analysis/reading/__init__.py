"""From tables to episodes: what a command calls DATA, checked, with its exclusions applied.

`loading.py` finds the tables of an export or a lone file (`layouts.py`), and leaves out the rows that
`exclusions.py` gives a reason for. Each kind of table then has its reader:

- `trials_table.py` reads `trials.csv`, which holds whole episodes.
- `responses_table.py` reads test responses and item means, whose training is in `training.csv` or in order
  files (`training_table.py`).
- `speaker_tables.py` reads bets and children's choices, which have no episodes.

`questions.py` scores the questions of the episodes, however they were read. The result is a `Data`
(`data.py`): the episodes, and frames whose rows point into them. `selecting.py` picks among those rows.
"""
