"""Stimuli come one or several to a request, and are sent again from memory."""

import io

import pytest
from sqlalchemy import event, insert

from daxlab.materials.stimulus import MOST_IN_A_SET
from daxlab.store.database import open_database
from daxlab.store.studies import add_study
from daxlab.store.tables import StoredStimulus
from daxlab.web import create_app, stimuli
from tests.support.studies import learning, study_from


@pytest.fixture
def served(either_database):
    database, loaded, queries = open_database(), study_from(learning()), []
    client = create_app(database).test_client()
    event.listen(database.engine, "before_cursor_execute", lambda *_: queries.append(1))
    yield database, loaded, client, queries
    database.close()


def unpacked(response):
    assert response.content_length == len(response.data)
    body, files = io.BytesIO(response.data), []
    while label := body.read(stimuli.LABEL_BYTES):
        media_type, size = label.decode().split()
        files.append((media_type, body.read(int(size))))
    return files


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


def test_a_set_has_its_files_in_the_order_asked_for(served):
    database, loaded, client, queries = served
    add_study(database, loaded)
    digests = list(loaded.stimuli)[::-20]
    expected = [(loaded.stimuli[each].media_type, loaded.stimuli[each].content) for each in digests]
    assert len({media_type for media_type, _ in expected}) == 2
    path = f"/media/set/{','.join(f'{each}.ending' for each in digests)}"
    assert unpacked(client.get(path)) == expected
    queries.clear()
    assert unpacked(again := client.get(path)) == expected
    assert queries == []
    assert "immutable" in again.headers["Cache-Control"]
    assert again.mimetype == "application/octet-stream"


def test_a_set_is_refused_whole(served):
    database, loaded, client, _ = served
    add_study(database, loaded)
    with database.transaction() as connection:
        connection.execute(
            insert(StoredStimulus), {"digest": "d", "media_type": "text/html", "content": b"x"}
        )
    digests = list(loaded.stimuli)
    asked = ([digests[0], "d"], [digests[0], "unknown"], digests[:1] * 2, digests[: MOST_IN_A_SET + 1])
    replies = [client.get(f"/media/set/{','.join(each)}") for each in asked]
    assert [reply.status_code for reply in replies] == [404, 404, 400, 400]
    assert {reply.headers["Cache-Control"] for reply in replies} == {"no-store"}
    assert client.get("/media/d").status_code == 404


def test_memory_is_bounded(served, monkeypatch):
    database, loaded, client, queries = served
    add_study(database, loaded)
    digests = list(loaded.stimuli)[:6]
    contents = [loaded.stimuli[each].content for each in digests]
    monkeypatch.setattr(stimuli, "MOST_KEPT_BYTES", sum(map(len, contents[3:])))
    assert [content for _, content in unpacked(client.get(f"/media/set/{','.join(digests)}"))] == contents
    queries.clear()
    assert client.get(f"/media/{digests[3]}").data == contents[3]
    assert queries == []
    assert client.get(f"/media/{digests[2]}").data == contents[2]
    assert queries == [1]
