"""Applying the migrations."""

from importlib.resources import files
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from ..errors import InputError

MIGRATIONS = Path(str(files("daxlab.migrations")))
_MIGRATION_LOCK = 0x6461786C6162


def is_current(connection: Connection) -> bool:
    # Revisions are numbered by their files, which spares most commands Alembic's slow import.
    revisions = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    if not inspect(connection).has_table("alembic_version"):
        return False
    stored: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if stored is not None and stored not in revisions:
        raise InputError("This database was written by a newer daxlab. Upgrade daxlab to open it.")
    return stored == revisions[-1]


def migrate(connection: Connection) -> None:
    """Call inside a write transaction, so that servers starting together take turns."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    if is_current(connection):
        return

    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
