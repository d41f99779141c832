"""Writing a study's runs as tables."""

from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Literal

from .. import export
from ..errors import InputError
from ..export import Layout
from ..store.read_only import open_to_read
from ..studies import study_name
from . import Place, each_of

Rehearsal = Literal["test", "simulated"]


def export_study(
    study: Place,
    out: Place | IO[bytes],
    *,
    include: Rehearsal | Iterable[Rehearsal] = (),
    layout: Layout | None = None,
    table: str | None = None,
    identities: bool = False,
    demographics: bool = False,
) -> dict[str, int]:
    """Write a study's runs as tidy tables, and return each table's number of rows.

    Args:
        study: its name, or its study file.
        out: a folder, a `.zip`, an `.xlsx` or, for one `table`, a `.csv`; or an open binary stream.
        include: `"test"`, `"simulated"` or both, to add those runs to the live ones.
        layout: `"csv"`, `"psych-ds"` or `"xlsx"`. Without it, the one that suits `out`.
        table: only this table, such as `"trials"`.
        identities: add the table of recruiters' ids.
        demographics: add Prolific's demographics, once they have been joined.

    >>> daxlab.export_study("demo", "data", include="simulated")  # doctest: +SKIP
    """
    others: list[Rehearsal] = each_of(include)
    if not set(others) <= {"test", "simulated"}:
        raise InputError(f'include takes "simulated", "test" or a list of both, not {include!r}.')
    name = study_name(fspath(study))
    with open_to_read() as database:
        return export.export_study(
            database,
            name,
            Path(out) if isinstance(out, str | PathLike) else out,
            ("live", *others),
            layout=layout,
            table=table,
            identities=identities,
            demographics=demographics,
        )
