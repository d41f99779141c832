import pytest

from daxlab.store.database import open_database
from daxlab.store.links import sign_link
from daxlab.store.studies import add_study
from tests.support.server import Server
from tests.support.studies import BETS, study_from, write_study


@pytest.fixture(scope="package")
def _shared_server(tmp_path_factory):
    home = tmp_path_factory.mktemp("shared")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DAXLAB_HOME", str(home))
        patch.delenv("DATABASE_URL", raising=False)
        server = Server(write_study(home, BETS), "--workers", 1)
    yield server, home
    server.stop()
    assert server.errors == ""


class Offered:
    def __init__(self, base, name, token):
        self.name, self.link = name, f"{base}/s/{name}"
        self._token = token

    def test_link(self, speed=40):
        return f"{self.link}?token={self._token}&speed={speed}"


@pytest.fixture
def offer(_shared_server, _own_data_folder, monkeypatch, tmp_path):
    """Adds a study of these parts to a server that the browser tests share."""
    server, home = _shared_server
    monkeypatch.setenv("DAXLAB_HOME", str(home))
    database = open_database()

    def add(*parts):
        add_study(database, study_from(*parts, name=tmp_path.name))
        return Offered(server.url, tmp_path.name, sign_link(database, tmp_path.name, "test"))

    yield add
    database.close()


@pytest.fixture
def stage(tmp_path_factory):
    """A stage with this trial table, whose objects stay in their places."""

    def write(table, *keys):
        path = tmp_path_factory.mktemp("tables") / "trials.csv"
        path.write_text(table, encoding="utf-8")
        usual = (
            f"name = '{path.parent.name}'\ntrials = '{path}'\nshuffle_objects = false\nshuffle_words = false"
        )
        return "\n".join(["[[block.stage]]", usual, *keys, ""])

    return write
