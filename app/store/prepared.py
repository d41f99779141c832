"""Statements that every save runs. SQLite's driver takes them in a fraction of SQLAlchemy's time."""

import sqlite3
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, Insert, Select
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError


class Prepared:
    """Its parameters and results must need no conversion: only numbers and text."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert) -> None:
        self._statement = statement

    @cached_property
    def _for_sqlite(self) -> tuple[str, list[tuple[str, Any]]]:
        """The SQL, and the name of each parameter with the value that the statement gives it, if any.

        They go by position, since the driver lets go of Python's lock to look up each name.
        """
        compiled = self._statement.compile(dialect=sqlite.dialect())
        given = compiled.params or {}
        return str(compiled), [(name, given[name]) for name in compiled.positiontup or ()]

    def run(self, connection: Connection, *parameters: Mapping[str, Any]) -> Sequence[Sequence[Any]]:
        """The rows that it returns. An insert takes parameters for each row."""
        if connection.dialect.name != "sqlite":
            result = connection.execute(self._statement, parameters)
            return result.all() if result.returns_rows else []
        sql, places = self._for_sqlite
        rows = []
        for each in parameters:
            rows += run_in_sqlite(connection, sql, [each.get(name, given) for name, given in places])
        return rows


def run_in_sqlite(connection: Connection, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
    """Raises SQLAlchemy's errors, which like the engine's own do not quote the parameters."""
    driver: Any = connection.connection.dbapi_connection
    try:
        rows: list[Any] = driver.execute(sql, parameters).fetchall()
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error, hide_parameters=True) from error
    return rows
