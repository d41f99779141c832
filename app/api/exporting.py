"""Writing a study's runs as tables."""

from collections.abc import Iterable
from os import fspath
from pathlib import Path
from typing import Literal

from .. import export
from ..errors import InputError
from ..export import Layout
from ..store.read_only import open_to_read
from ..studies import study_name
from . import Place, each_of

Rehearsal = Literal["test", "simulated"]


def export_study(
    study: Place,
    out: Place,
    *,
    include: Rehearsal | Iterable[Rehearsal] = (),
    layout: Layout | None = None,
    table: str | None = None,
    identities: bool = False,
    demographics: bool = False,
) -> dict[str, int]:
    """Write the live runs, and any in `include`, to a folder, zip or workbook. Returns each table's rows."""
    others: list[Rehearsal] = each_of(include)
    if not set(others) <= {"test", "simulated"}:
        raise InputError(f'include takes "simulated", "test" or a list of both, not {include!r}.')
    name = study_name(fspath(study))
    with open_to_read() as database:
        return export.export_study(
            database,
            name,
            Path(out),
            ("live", *others),
            layout=layout,
            table=table,
            identities=identities,
            demographics=demographics,
        )
