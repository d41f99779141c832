"""The three servers: how each is set up, and the requests that a participant makes to it."""

import json
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import AbstractContextManager
from functools import cache, cached_property
from importlib.metadata import distributions
from pathlib import Path

from sqlalchemy import URL, func, select, update

from benchmarks.stored_runs import fill
from daxlab.simulation.over_http import set_paths
from daxlab.store.database import Database
from daxlab.store.studies import add_study
from daxlab.store.tables import Base, RenderedRun, Run, StoredPlans
from daxlab.studies import read_plans
from daxlab.tasks.base import Plan, SimulatedParticipant

from .client import FORM, USER_AGENT, Connection
from .processes import Cost, Server, Site
from .script import STUDY, compact, script, study

DEVICE = {"kind": "computer", "browser": USER_AGENT, "width": 1920, "height": 1080, "automated": False}


class Visit:
    """One daxlab participant's requests, stage by stage."""

    def __init__(self, database: Database, browser: Connection) -> None:
        self.database, self.browser = database, browser
        self.events = [step.event for step in script().steps]

    async def enrol(self) -> float:
        """Returns how long the consent took to be answered."""
        page = await self.browser.request("GET", f"/s/{STUDY}")
        visit = re.findall(r'name="visit" value="(\w+)"', page.body.decode())[0]
        reply = await self.browser.request("POST", f"/s/{STUDY}", f"answer=agree&visit={visit}", FORM)
        self.address = re.findall(r"Location: (\S+)", reply.head)[0]
        return reply.seconds

    async def open(self) -> list[list[str]]:
        """Returns each block's downloads."""
        await self.browser.request("GET", self.address)
        opened = await self.browser.request("POST", f"{self.address}/loads", compact(DEVICE))
        for step, heard in enumerate(self._sound_check().act(SimulatedParticipant(0))):
            self.events[step] = self.events[step] | {"data": heard.model_dump()}
        blocks = json.loads(opened.body)["blocks"]
        return [set_paths(block["view"].get("files", ())) for block in blocks]

    def _sound_check(self) -> Plan:
        """Only the database can tell a program which words it speaks. The other blocks are left unread."""
        query = select(StoredPlans.plans).join(Run).filter_by(token=self.address.removeprefix("/r/"))
        with self.database.engine.connect() as connection:
            stored = json.loads(connection.scalars(query).one())
        return read_plans(json.dumps(stored | {"plans": stored["plans"][:1]}))[0]

    async def save(self, start: int, stop: int) -> float:
        body = compact({"events": self.events[start:stop]})
        return (await self.browser.request("POST", f"{self.address}/events", body)).seconds

    async def finish(self) -> None:
        await self.browser.request("POST", f"{self.address}/finish", "{}")
        await self.browser.request("GET", self.address)


class Daxlab:
    name = "daxlab"

    def __init__(self, folder: Path, postgres: URL | None = None) -> None:
        folder.mkdir()
        variables = {"DAXLAB_HOME": str(folder)}
        if postgres:
            variables["DATABASE_URL"] = postgres.render_as_string(hide_password=False)
        self.site = Site(folder, variables=variables)
        self.database = Database(postgres or URL.create("sqlite", database=str(folder / "daxlab.sqlite")))
        self.database.set_up()
        add_study(self.database, study())
        self.downloads = [f"/static/{path}" for path in script().scripts] + script().sets

    def serving(self) -> AbstractContextManager[Server]:
        return self.site.daxlab_serve(STUDY)

    async def enrol(self, browser: Connection) -> float:
        seconds = await Visit(self.database, browser).enrol()
        # Waits for the plan, whose drawing would otherwise fall into the next measurement.
        await browser.request("GET", "/healthz")
        return seconds

    async def enrol_and_draw(self, browser: Connection) -> float:
        """On the same connection the run's page is answered only after the plan is drawn and stored."""
        visit = Visit(self.database, browser)
        return await visit.enrol() + (await browser.request("GET", visit.address)).seconds

    async def take_part(self, browser: Connection) -> None:
        visit = Visit(self.database, browser)
        await visit.enrol()
        await visit.open()
        for step in range(len(visit.events)):
            await visit.save(step, step + 1)
        await visit.finish()

    def count(self, table: type[Base]) -> int:
        with self.database.reading() as session:
            return session.scalars(select(func.count()).select_from(table)).one()

    def participants(self) -> int:
        return self.count(Run)

    def fill_to(self, participants: int) -> None:
        fill(self.database, participants - self.participants(), STUDY)
        with self.database.transaction() as connection:
            connection.execute(update(Run).filter_by(mode="simulated").values(mode="live"))

    def outdate_kept_rows(self) -> None:
        """As a new format does. The next export works every row out from the logs, and keeps it."""
        with self.database.transaction() as connection:
            connection.execute(update(RenderedRun).values(key="outdated"))

    def export(self, niceness: int = 0) -> Cost:
        shutil.rmtree(self.site.folder / "export", ignore_errors=True)
        return self.site.run("-m", "daxlab", "export", STUDY, "--out", "export", niceness=niceness)


