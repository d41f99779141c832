from typing import TYPE_CHECKING

import click

from ._options import param_option, seed_option

if TYPE_CHECKING:
    from ..store.database import Database


@click.command()
@click.argument("study")
@click.option(
    "--participants", type=click.IntRange(1, 1_000_000), default=20, show_default=True, help="How many."
)
@seed_option
@click.option(
    "--model", metavar="LEARNER", help="A learner's name or a .py file. Without it, the best predictor."
)
@param_option
@click.option("--url", metavar="BASE", help="Take part over HTTP, at this running server.")
@click.option("--token", help="A simulation token for --url, if the server's database is not this one.")
@click.option(
    "--at-once", type=click.IntRange(1, 1000), default=1, help="Participants at a time, with --url."
)
def command(
    study: str,
    participants: int,
    seed: int,
    model: str | None,
    params: dict[str, float],
    url: str | None,
    token: str | None,
    at_once: int,
) -> None:
    """Add model participants to a study.

    Their runs are marked as simulated, and are exported only with --include simulated.
    """
    from ..models import DEFAULT_LEARNER, find_learner
    from ..simulation import ModelMind, simulate_into_store, simulate_over_http
    from ..store.database import open_database
    from ..store.links import sign_link
    from ..studies import study_name
    from ..wording import count
    from ._progress import announce_compiling, progress_bar

    name, learner = study_name(study), find_learner(model or DEFAULT_LEARNER)
    learner.values(params)  # Refuses a bad parameter before anyone is enrolled.
    minds = ModelMind.many(participants, seed, learner, params)
    if url:
        token = token or sign_link(open_database(create=False), name, "simulated")
        finishing = simulate_over_http(url, name, token, minds, at_once)
    elif token or at_once > 1:
        raise click.UsageError("--token and --at-once go with --url.")
    else:
        database = open_database()
        finishing = simulate_into_store(database, _version_id(database, study), minds)
    with announce_compiling(), progress_bar() as report:
        for done, _ in enumerate(finishing, 1):
            report("Simulating", done, participants)
    click.echo(f"{count(participants, 'simulated participant')} finished {name}, learning as {learner.name}.")


def _version_id(database: "Database", study: str) -> int:
    """A bare name means the version being served, if there is one."""
    from ..store.studies import add_version_to_simulate, current_version, find_study, study_names
    from ..studies import find_study_file, load_study

    if study in study_names(database):
        with database.reading() as session:
            if (stored := find_study(session, study)).offered or not find_study_file(study):
                return current_version(session, stored).id
    return add_version_to_simulate(database, load_study(study)).id
