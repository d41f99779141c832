from typing import Literal

import click

from ._address import public_address, url_option
from ._consent import print_consent_notes
from ._uploaded import print_difference


@click.command()
@click.argument("study")
@click.option(
    "--status",
    type=click.Choice(["draft", "open", "paused", "closed"], case_sensitive=False),
    help="Set it first. Only an open study admits new people; those inside can always finish.",
)
@url_option
def command(study: str, status: Literal["draft", "open", "paused", "closed"] | None, url: str | None) -> None:
    """Print a served study's links, or set its status."""
    from ..store.console.lookup import prolific_codes
    from ..store.console.progress import count_kept
    from ..store.database import open_database
    from ..store.links import sign_link
    from ..store.studies import current_version, find_study, set_status, study_of
    from ..studies import load_study, study_name
    from ..studies.loading import find_study_file, shipped_studies

    database, name = open_database(create=False), study_name(study)
    entry = f"{public_address(database, url)}/s/{name}"
    with database.reading() as session:
        stored = find_study(session, name)
        served = study_of(database, current_version(session, stored).id)
    own_file = (path := find_study_file(study)) and path not in shipped_studies().values()
    own = load_study(study).study if status == "open" and own_file else served
    if served.keys_unlike(own) and not stored.uploaded:
        raise click.ClickException(
            f"{path} or its files have changed since it was served, so participants would get the old "
            "version. Serve or upload it again first. To open the old version, use the console."
        )
    if status:
        set_status(database, name, status)
    with database.reading() as session:
        stored = find_study(session, name)
        kept = count_kept(session, stored.id)
    click.echo(
        f"{name}, version {stored.version_number}, {stored.status}; {kept:,} finished and not excluded"
    )
    print_difference(served, own)
    for recruiter in served.recruiters.in_use().values():
        if recruiter is not served.recruiters.link or served.recruiters.link.admit:
            click.echo(f"  {recruiter.title}: {recruiter.link(entry)}")
    for outcome, code in prolific_codes(database, served).items():
        click.echo(f"  Prolific code, {outcome}: {code}")
    click.echo(f"  Test run: {entry}?token={sign_link(database, name, 'test')}")
    click.echo(f"  Simulation token: {sign_link(database, name, 'simulated')}")
    print_consent_notes(database, served, indent="  ")
