"""What a study will find, before anyone is paid.

All four tools start from `enrolment`, which gives simulated participants the plans that real ones would get.

- `forecast` and `power` need a score for each trial, which `predictions` gets from a model. For `power`,
  `contrast` picks out the planned test's trials, and `population` draws whole experiments from them.
- `recovery` has each of some `candidates` generate data sets, and fits them all with `fit`'s own code.
- `optimizing` searches trial orders for the highest of the `utilities`, and `discrimination` then says how
  many participants an order needs.

Nothing here asks what kind a block is: a plan supplies its scored trials and its episode.
"""
