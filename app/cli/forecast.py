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
    from ..planning.forecast import forecast
    from ..store.database import open_database
    from ..store.studies import stored_study
    from ..studies import load_study
    from ..tasks import MEASURES

    loaded = stored_study(open_database(create=False), study, version) if version else load_study(study).study
    with stages() as progress:
        prediction = forecast(loaded, seed, progress)
    for note in prediction.notes:
        click.echo(note, err=as_json)
    if as_json:
        print_json({"means": prediction.means, "notes": prediction.notes})
    elif prediction.means:
        rows = [
            [
                each.measure,
                ", ".join([each.condition, *map(" ".join, each.split)]),
                str(each.level or ""),
                f"{each.value:.3f}" if MEASURES[each.measure].scale == 1 else f"{each.value:.1f}",
                each.model,
            ]
            for each in prediction.means
        ]
        levels = dict.fromkeys(filter(None, (MEASURES[each.measure].level for each in prediction.means)))
        print_columns(["measure", "condition", " or ".join(levels), "mean", "model"], rows, numeric=(2, 3))
    elif not prediction.notes:
        raise click.ClickException(f"{study} has no task with right answers to predict.")
