"""A form that is sent twice acts once, and the reply that the browser shows is the true one."""

import io
import re
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select

from daxlab.store.console.accounts import add_account
from daxlab.store.console.tables import Job, Pass
from daxlab.store.tables import Base
from daxlab.web.console import jobs
from tests.console.researcher import PASSWORD, TINY, Browser, database_of, take_part, text_of
from tests.support.studies import HEADER, READING


def hidden_fields(browser, page, action):
    form = re.search(rf'action="{re.escape(action)}".*?</form>', browser.get(page).text, re.S)[0]
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))


def double_click(browser, page, action, file=None, **fields):
    """Both go at once with the same cookie. The browser never sees the first reply."""
    fields |= hidden_fields(browser, page, action)
    lost = browser.client.application.test_client()
    lost.set_cookie("daxlab_console", browser.client.get_cookie("daxlab_console", path="/console").value)

    def send(client):
        upload = {"file": (io.BytesIO(file[1].encode()), file[0])} if file else {}
        return client.post(action, data=fields | upload)

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(send, lost)
        shown = send(browser.client)
    assert (first.result().status_code, first.result().location) == (shown.status_code, shown.location)
    return browser.get(shown.location, follow_redirects=True)


def count(app, table, **where):
    with database_of(app).reading() as session:
        return session.scalar(select(func.count()).select_from(table).filter_by(**where))


def test_a_simulation_starts_once_for_each_showing_of_the_form(app, database, owner, monkeypatch):
    monkeypatch.setattr(jobs, "_queue", lambda database, job, command, *_: command.close())
    for started in (1, 2):
        double_click(owner, f"{TINY}/try", f"{TINY}/simulate", participants=3)
        assert count(app, Job) == started


def test_one_token_is_made_and_shown_once_and_never_stored(app, database, owner):
    page = double_click(owner, f"{TINY}/data", f"{TINY}/data/tokens")
    secret = re.search(r"token=([\w-]+)", page.text)[1]
    assert count(app, Pass, purpose="download") == 1
    assert app.test_client().get(f"{TINY}/data/none.csv?token={secret}").status_code == 404
    assert secret not in owner.get(page.request.path).text
    with owner.client.session_transaction(path="/console") as cookie:
        sign_in = cookie["_user_id"]
    with database.reading() as session:
        stored = repr([session.execute(select(table)).all() for table in Base.metadata.sorted_tables])
    assert (secret in stored, sign_in in stored) == (False, False)


def test_an_upload_that_worked_says_so(owner):
    page = double_click(owner, "/console", "/console/upload", file=("new.toml", HEADER + READING))
    assert "Added new as a draft" in owner.outcome(page)


def test_an_erasure_that_worked_says_so(app, database, owner):
    name = take_part(app).participant
    page = f"{TINY}/participants/{name}"
    assert f"{name} is erased" in text_of(double_click(owner, page, f"{page}/erasure", confirm=name))


def test_a_one_time_link_that_worked_is_not_called_spent(app):
    link = f"/console/welcome?token={add_account(database_of(app), 'bo')}"
    page = double_click(Browser(app), link, link, password=PASSWORD, again=PASSWORD)
    assert "Your password is saved" in text_of(page)


def test_signing_in_twice_signs_in(app, owner):
    browser = Browser(app)
    double_click(browser, "/console/sign-in", "/console/sign-in", name="ada", password=PASSWORD)
    assert browser.is_signed_in


def test_a_form_acts_again_after_another_form(app, owner):
    action = f"{TINY}/status"
    earlier_page = hidden_fields(owner, TINY, action)
    for status, answer in (("paused", 403), ("open", 200), ("paused", 403)):
        owner.client.post(action, data={**earlier_page, "status": status})
        assert app.test_client().get("/s/tiny").status_code == answer
