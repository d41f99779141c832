from pathlib import Path

import click


def _list_studies(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if not wanted:
        return
    from textwrap import fill

    from ..editing.gallery import gallery
    from ..studies.loading import shipped_studies

    descriptions = {each.path: each.description for each in gallery().values()}
    for name, path in shipped_studies().items():
        click.echo(f"{name}\n{fill(descriptions[path], 80, initial_indent='    ', subsequent_indent='    ')}")
    context.exit()


@click.command()
@click.argument("name")
@click.option(
    "--from",
    "model",
    metavar="STUDY",
    default="kachergis2017-exp3",
    show_default=True,
    help="A study file, a bundled study, or an example such as examples/trueswell2013.",
)
@click.option(
    "--list",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_studies,
    help="Describe the bundled studies and the examples, and exit.",
)
def command(name: str, model: str) -> None:
    """Start a commented study file, NAME.toml, with its texts beside it."""
    from ..editing.starting import start_study
    from ..studies import load_study

    for path in start_study(Path(f"{name.removesuffix('.toml')}.toml"), load_study(model)):
        click.echo(f"Wrote {path}")
