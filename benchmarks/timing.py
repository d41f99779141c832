"""Rendered sound and pictures over a block of Experiment 3, in daxlab and jsPsych side by side, and then
over trials that take a response to each word, in daxlab alone.

Run `npm ci`, then `python -m benchmarks.timing` in the checkout. Each slowdown takes about 9 minutes.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import click
import numpy as np
from playwright.sync_api import Page, Playwright, Route, sync_playwright

from tests.browser.test_taking_part import assert_holds_the_clicks
from tests.support.chromium import CHROMIUM, keep_to_loopback
from tests.support.participant import Participant, wait_until_saved
from tests.support.server import Server
from tests.support.studies import exported, write_study
from tests.support.tap import Rendered, attach_tap, clear_tap

STUDY = "kachergis2017-exp3"
TRIALS, PAIRS = 36, 18
FRAME_MS = 1000 / 60
WORDS_PER_TRIAL, LEAD_MS, MARK_MS = 4, 2000, 250
# Longer than any word, so that each click finds silence.
THINKING_MS = 1000
RESPONDING = f"""
[[block]]
kind = "word-learning"

[[block.stage]]
pairs = {PAIRS}
frequency = 6
pairs_per_trial = {WORDS_PER_TRIAL}
respond = "choose"
timing.lead_ms = {LEAD_MS}
mark_ms = {MARK_MS}
"""
RESPONDING_TRIALS = 12
CHECKOUT = Path(__file__).parents[1]

Steps = list[dict[str, Any]]
Figures = dict[str, str]


@contextmanager
def tapped_page(playwright: Playwright) -> Iterator[Page]:
    """In a browser of its own, so that the two players share no thread."""
    with playwright.chromium.launch(**CHROMIUM) as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 650})
        keep_to_loopback(page.context)
        attach_tap(page)
        yield page


def open_daxlab(participant: Participant, base: str) -> tuple[list[str], Steps]:
    """Goes as far as the first block's Start button, and returns that block's files and watched trials."""
    with participant.page.expect_response("**/loads") as opened:
        participant.consent(f"{base}/s/{STUDY}")
    view = next(block["view"] for block in opened.value.json()["blocks"] if block["kind"] == "word-learning")
    participant.go_until("training-intro")
    files = [stimulus["file"] for stimulus in view["stimuli"]]
    return files, [step for step in view["steps"] if step["type"] == "watch"]


def open_jspsych(page: Page, base: str, files: list[str], steps: Steps) -> None:
    def from_checkout(route: Route) -> None:
        route.fulfill(path=CHECKOUT / urlsplit(route.request.url).path.lstrip("/"))

    for folder in ("node_modules", "benchmarks"):
        page.route(f"{base}/{folder}/**", from_checkout)
    page.goto(f"{base}/benchmarks/jspsych/index.html")
    page.evaluate("([files, steps]) => train(files, steps)", [files, steps])
    page.get_by_role("button", name="Start").wait_for()


def spread(errors: np.ndarray) -> str:
    return f"{errors.mean():+.2f}, {errors.std():.2f}, {np.abs(errors).max():.2f}"


def against_plan(rendered: Rendered, steps: Steps) -> Figures:
    starts = np.cumsum([0] + [step["ms"] for step in steps[:-1]])
    onsets = np.array([step["onsets_ms"] for step in steps])
    planned = (starts[:, None] + onsets).ravel()
    words, pictures = rendered.words[: planned.size], rendered.pictures[: len(steps)]
    if (len(words), len(pictures)) != (planned.size, len(steps)):
        raise click.ClickException(f"Only {len(words)} words and {len(pictures)} trials were rendered.")
    late, late_by_page = words - planned, rendered.on_page_clock(words) - planned
    # Each trial is judged against its own first word, so that drift is not counted twice.
    picture_errors = rendered.on_audio_clock(pictures) - (words[:: onsets.shape[1]] - onsets[:, 0])
    return {
        "Error between word onsets: mean, SD, worst": spread(np.diff(late)),
        "The same on the page's clock": spread(np.diff(late_by_page)),
        "Drift, first word to last": f"{late[-1] - late[0]:+.2f}",
        "Drift on the page's clock": f"{late_by_page[-1] - late_by_page[0]:+.1f}",
        "Picture error: mean, SD, worst": spread(picture_errors),
        "Pictures within one frame": f"{(np.abs(picture_errors) <= FRAME_MS).sum()} of {len(steps)}",
    }


def against_export(rendered: Rendered, rows: list[dict[str, str]]) -> Figures:
    shown = np.array([row["observed_onset_ms"] for row in rows], float)
    heard = np.array([row["observed_word_onsets_ms"].split() for row in rows], float)
    pictures = rendered.pictures[: len(rows)]
    words = rendered.on_page_clock(rendered.words[: heard.size]).reshape(heard.shape)
    return {
        "Exported minus measured picture onset": spread(shown - rendered.on_audio_clock(pictures)),
        "Exported minus measured word onset": spread(heard - (words - pictures[:, None])),
    }


def finish_block(participant: Participant) -> Figures:
    participant.go_until("training-intro")
    wait_until_saved(participant.page)
    responses = exported(STUDY, ["live"])["responses"]
    assert_holds_the_clicks(responses, participant)
    assert len(responses) == PAIRS
    assert sorted(int(row["exposures"]) for row in responses) == [3] * 6 + [6] * 6 + [9] * 6
    return {"Test choices exported as clicked": f"{len(responses)} of {len(participant.choices)}"}


def compare(playwright: Playwright, slowdown: int, trials: int) -> dict[str, Figures]:
    with ExitStack() as stack:
        os.environ["DAXLAB_HOME"] = stack.enter_context(TemporaryDirectory())
        server = Server(STUDY, "--workers", 1)
        stack.callback(server.stop)
        ours, theirs = (stack.enter_context(tapped_page(playwright)) for _ in range(2))
        participant = Participant(ours)
        files, steps = open_daxlab(participant, server.url)
        steps = steps[:trials]
        open_jspsych(theirs, server.url, files, steps)
        for page in (ours, theirs):
            clear_tap(page)
            slow_down(page, slowdown)
        # Half a second apart, neither player changes its screen while the other does.
        for page in (ours, theirs):
            page.get_by_role("button", name="Start").click()
            page.wait_for_timeout(500)
        ours.wait_for_timeout(sum(step["ms"] for step in steps) + 1000)
        theirs.wait_for_selector("#trained")
        load = {"Load average, last 5 minutes": f"{os.getloadavg()[1]:.1f}"}
        our_output, their_output = Rendered(ours), Rendered(theirs)
        theirs.close()
        rows = exported(STUDY, ["live"])["training"][:trials]
        if [(int(row["trial"]), row["interrupted"]) for row in rows] != [(n + 1, "0") for n in range(trials)]:
            raise click.ClickException("daxlab paused the block. Run again on a quieter machine.")
        figures = against_plan(our_output, steps) | against_export(our_output, rows)
        if trials == TRIALS:
            figures |= finish_block(participant)
    theirs_figures = against_plan(their_output, steps)
    return {heading("daxlab", slowdown): figures | load, heading("jsPsych", slowdown): theirs_figures | load}


def respond(playwright: Playwright, slowdown: int, trials: int) -> dict[str, Figures]:
    """Each word of each trial is followed by a real click, which starts the next."""
    with TemporaryDirectory() as home, ExitStack() as stack:
        os.environ["DAXLAB_HOME"] = home
        server = Server(write_study(home, RESPONDING, name="responding"), "--workers", 1)
        stack.callback(server.stop)
        page = stack.enter_context(tapped_page(playwright))
        Participant(page).consent(f"{server.url}/s/responding").go_until("training-intro")
        clear_tap(page)
        slow_down(page, slowdown)
        page.get_by_role("button", name="Start").click()
        for _ in range(trials * WORDS_PER_TRIAL):
            page.wait_for_selector("button.tile:enabled, [data-screen=paused]")
            if page.locator("[data-screen=paused]").count():
                raise click.ClickException("daxlab paused the block. Run again on a quieter machine.")
            page.wait_for_timeout(THINKING_MS)
            page.locator(".tile").first.click()
        wait_until_saved(page)
        rows = exported("responding", ["live"])["trials"]
        return {heading("daxlab", slowdown): against_responses(Rendered(page), rows)}


def against_responses(rendered: Rendered, rows: list[dict[str, str]]) -> Figures:
    def by_trial(values: Any) -> np.ndarray:
        return np.array(values[: len(rows)], float).reshape(-1, WORDS_PER_TRIAL)

    words, clicks = by_trial(rendered.on_page_clock(rendered.words)), by_trial(rendered.clicks)
    pictures = rendered.pictures[: len(words)]
    onsets, rts = (by_trial([row[column] for row in rows]) for column in ("word_onset_ms", "rt_ms"))
    lead_errors = words[:, 0] - pictures - LEAD_MS
    return {
        "Error from pictures to first word: mean, SD, worst": spread(lead_errors),
        "First words within one frame": f"{(np.abs(lead_errors) <= FRAME_MS).sum()} of {len(words)}",
        "Exported minus measured word onset": spread(onsets - (words - pictures[:, None])),
        "Exported minus measured response time": spread(rts - (clicks - words)),
        "From a click to the next word, beyond `mark_ms`": spread(words[:, 1:] - clicks[:, :-1] - MARK_MS),
        "From a click to the next trial, beyond `mark_ms`": spread(pictures[1:] - clicks[:-1, -1] - MARK_MS),
    }


def slow_down(page: Page, slowdown: int) -> None:
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})


def heading(player: str, slowdown: int) -> str:
    return f"{player}, idle" if slowdown == 1 else f"{player}, slowed {slowdown}x"


def print_table(title: str, columns: dict[str, Figures]) -> None:
    print(f"| {title}; times in ms | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(figures.get(name, '') for figures in columns.values())} |")


@click.command(help=__doc__)
@click.option("--trials", type=click.IntRange(2, TRIALS), default=TRIALS, help="Stop after so many.")
@click.option("--slowdown", "slowdowns", type=click.IntRange(1), multiple=True, default=(1, 6))
def main(trials: int, slowdowns: tuple[int, ...]) -> None:
    os.environ.pop("DATABASE_URL", None)
    watched: dict[str, Figures] = {}
    responded: dict[str, Figures] = {}
    responding_trials = min(trials, RESPONDING_TRIALS)
    with sync_playwright() as playwright:
        # One after another, because Chromium slows a page by keeping a core busy.
        for slowdown in slowdowns:
            watched |= compare(playwright, slowdown, trials)
            responded |= respond(playwright, slowdown, responding_trials)
    print_table(f"{trials} trials", watched)
    print()
    print_table(f"{responding_trials} trials of {WORDS_PER_TRIAL} responses", responded)


if __name__ == "__main__":
    main()
