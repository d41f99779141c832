"""`daxlab models`."""

import json
from dataclasses import asdict

import click

from ._columns import print_columns
from ._options import json_option


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the learners, with their parameters and sources."""
    from ..models import DEFAULT_LEARNER, find_learner, learner_names
    from ..models import informative_speaker as speaker

    entries = [
        (each.name, each.summary, each.source, each.rule.simulated, each.parameters)
        for each in map(find_learner, learner_names())
    ]
    entries.append((speaker.NAME, speaker.SUMMARY, speaker.SOURCE, False, speaker.PARAMETERS))
    if as_json:
        keys = ("name", "summary", "source", "simulated", "parameters")
        models = [dict(zip(keys, (*entry[:4], [*map(asdict, entry[4])]), strict=True)) for entry in entries]
        click.echo(json.dumps({"default": DEFAULT_LEARNER, "models": models}, indent=2))
        return
    for name, summary, source, simulated, parameters in entries:
        marks = " (default)" * (name == DEFAULT_LEARNER) + " (simulated)" * simulated
        click.echo(f"{click.style(name, bold=True)}{marks}: {source}\n  {summary}")
        rows = [
            [f"  {p.name}", f"{p.default:.4g}", f"{p.low:g} to {p.high:g}", p.meaning] for p in parameters
        ]
        print_columns(["  parameter", "default", "bounds", "meaning"], rows)
        click.echo()
