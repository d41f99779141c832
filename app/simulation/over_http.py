"""Model participants who enrol, fetch stimuli and save as a browser does, with one save for each step.

They run no script and never wait for a trial. Each of those who take part at once has a thread.
"""

import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from html import unescape
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from ..errors import InputError
from ..materials.stimulus import MOST_IN_A_SET
from ..store.rehearsal import rehearsed_events
from ..studies import read_plans
from .participants import DEVICE, ModelParticipant

RETRY_SECONDS = 60


class Browser:
    """One connection to a server. Like the player, it retries whatever may yet succeed."""

    def __init__(self, base_url: str) -> None:
        self.base = urlsplit(base_url)
        connections = {"http": HTTPConnection, "https": HTTPSConnection}
        try:
            self._connection = connections[self.base.scheme](self.base.netloc, timeout=20)
        except (KeyError, HTTPException):
            raise InputError(
                f"'{base_url}' is not a server's address, such as http://127.0.0.1:8000."
            ) from None

    def close(self) -> None:
        self._connection.close()

    def get(self, path: str) -> bytes:
        return self._request("GET", path, None, {})[0]

    def post(self, path: str, body: Any) -> Any:
        return json.loads(
            self._request("POST", path, json.dumps(body), {"Content-Type": "application/json"})[0]
        )

    def submit(self, path: str, form: dict[str, Any]) -> str:
        """Where the form redirects to."""
        return self._request(
            "POST", path, urlencode(form), {"Content-Type": "application/x-www-form-urlencoded"}
        )[1]

    def _request(
        self, method: str, path: str, body: str | None, headers: dict[str, str]
    ) -> tuple[bytes, str]:
        deadline, pause = time.monotonic() + RETRY_SECONDS, 0.02
        while True:
            try:
                self._connection.request(
                    method, self.base.path.rstrip("/") + path, body and body.encode(), headers
                )
                response = self._connection.getresponse()
                content = response.read()
            except (OSError, HTTPException) as error:
                self._connection.close()
                problem = str(error)
            else:
                if response.status < HTTPStatus.BAD_REQUEST:
                    return content, response.getheader("Location", "")
                cause = re.search(r'(?:"error":\s*"|role="alert">)([^"<]*)', content.decode(errors="replace"))
                problem = f"{response.status} {unescape(cause[1]) if cause else response.reason}"
                if response.status < HTTPStatus.INTERNAL_SERVER_ERROR and response.status != 429:
                    raise InputError(f"{self.base.geturl()} refused: {problem}")
            if time.monotonic() > deadline:
                raise InputError(f"{self.base.geturl()} did not answer for {RETRY_SECONDS} s: {problem}")
            time.sleep(pause := min(2 * pause, 2))


def set_paths(files: Sequence[str]) -> list[str]:
    """The requests that fetch these stimuli."""
    sets = (files[start : start + MOST_IN_A_SET] for start in range(0, len(files), MOST_IN_A_SET))
    return [f"/media/set/{','.join(each)}" for each in sets]


def take_part(browser: Browser, name: str, token: str, participant: ModelParticipant) -> None:
    entry = f"/s/{quote(name)}?{urlencode({'token': token, 'seed': participant.plan_seed})}"
    page = browser.get(entry).decode()
    if not (visit := re.search(r'name="visit" value="(\w+)"', page)):
        raise InputError(f"{browser.base.geturl()} did not show the consent page of {name}.")
    form = {"answer": "agree", "visit": visit[1]}
    if ages := re.search(r'data-ages="([\d ]+)"', page):
        participant.is_child = True
        form |= {"age_years": participant.random.choice(ages[1].split()), "language_exposure": "100"}
    run = f"/r/{browser.submit(entry, form).rpartition('/')[2]}"
    browser.get(run)
    opened = browser.post(f"{run}/loads", DEVICE.model_dump())
    if "plans" not in opened:
        raise InputError("That token is for test runs, not for simulated runs.")
    events = list(rehearsed_events(read_plans(opened["plans"]), participant, opened["load"]))
    for event in events:
        if event.step == 0:
            for path in set_paths(opened["blocks"][event.block]["view"].get("files", ())):
                browser.get(path)
        browser.post(f"{run}/events", {"events": [event.model_dump()]})
    browser.post(f"{run}/finish", {})
    browser.get(run)


def simulate_over_http(
    base_url: str, name: str, token: str, participants: Iterable[ModelParticipant], at_once: int = 1
) -> Iterator[None]:
    """Yields after each participant has finished. `token` signs a link for simulated runs."""

    def visit(participant: ModelParticipant) -> None:
        with closing(Browser(base_url)) as browser:
            take_part(browser, name, token, participant)

    with ThreadPoolExecutor(at_once) as pool:
        yield from pool.map(visit, participants)
