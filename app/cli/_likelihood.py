"""The options that `fit` and `score` share."""

import click

likelihood_option = click.option(
    "--likelihood",
    type=click.Choice(["accuracy", "choice"], case_sensitive=False),
    help="Score whether each response was right, or which response was made.  "
    "[default: choice; accuracy with --pooled]",
)
hierarchical_option = click.option(
    "--hierarchical/--pooled",
    default=None,
    help="Let people differ; or treat them all as one, with no fitted lapse, as the papers did.  "
    "[default: hierarchical wherever people have several responses]",
)
people_option = click.option(
    "--people",
    type=click.IntRange(64, 10**8),
    metavar="N",
    help="Simulated people behind a simulated learner's ln L. [default: enough, within a time budget]",
)
