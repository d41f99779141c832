import re

import pytest
from sqlalchemy import update

from daxlab.store.console.accounts import MOST_TRIES, invite_first_account
from daxlab.store.console.tables import Pass, SignInTries
from daxlab.store.tables import Base
from tests.console.researcher import PASSWORD, TINY, Browser, Researcher, database_of, text_of


def secret_in(result):
    return re.search(r"/console/welcome\?token=(\S+)", result.output)[1]


def test_the_first_link_works_once_and_its_account_owns_what_was_served(app, database):
    first, second = invite_first_account(database), invite_first_account(database)
    browser = Browser(app)
    assert "needs 10 to" in text_of(browser.welcome(first, "Ada", "short"))
    assert "with no spaces" in text_of(browser.welcome(first, "Ada L"))
    assert "tiny" in text_of(browser.welcome(first, "Ada"))
    for secret in (first, second, ""):
        assert Browser(app).welcome(secret, "eve").status_code == 403
    assert invite_first_account(database) is None
    assert Browser(app).sign_in(" ADA ").status_code == 303


def test_a_link_expires(app, daxlab):
    secret = secret_in(daxlab("accounts", "add", "ada"))
    with database_of(app).transaction() as connection:
        connection.execute(update(Pass).values(until=1))
    assert "has expired" in text_of(Browser(app).welcome(secret))


@pytest.mark.parametrize("name", ["ada", "nobody"])
def test_tries_are_limited_for_each_name_whether_or_not_it_exists(app, database, owner, name):
    guesser = Browser(app)
    assert {guesser.sign_in(name, "a wrong guess").status_code for _ in range(MOST_TRIES)} == {403}
    refused = Browser(app).sign_in(name)
    assert (refused.status_code, "again in 15 minutes" in refused.text) == (429, True)
    assert owner.is_signed_in
    with database.transaction() as connection:
        connection.execute(update(SignInTries).values(until=1))
    assert Browser(app).sign_in().status_code == 303


def test_tries_are_limited_for_each_address(app, monkeypatch):
    monkeypatch.setattr("daxlab.web.throttle.monotonic", lambda: 0)
    browser = Browser(app)
    assert [browser.sign_in(f"name{n}").status_code for n in range(61)] == [403] * 60 + [429]


def test_no_password_secret_or_address_is_stored(app, owner):
    browser = Browser(app)
    browser.sign_in(PASSWORD)
    browser.sign_in()
    with browser.client.session_transaction("/console") as session:
        assert set(session) == {"_user_id", "_fresh"}
        secret = session["_user_id"]
    with database_of(app).reading() as reading:
        everything = str([reading.execute(table.select()).all() for table in Base.metadata.sorted_tables])
    assert not [text for text in (PASSWORD, secret, "127.0.0.1") if text in everything]


def test_changing_a_password_ends_the_other_sessions(app, database, owner):
    elsewhere, new = Browser(app), {"password": "something else", "again": "something else"}
    elsewhere.sign_in()
    assert "current password is wrong" in owner.post("/console/account", current="no", **new).text
    assert "differ" in owner.post("/console/account", current=PASSWORD, **new | {"again": "x"}).text
    assert elsewhere.is_signed_in
    owner.post("/console/account", current=PASSWORD, **new)
    assert (owner.is_signed_in, elsewhere.is_signed_in) == (True, False)
    assert (elsewhere.sign_in().status_code, elsewhere.sign_in("ada", "something else").status_code) == (
        403,
        303,
    )


def test_signing_out_ends_a_copy_of_the_cookie_too(app, owner):
    copy = Browser(app)
    cookie = owner.client.get_cookie("daxlab_console", path="/console")
    copy.client.set_cookie(cookie.key, cookie.value, path="/console")
    assert copy.is_signed_in
    owner.post("/console/sign-out")
    assert not copy.is_signed_in


@pytest.mark.parametrize(
    ("onward", "reached"),
    [
        (f"{TINY}/results?mode=test", f"{TINY}/results?mode=test"),
        ("//example.org/console/x", "/console"),
        ("https://example.org", "/console"),
        ("/console/../s/tiny", "/console"),
    ],
)
def test_signing_in_leads_only_into_the_console(app, owner, onward, reached):
    assert Browser(app).sign_in(path=f"/console/sign-in?next={onward}").location == reached


def test_a_reset_ends_everything_until_its_link_is_used(app, database, owner, daxlab):
    secret = secret_in(daxlab("accounts", "reset", "ada", "--url", "https://lab.test/"))
    assert (owner.is_signed_in, Browser(app).sign_in().status_code) == (False, 403)
    assert "not set" in daxlab("accounts", "list").output
    assert "tiny" in text_of(Browser(app).welcome(secret, "another-name"))
    assert re.search(r"ada +set +tiny \(owner\)", daxlab("accounts", "list").output)


def test_sharing_a_study_and_handing_it_over(app, database, owner, daxlab):
    bo = Researcher(app, "bo")
    assert "already an account" in daxlab("accounts", "add", "Bo", fails=True).output
    assert "Did you mean 'ada'" in daxlab("accounts", "grant", "adda", "tiny", fails=True).output
    assert "only owner of tiny" in daxlab("accounts", "remove", "ada", fails=True).output
    assert "only owner" in daxlab("accounts", "grant", "ada", "tiny", fails=True).output
    for role, status in (("read-only", 403), ("none", 404), ("owner", 200)):
        daxlab("accounts", "grant", "bo", "tiny", "--role", role)
        assert (bo.get(f"{TINY}/payments").status_code, owner.get(f"{TINY}/payments").status_code) == (
            status,
            200,
        )
    daxlab("accounts", "remove", "ada")
    assert (owner.is_signed_in, bo.is_signed_in) == (False, True)


def test_a_shell_can_set_the_status_and_print_the_links(app, daxlab):
    printed = daxlab("study", "tiny", "--status", "paused", "--url", "http://localhost").output
    assert printed.startswith("tiny, version 1, paused")
    assert "Prolific: http://localhost/s/tiny?PROLIFIC_PID={{%PROLIFIC_PID%}}&" in printed
    client, token = app.test_client(), re.search(r"Simulation token: (\S+)", printed)[1]
    assert (client.get("/s/tiny").status_code, client.get(f"/s/tiny?token={token}").status_code) == (403, 200)
