"""The one reader of users' tables: CSV or xlsx as people save them, alone or inside an export.

`formats` turns a file or a sheet into rows of text, and `header` finds the table among them. A small table
is then read as plain records, through `as_shown` and `slips`. A large one becomes a `cells.Table`, which has
typed readers for its columns. `plain_csv` is the quick way to one.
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
from .slips import MISSING, check_levels, nearly, plain_level, plain_spelling

__all__ = [
    "MISSING",
    "MOST_MEGABYTES",
    "MissingColumnsError",
    "Table",
    "check_levels",
    "check_unpacked_size",
    "column_name",
    "is_workbook",
    "nearly",
    "parse_records",
    "parse_table",
    "plain_level",
    "plain_spelling",
    "read_table",
    "tables_in",
]
