"""Writing a study's runs as tables."""

from collections.abc import Sequence
from contextlib import closing
from os import fspath
from pathlib import Path
from typing import Literal

from .. import export
from ..errors import InputError
from ..export import Layout
from ..store.database import open_database
from ..studies import study_name
from . import Place


def export_study(
    study: Place,
    out: Place,
    *,
    include: Sequence[Literal["test", "simulated"]] = (),
    layout: Layout | None = None,
    table: str | None = None,
    identities: bool = False,
) -> dict[str, int]:
    """Write the live runs, and any in `include`, to a folder, zip or workbook. Returns each table's rows."""
    if not set(include) <= {"test", "simulated"}:
        raise InputError(f'include takes a list such as ["simulated"] or ["test"], not {include!r}.')
    name = study_name(fspath(study))
    with closing(open_database(create=False)) as database:
        return export.export_study(
            database, name, Path(out), ("live", *include), layout=layout, table=table, identities=identities
        )
