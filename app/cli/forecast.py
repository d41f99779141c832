"""`daxlab forecast`."""

import click

from ._columns import print_columns
from ._options import json_option, seed_option
from ._planning import print_json
from ._progress import stages


@click.command()
@click.argument("study")
@click.option(
    "--version",
    type=click.IntRange(1, 2**31 - 1),
    metavar="N",
    help="This version in the database, not a file.",
)
@seed_option
@json_option
def command(study: str, version: int | None, seed: int, as_json: bool) -> None:
    """Predict a study's mean results, as the console shows them."""
    from ..planning.forecast import forecast, gaps
    from ..store.database import open_database
    from ..store.studies import stored_study
    from ..studies import load_study

    loaded = stored_study(open_database(create=False), study, version) if version else load_study(study).study
    with stages() as progress:
        means = forecast(loaded, seed, progress)
    for note in (notes := gaps(loaded)):
        click.echo(note, err=as_json)
    if as_json:
        print_json({"means": means, "notes": notes})
    elif not means and not notes:
        raise click.ClickException(f"{study} has no word-learning, betting or pointing block to predict.")
    elif means:
        rows = [
            [
                measure,
                ", ".join([condition, *map(" ".join, split)]),
                str(level or ""),
                f"{value:.{1 if measure == 'bet' else 3}f}",
                model,
            ]
            for measure, condition, level, value, model, split in means
        ]
        print_columns(["measure", "condition", "frequency or age", "mean", "model"], rows, numeric=(2, 3))
