"""The one reader of users' tables: CSV or xlsx as people save them, alone or inside an export."""

from ..wording import column_name
from .cells import Table
from .formats import MOST_MEGABYTES, check_unpacked_size, parse_table, read_table, tables_in
from .header import MissingColumnsError

__all__ = [
    "MOST_MEGABYTES",
    "MissingColumnsError",
    "Table",
    "check_unpacked_size",
    "column_name",
    "parse_table",
    "read_table",
    "tables_in",
]
