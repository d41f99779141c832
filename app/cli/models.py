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
    from ..models import DEFAULT_LEARNER, find_learner, learner_names, reasoner_names

    learners = [find_learner(name) for name in learner_names() + reasoner_names()]
    if as_json:
        models = [
            {
                "name": learner.name,
                "summary": learner.summary,
                "source": learner.source,
                "simulated": learner.rule.simulated,
                "parameters": [asdict(parameter) for parameter in learner.parameters],
                "response_parameters": [asdict(each) for each in learner.response_parameters.values()],
            }
            for learner in learners
        ]
        click.echo(json.dumps({"default": DEFAULT_LEARNER, "models": models}, indent=2))
        return
    for learner in learners:
        title = click.style(learner.name, bold=True)
        if learner.name == DEFAULT_LEARNER:
            title += " (default)"
        if learner.rule.simulated:
            title += " (simulated)"
        click.echo(f"{title}: {learner.source}\n  {learner.summary}")
        shared = [
            each for each in learner.response_parameters.values() if each.name == "lapse" or each.default
        ]
        rows = [
            [f"  {each.name}", f"{each.default:.4g}", f"{each.low:g} to {each.high:g}", each.meaning]
            for each in (*learner.parameters, *shared)
        ]
        print_columns(["  parameter", "default", "bounds", "meaning"], rows)
        click.echo()
