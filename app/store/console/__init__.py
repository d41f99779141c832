"""What only researchers reach, with a module for each thing that the console's pages read or write.

`accounts`, `members` and `passes` say who may see a study. `progress`, `drop_outs` and `results` count its
runs, one of its `designs` at a time. `jobs` and `forecasts` record long work, and `submissions`
the reply to a form.
"""
