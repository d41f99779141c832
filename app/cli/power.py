"""`daxlab power`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ._columns import print_columns
from ._options import json_option, param_option, seed_option
from ._planning import block_sd_option, person_sd_option, print_json
from ._progress import stages

if TYPE_CHECKING:
    from ..planning.power import Power


@click.command()
@click.argument("study")
@click.option(
    "--model", metavar="LEARNER", help="A learner's name or a .py file. Without it, the default predictor."
)
@param_option
@click.option(
    "--effect",
    type=float,
    metavar="SIZE",
    help="The true difference, in the measure's units, in place of the model's. 0 is no true effect.",
)
@click.option(
    "--baseline",
    type=float,
    metavar="ACCURACY",
    help="The mean accuracy that you expect, in place of the model's. A task with no model needs it.",
)
@click.option(
    "--participants",
    type=int,
    multiple=True,
    metavar="N",
    help="A sample size to try; repeat for more. Without it, a range up to ample power.",
)
@click.option("--target", type=float, default=0.8, show_default=True, help="The power to find a sample for.")
@click.option(
    "--hourly-rate", type=float, metavar="AMOUNT", help="A participant's pay for an hour, for the cost."
)
@click.option(
    "--fee",
    type=float,
    metavar="SHARE",
    help="What the recruiter charges on top of pay and bonuses, with any tax: 0.25 for 25%.",
)
@click.option(
    "--lost",
    type=float,
    default=0.0,
    metavar="SHARE",
    help="The share who are paid but excluded by rules that no model predicts, such as attention checks.",
)
@person_sd_option
@block_sd_option
@click.option(
    "--experiments",
    type=click.IntRange(100, 100_000),
    default=4000,
    show_default=True,
    help="How many to simulate.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="Write the figure to this .png, .svg or .pdf file, or as power.png in this folder.",
)
@seed_option
@json_option
def command(study: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """Estimate the power of a study's planned analysis.

    Simulates whole experiments, with people who differ as much as real ones, and tests each as planned.
    """
    from ..api.sizing import figure_path, power

    with stages() as progress:
        found = power(study, out=out, progress=progress, **options)
    (print_json if as_json else _print)(found)
    if out:
        click.echo(f"Wrote the figure to {figure_path(out)}.", err=True)


def _print(power: "Power") -> None:
    from ..tasks import MEASURES

    analysis, (first, second) = power.analysis, power.means
    digits = 3 if MEASURES[analysis.measure or ""].scale == 1 else 1
    error = f" ± {power.effect_error:.{digits}f}" if round(power.effect_error, digits) else ""
    click.echo(
        f"Planned test: {analysis.compare} against {analysis.against or 'chance'} "
        f"({analysis.test}, {analysis.alternative}, alpha {analysis.alpha:g}).\n"
        f"True {analysis.measure} with {power.model}: {first:.{digits}f} against {second:.{digits}f}, "
        f"a difference of {power.effect:.{digits}f}{error}.\n"
        f"{power.experiments:,} experiments; {power.minutes:g} minutes a person; "
        f"{power.excluded:.1%} excluded.\n"
    )
    costed = power.samples[0].cost is not None
    header = ["participants", "power" if power.effect else "false positives", "MC error", "recruited"]
    if costed:
        header.append("cost")
    rows = []
    for each in power.samples:
        row = [f"{each.participants:,}", f"{each.power:.1%}", f"± {each.error:.1%}", f"{each.recruited:,}"]
        if costed:
            row.append(f"{each.cost:,.2f}")
        rows.append([*row, "planned" if each.participants == analysis.participants else ""])
    print_columns([*header, ""], rows, numeric=range(len(header)))
    goal = f"{100 * power.target:g}% power"
    if needed := power.needed:
        low, high = (each or "more" for each in power.needed_range)
        cost = f", at a cost of {needed.cost:,.2f}" if costed else ""
        click.echo(
            f"\n{goal} takes {needed.participants:,} participants (95% MC range {low} to {high}){cost}."
        )
    elif power.effect:
        click.echo(f"\n{goal} is not reached with {power.curve[-1].participants:,} participants.")
    for note in power.notes:
        click.echo(f"Note: {note}")
