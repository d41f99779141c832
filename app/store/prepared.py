"""Statements that every save runs. SQLite's driver takes them in a fraction of SQLAlchemy's time."""

import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Insert, Select
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError

_DIALECT = sqlite.dialect(paramstyle="named")


class Prepared:
    """Its parameters and results must need no conversion: only numbers and text."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert) -> None:
        self._statement = statement
        self._compiled: tuple[str, dict[str, Any]] | None = None

    def run(self, connection: Connection, *parameters: Mapping[str, Any]) -> Sequence[Sequence[Any]]:
        """The rows that it returns. An insert takes parameters for each row."""
        driver = connection.connection.dbapi_connection
        if not isinstance(driver, sqlite3.Connection):
            result = connection.execute(self._statement, parameters)
            return result.all() if result.returns_rows else []
        if not self._compiled:
            compiled = self._statement.compile(dialect=_DIALECT)
            self._compiled = str(compiled), dict(compiled.params or {})
        sql, constants = self._compiled
        return [row for each in parameters for row in run_in_sqlite(connection, sql, {**constants, **each})]


def run_in_sqlite(
    connection: Connection, sql: str, parameters: Mapping[str, Any] | tuple[()] = ()
) -> list[Any]:
    """Raises SQLAlchemy's errors, which like the engine's own do not quote the parameters."""
    driver: Any = connection.connection.dbapi_connection
    try:
        rows: list[Any] = driver.execute(sql, parameters).fetchall()
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error, hide_parameters=True) from error
    return rows
