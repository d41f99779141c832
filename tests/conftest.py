import os
import secrets

import pytest
from click.testing import CliRunner
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect, sync_playwright
from sqlalchemy import create_engine, make_url

from daxlab.cli import main
from daxlab.store.database import open_database
from daxlab.web import create_app
from tests.support.chromium import HEADLESS_SHELL, keep_to_loopback
from tests.support.server import Server

# Without bytecode, every command that a test starts would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


def lacking(what):
    """What may be missing on a laptop must be there under `.ci/run`, which installs it."""
    (pytest.fail if os.environ.get("DAXLAB_TEST_EVERYTHING") else pytest.skip)(what)


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DAXLAB_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.delenv("DATABASE_URL", raising=False)


@pytest.fixture
def postgres(_own_data_folder, monkeypatch):
    """Points DATABASE_URL at a new, empty PostgreSQL database."""
    if not (server := os.environ.get("DAXLAB_TEST_POSTGRES")):
        lacking("DAXLAB_TEST_POSTGRES does not name a PostgreSQL server to test on")
    name = f"daxlab_test_{secrets.token_hex(6)}"
    url = make_url(server).set(drivername="postgresql+psycopg")
    admin = create_engine(url, isolation_level="AUTOCOMMIT")
    with admin.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        monkeypatch.setenv("DATABASE_URL", url.set(database=name).render_as_string(hide_password=False))
        yield
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    admin.dispose()


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request):
    """Runs the test once on each kind of database."""
    if request.param == "postgres":
        request.getfixturevalue("postgres")


@pytest.fixture
def database(either_database):
    opened = open_database()
    yield opened
    opened.close()


@pytest.fixture
def client(database):
    app = create_app(database)
    app.testing = True
    return app.test_client()


@pytest.fixture
def daxlab():
    """Runs a command in this process, and checks that it succeeds or, if it `fails`, does so cleanly."""

    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run


@pytest.fixture
def serve(_own_data_folder):
    """Starts `daxlab serve` with these arguments, and stops it after the test."""
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    try:
        launched = playwright.chromium.launch(**HEADLESS_SHELL)
    except PlaywrightError as error:
        (pytest.fail if os.environ.get("CI") else lacking)(
            f"Chromium cannot start, which `make test` would arrange: {error}"
        )
    yield launched
    launched.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a new profile that reaches loopback only. An error in any page fails the test."""
    contexts, errors = [], []

    def note(message):
        if "Content Security Policy" in message.text or "refused an event" in message.text:
            errors.append(message.text)

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 650}, **options})
        context.set_default_timeout(PATIENCE_MS)
        keep_to_loopback(context)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("console", note)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
