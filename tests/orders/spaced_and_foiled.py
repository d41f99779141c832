"""Designs in the style of the field's papers, with their own spacing or foils."""

from daxlab.orders import Design

_ONE_WORD = {"pairs_per_trial": 1, "extra_gap": 0}

FIELD_DESIGNS = {
    "massed and interleaved": Design(
        pairs_per_trial=2,
        subsets=[
            {"name": "massed", "pairs": 6, "exact_gap": 0},
            {"name": "interleaved", "pairs": 6, "exact_gap": 5},
        ],
    ),
    "all massed": Design(pairs=8, frequency=3, pairs_per_trial=2, least_gap=0, most_gap=1),
    "massed, with 5 foils": Design(
        **_ONE_WORD, pairs=4, frequency=12, extra_objects_per_trial=5, unnamed_objects=11, exact_gap=0
    ),
    "capped foils": Design(
        **_ONE_WORD, pairs=12, frequency=5, extra_objects_per_trial=4, most_foil_meetings=2, exact_gap=11
    ),
    "foil rates, 480 trials": Design(
        **_ONE_WORD, pairs=8, frequency=60, extra_objects_per_trial=2, foil_rates=[0.6, 0.4]
    ),
    "foil encounters": Design(
        **_ONE_WORD,
        extra_objects_per_trial=3,
        unnamed_objects=24,
        most_foil_meetings=1,
        subsets=[{"pairs": 4, "foil_encounters": [each]} for each in ([1, 2, 3], [2, 4, 6])],
    ),
    "replacing foils": Design(
        pairs_per_trial=1,
        foils_replace_object=True,
        subsets=[
            {"pairs": 4, "frequency": 10, "foil_rates": rates} for rates in ([], [0.1, 0.1], [0.2, 0.1, 0.1])
        ],
    ),
}
