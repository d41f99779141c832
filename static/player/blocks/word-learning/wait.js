// A wait before a stage. It runs from when it first began, on whichever page, and also while no page is open.

import { element, notice, say, show, sleep, tenths } from "../../screen.js";
import { speechFiles, tell } from "./speech.js";

/** @import {Block} from "./view.js" */

const TICK_MS = 250;

/**
 * @param {Block} block
 * @param {number} index
 * @param {boolean} hasSound Whether a click has started it on this page.
 */
export async function wait(block, index, hasSound) {
  const { view, speed } = block;
  const ms = view.steps[index].ms / speed;
  const earlierMs = block.progress.waited_ms?.[index];
  if (earlierMs === undefined) {
    block.record(index, { begun: true }, false);
    block.sendNow();
  }
  const elapsed = stopwatch(earlierMs === undefined ? 0 : earlierMs + performance.now() - block.openedAt);
  if (view.children && hasSound) await tell(block, "wait", speechFiles(block, ["wait"]));

  const bar = element("progress", { max: ms, "aria-label": say("wait_title") });
  const clock = element("span", { class: "countdown", role: "timer", dir: "ltr" });
  if (view.children) {
    const character = block.library.picture(view.character.rest);
    character.className = "character";
    show("wait", element("div", { class: "stage playroom" }, character, bar));
  } else notice("wait", say("wait_title"), [say("wait_prompt"), clock, bar], []);
  for (let left = ms - elapsed(); left > 0; left = ms - elapsed()) {
    const seconds = Math.ceil((left * speed) / 1000);
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    bar.value = ms - left;
    await sleep(Math.min(left, TICK_MS));
  }
  if (bar.isConnected) block.record(index, { waited_ms: tenths(elapsed()) });
}

/**
 * The page's clock can stop while a device sleeps, and the calendar's can be set back, so the later one counts.
 * @param {number} alreadyMs
 */
function stopwatch(alreadyMs) {
  const [byPage, byCalendar] = [performance.now(), Date.now()];
  return () => alreadyMs + Math.max(performance.now() - byPage, Date.now() - byCalendar);
}
