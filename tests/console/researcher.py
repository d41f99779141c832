"""A researcher who uses the console through Flask's test client, and people for them to look at."""

import html
import io
import re
import time
import zipfile

from daxlab.store.console.accounts import add_account
from daxlab.store.console.members import grant
from daxlab.store.runs import find_run
from tests.support.studies import BETS, COMMENTS, learning
from tests.support.visitor import Visitor

PASSWORD = "correct horse battery"
STUDY = ("bonus = { finishing = 0.5, per_correct = 0.1 }", learning(), BETS, COMMENTS)
TINY = "/console/studies/tiny"


def database_of(app):
    return app.extensions["database"]


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def rows_of(response, label):
    """The cells of the table with this label."""
    body = re.search(rf'aria-label="{label}".*?<tbody>(.*?)</tbody>', response.text, re.S)[1]
    cells = (re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row, re.S) for row in body.split("</tr>")[:-1])
    return [[" ".join(html.unescape(re.sub(r"<[^>]+>", "", cell)).split()) for cell in row] for row in cells]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


class Browser:
    """Keeps cookies, and sends the CSRF token of the sign-in page with each form."""

    def __init__(self, app):
        self.client = app.test_client()
        self.get = self.client.get

    def csrf_token(self):
        page = self.get("/console/sign-in", headers={"X-Refresh": "1"})
        return re.search(r'name="csrf_token" value="([^"]+)"', page.text)[1]

    def post(self, path, follow=True, **fields):
        return self.client.post(
            path, data={"csrf_token": self.csrf_token(), **fields}, follow_redirects=follow
        )

    def sign_in(self, name="ada", password=PASSWORD, path="/console/sign-in"):
        return self.post(path, follow=False, name=name, password=password)

    def welcome(self, secret, name="", password=PASSWORD):
        return self.post(f"/console/welcome?token={secret}", name=name, password=password, again=password)

    @property
    def is_signed_in(self):
        return self.get("/console").status_code == 200


class Researcher(Browser):
    def __init__(self, app, name, role=None):
        super().__init__(app)
        assert self.welcome(add_account(database_of(app), name)).status_code == 200
        if role:
            grant(database_of(app), name, "tiny", role)

    def upload(self, path, name, content):
        return self.outcome(self.post(path, file=(io.BytesIO(content), name)))

    def outcome(self, page):
        """The text of a job's page, once it has ended."""
        while "data-refresh" in page.text:
            time.sleep(0.1)
            page = self.get(page.request.path)
        return text_of(page)


def prolific_link(number):
    return f"/s/tiny?PROLIFIC_PID=person{number:03}&STUDY_ID=project1&SESSION_ID=session{number:03}"


def take_part(app, link="/s/tiny", participant=None, steps=None, **fields):
    """The run of someone who finishes, or stops after so many steps."""
    visitor = Visitor(app.test_client(), link, participant).enrol(**fields)
    if steps is None:
        visitor.finish()
    elif steps:
        visitor.save(*visitor.events[:steps])
    with database_of(app).reading() as session:
        return find_run(session, visitor.token)
