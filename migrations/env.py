"""Alembic's entry point. daxlab passes its own connection; the `alembic` command uses the configured one."""

from alembic import context
from sqlalchemy import Connection

from daxlab.store.console import draft_tables, tables  # noqa: F401 (add their tables to Base)
from daxlab.store.database import Database, configured_url
from daxlab.store.tables import Base


def run(connection: Connection) -> None:
    context.configure(connection, target_metadata=Base.metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with Database(configured_url()).transaction() as opened:
        run(opened)
