"""Stimuli are sent again from memory."""

import pytest
from sqlalchemy import event

from daxlab.store.database import open_database
from daxlab.store.studies import add_study
from daxlab.web import create_app, immutable
from tests.support.studies import learning, study_from


@pytest.fixture
def served():
    database, loaded, queries = open_database(), study_from(learning()), []
    client = create_app(database).test_client()
    event.listen(database.engine, "before_cursor_execute", lambda *_: queries.append(1))
    return database, loaded, client, queries


def test_a_stimulus_is_read_once_and_sent_the_same_each_time(served):
    database, loaded, client, queries = served
    digest, stimulus = next(iter(loaded.stimuli.items()))
    assert client.get(f"/media/{digest}").status_code == 404, "which must not be remembered"
    add_study(database, loaded)
    assert client.head(f"/media/{digest}").data == b"", "nor must this"
    first = client.get(f"/media/{digest}")
    queries.clear()
    again = client.get(f"/media/{digest}")
    assert queries == []
    assert first.data == again.data == stimulus.content
    assert (first.status, first.headers) == (again.status, again.headers)
    assert again.headers["Content-Security-Policy"].startswith("sandbox")
    assert client.post(f"/media/{digest}").status_code == 405


def test_memory_is_bounded(served, monkeypatch):
    database, loaded, client, queries = served
    add_study(database, loaded)
    digest, stimulus = max(loaded.stimuli.items(), key=lambda item: len(item[1].content))
    monkeypatch.setattr(immutable, "MOST_BYTES", 5 * len(stimulus.content))
    for ending in range(6):
        client.get(f"/media/{digest}.{ending}")
    queries.clear()
    assert client.get(f"/media/{digest}.5").data == stimulus.content
    assert queries == []
    assert client.get(f"/media/{digest}.0").data == stimulus.content
    assert queries == [1]
