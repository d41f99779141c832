from pathlib import Path

import click


@click.command()
@click.argument("name")
@click.option(
    "--from", "model", metavar="STUDY", default="kachergis2017-exp3", show_default=True, help="What to copy."
)
def command(name: str, model: str) -> None:
    """Start a commented study file, NAME.toml, with its texts beside it."""
    from ..studies import load_study
    from ..studies.starting import start_study

    for path in start_study(Path(f"{name.removesuffix('.toml')}.toml"), load_study(model)):
        click.echo(f"Wrote {path}")
