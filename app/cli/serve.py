import subprocess
import sys
from typing import TYPE_CHECKING

import click

from ._consent import print_consent_notes
from ._uploaded import print_difference

if TYPE_CHECKING:
    from ..store.database import Database
    from ..studies import Study


@click.command()
@click.argument("studies", metavar="[STUDY]...", nargs=-1)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any.")
@click.option("--workers", type=click.IntRange(1, 64), default=2, show_default=True, help="Server processes.")
@click.option(
    "--draft",
    is_flag=True,
    help="Only for test runs: a new study is a draft, and an open one stays as it is. Edits need no restart.",
)
@click.option("--force", is_flag=True, help="Serve these files even in place of uploaded versions.")
@click.option("--no-test-links", is_flag=True, help="Print no signed links, for output that goes to a log.")
def command(
    studies: tuple[str, ...],
    host: str,
    port: int,
    workers: int,
    draft: bool,
    force: bool,
    no_test_links: bool,
) -> None:
    """Serve studies to participants.

    Each STUDY is a study file or a bundled name; with none, the demo. Studies that were served from the
    same database before stay available.
    """
    from ..store.database import open_database
    from ..store.links import note_address
    from ..store.studies import add_study, add_version_to_simulate, study_names
    from ..studies import load_study
    from ..web import create_app
    from ..web.proxy import public_url
    from ..web.server import listen, run_server

    loaded = [load_study(study) for study in studies or ["demo"]]
    names = [each.study.name for each in loaded]
    if len(set(names)) < len(names):
        raise click.UsageError(
            f"Two of these studies are called '{max(names, key=names.count)}'. Rename one."
        )
    listener = listen(host, port)
    database = open_database()
    shown_host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    local = f"http://{shown_host}:{listener.getsockname()[1]}"
    base = public_url() or local
    click.echo(f"Data: {database.place}")
    only_tried = {name for name in names if draft and _is_past_draft(database, name)}
    # A server for trying an edit must not take the links of the one that participants use.
    if not only_tried:
        note_address(database, base)
    drafts = []
    for typed, each in zip(studies or ["demo"], loaded, strict=True):
        if each.study.name in only_tried:
            version = add_version_to_simulate(database, each)
        else:
            version = add_study(database, each, "draft" if draft else "open", force=force)
        if draft or not _is_past_draft(database, each.study.name):
            drafts += [typed, str(version.number)]
        _print_study(database, each.study, version.number, base, signed_links=not no_test_links)
    if others := [name for name in study_names(database) if name not in names]:
        click.echo(f"\nAlso in this database: {', '.join(others)}. For their links: daxlab study NAME")
    _print_console(database, base, signed_links=not no_test_links)
    app = create_app(database)
    if drafts and not no_test_links:
        click.echo("\nEach edit that you save is picked up, for test runs.")
        watcher = [sys.executable, "-P", "-m", "daxlab.cli._watch", base, *drafts]
        app.extensions["watcher"] = subprocess.Popen(watcher, stdin=subprocess.PIPE)
    click.echo(f"\nServing at {local}. Press Ctrl+C to stop.")
    # The workers are forked from here, and must not share this process's connections.
    database.close()
    run_server(app, listener, workers)


def _is_past_draft(database: "Database", name: str) -> bool:
    from ..store.studies import find_study, study_names

    if name not in study_names(database):
        return False
    with database.reading() as session:
        return find_study(session, name).status != "draft"


def _print_study(database: "Database", own: "Study", to_test: int, base: str, *, signed_links: bool) -> None:
    from ..store.console.members import members_of
    from ..store.links import sign_link
    from ..store.studies import current_version, find_study, study_of

    name = own.name
    with database.reading() as session:
        stored = find_study(session, name)
        study = study_of(database, current_version(session, stored).id)
        owners = [member for member, role in members_of(session, stored.id).items() if role == "owner"]
    click.echo(f"\n{name}, version {stored.version_number}, {stored.status}")
    test_link = f"{base}/s/{name}?token={sign_link(database, name, 'test')}"
    if to_test != stored.version_number:
        test_link += f"&version={to_test}"
        click.echo(
            f"  Your file is version {to_test}, for the test run only. To offer it, serve it without --draft."
        )
    elif stored.uploaded:
        print_difference(study, own)
    if study.recruiters.link.admit:
        click.echo(f"  Take part: {base}/s/{name}")
    else:
        click.echo(f"  Recruiters' links: daxlab study {name}")
    if signed_links:
        click.echo(f"  Test run:  {test_link}")
    if stored.status != "open":
        click.echo(f"  It admits nobody new until you open it: daxlab study {name} --status open")
    if owners:
        click.echo(f"  Owned by:  {', '.join(owners)}")
    print_consent_notes(database, study, indent="  ")


def _print_console(database: "Database", base: str, *, signed_links: bool) -> None:
    from ..store.console.accounts import has_accounts, invite_first_account

    click.echo(f"\nConsole: {base}/console")
    if signed_links and (secret := invite_first_account(database)):
        click.echo(f"  Make the first account at this one-time link: {base}/console/welcome?token={secret}")
    elif not has_accounts(database):
        click.echo("  Make the first account with: daxlab accounts add NAME")
