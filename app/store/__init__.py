"""The database, which holds all state: studies and their stimuli, runs and their events.

`database` and `tables` are the connection and the schema, and `studies` keeps each version of a study. A run
begins in `enrolment`, its events arrive through `recording`, and `endings` finishes, excludes or erases it.
`records` reads a run back as rows, and `rendered` keeps those for exports, with ids hidden by `masking`.
What only researchers reach is in `console/`.
"""
