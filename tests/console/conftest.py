import pytest
from werkzeug.security import generate_password_hash

from daxlab.store.console import accounts
from daxlab.store.database import open_database
from daxlab.store.studies import add_study
from daxlab.web import create_app
from daxlab.web.console import forecasts
from tests.console.researcher import STUDY, Researcher
from tests.support.studies import study_from


@pytest.fixture(autouse=True)
def _cheap_passwords(monkeypatch):
    """Hashing is slow on purpose. The browser's tests use the real thing."""
    monkeypatch.setattr(
        accounts, "generate_password_hash", lambda text: generate_password_hash(text, "pbkdf2:sha256:1")
    )


@pytest.fixture(autouse=True)
def _no_forecasts(request, monkeypatch):
    """Each takes a process of its own, so only the tests of predicted results let one start."""
    if not request.module.__name__.endswith("test_predicted_results"):
        monkeypatch.setattr(forecasts, "_compute", lambda database, version, command, *_: command.close())


@pytest.fixture
def sqlite():
    """For tests that start commands, which take too long to repeat on both databases."""
    opened = open_database()
    yield opened
    opened.close()


@pytest.fixture
def app(request):
    """Serves `tiny`, from both databases if the test asks for `database`."""
    database = request.getfixturevalue("database" if "database" in request.fixturenames else "sqlite")
    add_study(database, study_from(*STUDY))
    made = create_app(database)
    made.testing = True
    return made


@pytest.fixture
def owner(app):
    return Researcher(app, "ada")
