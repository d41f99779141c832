"""What each condition of the children's task asks of the informative speaker (Frank & Goodman, 2014).

The task, its simulated children and the fits to its data all take their predictions from here.
"""

_EXTENSIONS = {
    # The test asks about another word, which should mean the feature that both toys had.
    "disambiguation": (2, 1),
    # Nothing is named, so neither feature is favoured.
    "salience": (1, 1),
}


def choice_extensions(condition: str) -> tuple[int, int]:
    """The extensions of two features, the first of which is as probable as a choice of the unique feature.

    >>> choice_extensions("replication")
    (1, 2)
    """
    return _EXTENSIONS.get(condition.lower(), (1, 2))
