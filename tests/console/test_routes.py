"""Every route is for participants, or refuses whoever should not have it."""

import subprocess
import sys

import pytest

from daxlab.store.console.payments import make_list
from daxlab.web import create_app
from tests.console.researcher import TINY, Browser, Researcher, database_of, prolific_link, take_part, text_of
from tests.support.visitor import Visitor

# A run's own pages need its secret address, and the rest of these hold nobody's data.
FOR_PARTICIPANTS = {"static", "public", "entry", "run", "player", "stimuli", "bundles", "own_tasks"}
OPEN = {"console.signing_in.sign_in"}
NEEDING_A_TOKEN = {"console.signing_in.welcome", "console.downloads.by_token"}
READ_ONLY = {
    *("watching.progress", "watching.results", "participants.everyone", "participants.one"),
    *("studies.versions", "downloads.overview", "downloads.export", "downloads.one_table"),
    *("downloads.make_token", "downloads.revoke_token", "downloads.report", "sharing.people"),
    "sessions.overview",
}


@pytest.fixture
def run(app, owner):
    run = take_part(app, prolific_link(1))
    make_list(database_of(app), "tiny", "approve", "prolific", "ada")
    return run


def requests(app, run):
    """Each method of each route that is not for participants, at an address where there is something."""
    values = {"study_name": "tiny", "participant": run.participant, "number": 1, "job_id": 1, "table": "bets"}
    values |= {"template": "demo", "path": "study.toml"}
    for rule in app.url_map.iter_rules():
        if rule.endpoint.partition(".")[0] not in FOR_PARTICIPANTS:
            path = app.url_map.bind("localhost").build(rule.endpoint, {k: values[k] for k in rule.arguments})
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                yield rule.endpoint, method, path


def send(browser, method, path):
    return browser.post(path, follow=False) if method == "POST" else browser.get(path)


def test_every_route_is_for_participants_or_refuses_the_signed_out(app, run):
    stranger, walked = Browser(app), list(requests(app, run))
    assert len(walked) > 30
    for endpoint, method, path in walked:
        response = send(stranger, method, path)
        if endpoint in NEEDING_A_TOKEN:
            assert response.status_code == 403, path
        elif endpoint not in OPEN:
            assert response.status_code == 303, path
            assert response.location.startswith("/console/sign-in"), path


def test_another_account_finds_nothing_of_the_study(app, run):
    other = Researcher(app, "bo")
    for endpoint, method, path in requests(app, run):
        if path.startswith(TINY) and endpoint not in NEEDING_A_TOKEN:
            assert send(other, method, path).status_code == 404, path
    assert "tiny" not in other.get("/console").text
    assert text_of(other.get(TINY)) == text_of(other.get("/console/studies/none"))


def test_a_reader_changes_nothing_and_sees_no_ids_or_secrets(app, owner, run):
    reader = Researcher(app, "bo", "read-only")
    secrets = ("person001", "session001", "project1", run.code, run.token, "token=")
    for endpoint, method, path in requests(app, run):
        if not path.startswith(TINY) or endpoint in NEEDING_A_TOKEN:
            continue
        with send(reader, method, path) as response:
            if endpoint.removeprefix("console.") not in READ_ONLY:
                assert response.status_code == 403, path
            elif method == "GET" and not endpoint.endswith(("export", "report")):
                assert response.status_code == 200, path
                assert not [secret for secret in secrets if secret in response.text], path
    assert reader.get(f"{TINY}/data/export?format=csv&identities=on").status_code == 403
    assert reader.get(f"{TINY}/data/tables/identities.csv").status_code == 404
    page = owner.get(f"{TINY}/participants/{run.participant}").text
    assert [secret for secret in secrets if secret in page] == [
        "person001",
        "session001",
        "project1",
        run.code,
    ]


def test_every_form_needs_its_csrf_token(app, owner, run):
    for _, method, path in requests(app, run):
        if method == "POST":
            for token in ("", Browser(app).csrf_token()):
                response = owner.client.post(path, data={"csrf_token": token})
                assert (response.status_code, "has expired" in response.text) == (400, True), path


def test_participants_never_get_a_cookie(app):
    client = app.test_client()
    client.get("/")
    client.get("/s/tiny")
    Visitor(client).enrol().finish()
    assert client._cookies == {}
    assert "Vary" not in client.get("/s/tiny").headers


def test_the_cookie_stays_inside_the_console_under_a_sub_path(app, owner, monkeypatch):
    monkeypatch.setenv("DAXLAB_URL", "https://localhost/lab")
    client = create_app(database_of(app)).test_client()
    assert client.get("/lab/console/studies/tiny").location == "/lab/console/sign-in?next=/lab" + TINY
    attributes = set(client.get("/lab/console/sign-in").headers["Set-Cookie"].split("; ")[1:])
    assert attributes == {"Secure", "HttpOnly", "Path=/lab/console", "SameSite=Lax"}


def test_the_console_imports_none_of_the_numerical_stack():
    code = (
        "import sys, daxlab.web; from daxlab.web.console.recruiting import _learners; "
        "assert 'pursuit' in _learners(); "
        "print({'numba', 'scipy', 'polars', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
