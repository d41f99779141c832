"""The rows kept from a run's end are used, and never when they could be out of date."""

import pytest
from sqlalchemy import delete, func, insert, select

from daxlab.store import rendered
from daxlab.store.endings import erase
from daxlab.store.tables import RenderedRun, StoredEvent
from tests.export.sample import open_study, take_part
from tests.support.studies import exported


@pytest.fixture
def visitor(database, client):
    open_study(database)
    return take_part(client)


@pytest.fixture
def renders(visitor, monkeypatch):
    """The runs whose rows have been worked out from the log since."""
    records, render = [], rendered.render
    monkeypatch.setattr(rendered, "render", lambda record: records.append(record) or render(record))
    return records


def test_kept_rows_are_used_and_equal_those_from_the_log(database, renders):
    kept = exported()
    assert renders == []
    with database.transaction() as connection:
        connection.execute(delete(RenderedRun))
    assert exported() == kept
    assert len(renders) == 1


def test_rows_kept_in_another_format_are_worked_out_again_once(renders, monkeypatch):
    before = exported()
    monkeypatch.setattr(rendered, "FORMAT", rendered.FORMAT + 1)
    assert (exported(), len(renders)) == (before, 1)
    assert (exported(), len(renders)) == (before, 1)


def test_a_late_event_is_exported(visitor):
    visitor.save(visitor.events[0] | {"sequence": 999})
    assert [row["trial"] for row in exported()["training"]] == [*"1234561"]


def test_so_is_an_event_that_reached_the_log_in_any_other_way(database, visitor):
    with database.transaction() as connection:
        first = connection.execute(select(StoredEvent).filter_by(block=0, step=0)).mappings().one()
        connection.execute(insert(StoredEvent), {**first, "sequence": 999})
    assert len(exported()["training"]) == 7


def test_they_are_erased_with_the_run_even_while_an_export_renews_them(database, visitor, monkeypatch):
    def kept():
        with database.reading() as session:
            return session.scalar(select(func.count()).select_from(RenderedRun))

    assert kept() == 1
    monkeypatch.setattr(rendered, "FORMAT", rendered.FORMAT + 1)
    with database.reading() as session:
        for _ in rendered.read_rendered(database, session):
            erase(database, visitor.token)
    assert kept() == 0