class Peer:
    """Serves daxlab's joined scripts and its stimuli from Flask's static folder, a file to a request."""

    app: str

    def __init__(self, site: Site) -> None:
        self.site = site
        files = script().scripts | script().stimuli
        for name, content in files.items():
            (path := site.folder / "static" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self.downloads = [f"/static/{name}" for name in files]

    def serving(self) -> AbstractContextManager[Server]:
        return self.site.under_gunicorn(self.app)


class BareFlask(Peer):
    name, app = "bare Flask", "bare_flask:app"

    def __init__(self, folder: Path) -> None:
        super().__init__(Site(folder))
        self.site.run("-m", "bare_flask")
        self.bodies = [compact(step.event) for step in script().steps]

    async def take_part(self, browser: Connection) -> None:
        path = f"/trials/{secrets.token_hex(8)}"
        for body in self.bodies:
            await browser.request("POST", path, body)


class PsiTurk(Peer):
    name, app = "psiTurk", "in_psiturk:app"

    def __init__(self, folder: Path, environment: Path) -> None:
        super().__init__(Site(folder, psiturk_python(environment)))
        (example,) = environment.glob("lib/*/site-packages/psiturk/example/templates")
        shutil.copytree(example, folder / "templates")
        self.site.run("-m", "in_psiturk")

    @cached_property
    def bodies(self) -> list[str]:
        """Each save sends every trial so far, in the shape that its browser library gives them."""
        at, trials, bodies = 1_800_000_000_000, [], []
        events = [{"eventtype": "initialized", "value": None, "timestamp": at, "interval": 0}]
        about = {
            "useragent": USER_AGENT,
            "mode": "live",
            "questiondata": {"notes": "No"},
            "eventdata": events,
        }
        for number, step in enumerate(script().steps):
            trial = {"uniqueid": f"{'W' * 14}:{'A' * 30}", "current_trial": number, "dateTime": at}
            trials.append(trial | {"trialdata": step.shown | step.event["data"]})
            bodies.append(compact(about | {"currenttrial": number + 1, "data": trials}))
        return bodies

    async def _enter(self, browser: Connection) -> tuple[str, float]:
        worker, assignment = secrets.token_hex(7), secrets.token_hex(15)
        path = f"/exp?hitId=hit&assignmentId={assignment}&workerId={worker}&mode=live"
        reply = await browser.request("GET", path)
        assert worker.encode() in reply.body, "psiTurk answered with its error page"
        return f"{worker}:{assignment}", reply.seconds

    async def enrol(self, browser: Connection) -> float:
        return (await self._enter(browser))[1]

    async def take_part(self, browser: Connection) -> None:
        person, _ = await self._enter(browser)
        await browser.request("POST", "/inexp", f"uniqueId={person}", FORM)
        for body in self.bodies:
            await browser.request("PUT", f"/sync/{person}", body)
        await browser.request("GET", f"/complete?uniqueId={person}&mode=live")

    def fill_to(self, participants: int, *, with_data: bool) -> None:
        saved = json.dumps(json.loads(self.bodies[-1])) if with_data else ""
        self.site.run("-m", "in_psiturk", "fill", str(participants), given=saved)

    def export(self) -> Cost:
        return self.site.run("-m", "in_psiturk", "export")


@cache
def psiturk_python(environment: Path) -> str:
    """psiTurk from PyPI in its own environment, with daxlab's gunicorn in place of the one that it pins.

    The setproctitle that it pins stops that gunicorn from starting.
    """
    python = str(environment / "bin/python")
    if not environment.exists():
        subprocess.run([shutil.which("python3.11") or "python3.11", "-m", "venv", environment], check=True)
    ours = [f"{each.name}=={each.version}" for each in distributions() if each.name.startswith("gunicorn")]
    needed = (
        []
        if any(environment.glob("lib/*/site-packages/psiturk"))
        else [["psiturk==3.3.1", "cryptography<39"]]
    )
    for packages in (*needed, ["--no-deps", "setproctitle>=1.3", *ours]):
        install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages]
        subprocess.run(install, check=True, stdout=sys.stderr)
    return python
