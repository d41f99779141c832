"""Copying a table between SQLite and PostgreSQL, value for value, in flat memory."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import JSON, Connection, LargeBinary, Table, Text, cast, column, func, select


def copy_table(table: Table, source: Connection, target: Connection) -> None:
    # Untyped columns give the driver's own values, and JSON travels as its text.
    values = [
        cast(column(c.name), Text) if isinstance(c.type, JSON) else column(c.name) for c in table.columns
    ]
    at_once = 20 if any(isinstance(each.type, LargeBinary) for each in table.columns) else 500
    query = select(*values).select_from(table).execution_options(yield_per=at_once)
    quote = target.dialect.identifier_preparer.quote
    into = f"{quote(table.name)} ({', '.join(quote(each.name) for each in table.columns)})"
    with source.execute(query) as rows:
        if target.dialect.name == "sqlite":
            statement = f"INSERT INTO {into} VALUES ({', '.join('?' * len(values))})"
            for some in rows.partitions(at_once):
                target.exec_driver_sql(statement, list(map(tuple, some)))
        else:
            _copy_into_postgresql(target, into, rows)
            _continue_numbering(target, table)
            # Until PostgreSQL has statistics, it takes a run's events to be many, and plans badly.
            target.exec_driver_sql(f"ANALYZE {quote(table.name)}")


def _copy_into_postgresql(target: Connection, into: str, rows: Iterable[Sequence[Any]]) -> None:
    driver: Any = target.connection.driver_connection
    with driver.cursor() as cursor, cursor.copy(f"COPY {into} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(tuple(row))


def _continue_numbering(target: Connection, table: Table) -> None:
    for key in table.primary_key:
        if sequence := target.scalar(select(func.pg_get_serial_sequence(table.name, key.name))):
            last = target.scalar(select(func.max(key))) or 0
            target.exec_driver_sql("SELECT setval(%s, %s, false)", (sequence, last + 1))
