"""What a consent with placeholder text means for a stored study."""

from typing import TYPE_CHECKING

import click

from ..wording import count

if TYPE_CHECKING:
    from ..store.database import Database
    from ..studies import Study


def print_consent_notes(database: "Database", study: "Study", indent: str = "") -> None:
    from ..store.studies import count_try_outs, find_study

    if study.placeholders:
        click.echo(f"{indent}Its consent has placeholder text, so recruiters' participants are turned away.")
    with database.reading() as session:
        if try_outs := count_try_outs(session, find_study(session, study.name).id):
            click.echo(f"{indent}Excluded as try-outs of its placeholder consent: {count(try_outs, 'run')}.")
