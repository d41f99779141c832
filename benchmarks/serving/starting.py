"""How many requests Chromium makes to start the study."""

from collections import Counter

from playwright.sync_api import sync_playwright

from tests.support.chromium import CHROMIUM
from tests.support.starting import requests_to_start

from .contestants import Daxlab
from .script import STUDY
from .table import Line

KINDS = {"static": "scripts and style sheets", "media": "for stimuli"}


def starting(daxlab: Daxlab) -> list[Line]:
    with daxlab.serving() as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(**CHROMIUM).new_page()
        paths = requests_to_start(page, f"http://127.0.0.1:{server.port}/s/{STUDY}")
    kinds = Counter(KINDS.get(path.split("/")[1], "pages and saves") for path in paths)
    each = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    return [Line("Requests to start, in Chromium", f"{len(paths)}: {each}", "", len(paths), at_most=25)]
