import click

from ._options import check_seed, param_option


@click.command()
@click.argument("study")
@click.option(
    "--participants", type=click.IntRange(1, 1_000_000), default=20, show_default=True, help="How many."
)
@click.option(
    "--seed",
    type=int,
    callback=check_seed,
    metavar="N",
    help="The same seed gives the same participants. Without it, a random one, which is printed.",
)
@click.option(
    "--model", metavar="LEARNER", help="A learner's name or a .py file. Without it, the default predictor."
)
@param_option
@click.option(
    "--differences",
    is_flag=True,
    help="Let them differ in ability as much as real people do. The default learner's always do.",
)
@click.option("--url", metavar="BASE", help="Take part over HTTP, at this running server.")
@click.option("--token", help="A simulation token for --url, if the server's database is not this one.")
@click.option(
    "--at-once", type=click.IntRange(1, 1000), default=1, help="Participants at a time, with --url."
)
def command(
    study: str,
    participants: int,
    seed: int | None,
    model: str | None,
    params: dict[str, float],
    differences: bool,
    url: str | None,
    token: str | None,
    at_once: int,
) -> None:
    """Add model participants to a study.

    Their runs are marked as simulated, and are exported only with --include simulated.
    """
    from ..api.simulating import simulate
    from ..wording import count
    from ._progress import announce_compiling, progress_bar

    if not url and (token or at_once > 1):
        raise click.UsageError("--token and --at-once go with --url.")
    with announce_compiling(), progress_bar() as progress:
        done = simulate(
            study,
            participants,
            seed=seed,
            model=model,
            params=params,
            differences=differences,
            url=url,
            token=token,
            at_once=at_once,
            progress=progress,
        )
    people = count(participants, "simulated participant")
    click.echo(f"{people} finished {done.study}, learning as {done.learner}. The seed was {done.seed}.")
