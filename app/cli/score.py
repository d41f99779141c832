"""`daxlab score`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from ._data import takes_data
from ._likelihood import hierarchical_option, likelihood_option, people_option
from ._options import json_option, param_option, seed_option
from ._progress import announce_compiling

if TYPE_CHECKING:
    from ..analysis.reading.data import Data


@click.command()
@takes_data
@click.option(
    "--model", default="default", help="A learner's name or a .py file. [default: the default predictor]"
)
@param_option
@likelihood_option
@hierarchical_option
@people_option
@seed_option
@json_option
def command(data: "Data", model: str, params: dict[str, float], as_json: bool, **options: Any) -> None:
    """Give the ln L of the choices in DATA, with nothing fitted.

    DATA is one or more exports or tables. Each choice is predicted from all that its maker had seen and done.
    """
    from ..analysis.fitting import FitOptions, score_model
    from ._fit_table import print_score

    for left_out in data.left_out if data.tables else ():
        click.echo(left_out, err=True)
    with announce_compiling():
        score = score_model(data, model, params, FitOptions(**options))
    if as_json:
        click.echo(
            json.dumps({key: value for key, value in asdict(score).items() if value is not None}, indent=2)
        )
    else:
        print_score(score)
