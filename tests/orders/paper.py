"""The nine conditions of Kachergis, Yu & Shiffrin (2017)."""

from daxlab.orders import Design, Subset


def _design(pairs_per_trial, *subsets):
    keys = ("pairs", "frequency", "group", "diversity")
    tables = [Subset(**dict(zip(keys, subset, strict=False))) for subset in subsets]
    return Design(pairs_per_trial=pairs_per_trial, subsets=tables)


CONDITIONS = {
    "two-subsets": _design(4, (9, 9), (9, 3)),
    "three-subsets": _design(4, (6, 3), (6, 6), (6, 9)),
    "low-medium-cd": _design(3, (6, 6, "a", 4.0), (12, 6, "b", 9.2)),
    "uniform-3": _design(3, (18, 6, "", 8.8)),
    "uniform-4": _design(4, (18, 6, "", 12.2)),
    "low-cd": _design(3, (6, 3, "a", 4.0), (6, 6, "b", 4.0), (6, 9, "c", 4.7)),
    "high-cd": _design(3, (6, 3, "", 5.0), (6, 6, "", 8.5), (6, 9, "", 9.8)),
    "mingled-3-6": _design(3, (6, 3, "a", 5.5), (6, 6, "a", 7.5), (6, 9, "b", 4.7)),
    "mingled-3-9": _design(3, (6, 3, "a", 4.5), (6, 6, "b", 4.0), (6, 9, "a", 7.5)),
}


def subset_means(design, by_pair):
    """The mean of a value over each subset's pairs."""
    values = iter(by_pair)
    return [sum(next(values) for _ in range(subset.pairs)) / subset.pairs for subset in design.subsets]


def group_sizes(design):
    """The size of each pair's group."""
    groups = [subset.group for subset in design.subsets for _ in range(subset.pairs)]
    return [groups.count(group) for group in groups]
