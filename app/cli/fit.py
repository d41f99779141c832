"""`daxlab fit`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from ._data import takes_data
from ._likelihood import hierarchical_option, likelihood_option, people_option
from ._options import json_option, parse_params, seed_option
from ._progress import announce_compiling, progress_bar

if TYPE_CHECKING:
    from ..analysis.reading.data import Data

_UNIT = click.Choice(["participant", "condition"], case_sensitive=False)


@click.command()
@takes_data
@click.option(
    "--model",
    "models",
    multiple=True,
    help="A learner's name, a .py file, 'default' or 'all'; repeat for more.",
)
@click.option(
    "--param",
    "fixed",
    multiple=True,
    metavar="NAME=VALUE",
    callback=parse_params,
    help="Hold a parameter at this value, in every model that has it; repeat for more.",
)
@likelihood_option
@hierarchical_option
@click.option("--by", type=_UNIT, help="Also fit each participant or each condition alone.")
@click.option("--cv", is_flag=True, help="Cross-validate, and rank by the held-out score.")
@click.option(
    "--cv-over", type=_UNIT, help="What to hold out. [default: participant; condition for item means]"
)
@click.option(
    "--bootstrap",
    type=click.IntRange(0, 2000),
    default=0,
    metavar="N",
    help="Refit N resamples of the participants, for 95% intervals and each learner's share of wins.",
)
@click.option("--profile", is_flag=True, help="Profile each parameter's likelihood, for 95% intervals.")
@people_option
@seed_option
@json_option
def command(
    data: "Data",
    models: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Fit learners to DATA and rank them.

    DATA is an export in any format, or a table of trials, responses, item means, bets or children's choices.
    Several are taken as one.
    """
    from ..analysis.fitting import FitOptions, fit_models
    from ..analysis.fitting.comparing import COLUMNS_USED
    from ._fit_table import print_comparisons

    if data.responses is not None:  # An export's other columns would hold a sixth of a large fit's memory.
        for name in set(data.responses.columns) - set(COLUMNS_USED):
            data.responses.drop_in_place(name)
    for left_out in data.left_out if data.tables else ():
        click.echo(left_out, err=True)
    with announce_compiling(), progress_bar() as progress:
        comparisons = fit_models(data, models, FitOptions(**options), progress)
    if not as_json:
        print_comparisons(comparisons)
        return
    tables = [
        asdict(each) | {"fits": [fit.as_json() for fit in each.fits], "verdict": each.verdict}
        for each in comparisons
    ]
    left_outs = [asdict(left_out) for left_out in data.left_out]
    first = {key: tables[0][key] for key in ("fits", "differences", "verdict")}
    click.echo(json.dumps(first | {"comparisons": tables, "left_out": left_outs}, indent=2))
