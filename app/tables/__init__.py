"""The one reader of users' tables: CSV or xlsx as people save them, alone or inside an export.

`formats` turns a file or a sheet into rows of text, and `header` finds the table among them. A small table
is then read as plain records. A large one becomes a `cells.Table`, which has typed readers for its columns.
`plain_csv` is the quick way to one.
"""

from ..wording import column_name
from .cells import Table
from .formats import (
    MOST_MEGABYTES,
    check_unpacked_size,
    is_workbook,
    parse_records,
    parse_table,
    read_table,
    tables_in,
)
from .header import MissingColumnsError

__all__ = [
    "MOST_MEGABYTES",
    "MissingColumnsError",
    "Table",
    "check_unpacked_size",
    "column_name",
    "is_workbook",
    "parse_records",
    "parse_table",
    "read_table",
    "tables_in",
]
