// Shows a lab's own task in a sandboxed frame, and saves what static/own-task/bridge.js reports from it.

import { element, notice, say, show } from "../screen.js";

/**
 * @typedef {object} View
 * @property {string} manifest
 * @property {string} page
 * @property {Record<string, string>} cell
 * @property {number} seed
 * @property {object} input
 * @property {number} piece_characters
 */
/** @typedef {import("../block.js").Block<View>} Block */

const SANDBOX = "allow-scripts allow-forms allow-modals allow-pointer-lock";
const OPENING_PATIENCE_MS = 20_000;
const FINISHING_PATIENCE_MS = 3000;
// A task that sends people back to a recruiter has ended. The study's own exit does that instead.
const RECRUITER =
  /^https:\/\/([\w-]+\.)*(prolific\.(com?|ac)|mturk\.com|cloudresearch\.com|sona-systems\.com)(\/|$)/;

/** @param {Block} block */
export async function play(block) {
  if (await playTask(block)) return block.record(0, { finished: true });
  const choices = [say("try_again"), say("leave")];
  while (await notice("not-loaded", say("own_task_failed"), [say("loading_advice")], choices)) {
    await block.leave();
  }
  // Each attempt has a page load of its own.
  location.reload();
  await new Promise(() => {});
}

/** @param {View} view */
function taskFrame({ manifest, page, cell, seed, input }) {
  const path = page.split("/").map(encodeURIComponent).join("/");
  return element("iframe", {
    src: `../task/${manifest}/${path}?${new URLSearchParams({ ...cell, seed: String(seed) })}`,
    name: JSON.stringify({ cell, seed, input }),
    title: say("own_task_title"),
    sandbox: SANDBOX,
    allow: "autoplay *; fullscreen *",
    // This page's address is the run's secret.
    referrerpolicy: "no-referrer",
  });
}

/**
 * @param {Block} block
 * @returns {Promise<boolean>} Whether the task finished, rather than failing to open or leaving its folder.
 */
function playTask(block) {
  const frame = taskFrame(block.view);
  Object.assign(frame.style, { flex: "1", border: "0", background: "white", colorScheme: "light" });
  const trials = new TrialSaver(block);
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {Promise<boolean>} */
  const ended = new Promise((resolve) => {
    const unopened = setTimeout(resolve, OPENING_PATIENCE_MS, false);
    let finishing = false;
    const finishSoon = () => {
      finishing = true;
      setTimeout(resolve, FINISHING_PATIENCE_MS, true);
    };
    /** @param {MessageEvent} event Each of the task's pages opens a channel of its own. */
    const hear = ({ source, data, ports: [port] }) => {
      if (source !== frame.contentWindow || data?.type !== "opened" || !port) return;
      clearTimeout(unopened);
      frame.focus();
      const save = trials.forOnePage();
      signal.addEventListener("abort", () => port.close());
      port.onmessage = ({ data: message }) => {
        if (message?.type === "trial") save(message.place, message.json);
        else if (message?.type === "finishing") finishSoon();
        else if (message?.type === "finished") resolve(true);
        else if (message?.type === "link" && RECRUITER.test(message.address)) resolve(true);
      };
    };
    /** @param {SecurityPolicyViolationEvent} event */
    const seeItLeave = ({ effectiveDirective, blockedURI }) => {
      if (effectiveDirective !== "frame-src") return;
      frame.style.visibility = "hidden";
      finishing ||= RECRUITER.test(blockedURI);
      // The last trials may still be on their way.
      setTimeout(() => resolve(finishing), FINISHING_PATIENCE_MS);
    };
    addEventListener("message", hear, { signal });
    addEventListener("securitypolicyviolation", seeItLeave, { signal });
  });
  show("own-task", element("div", { class: "stage" }, frame));
  return ended.finally(() => listening.abort());
}

/** Records trials in pieces, so that no trial is too large for a request. */
class TrialSaver {
  #messages = 0;
  #trials = 0;

  /** @param {Block} block */
  constructor(block) {
    this.block = block;
  }

  /** Each of the task's pages counts its own trials from 0. */
  forOnePage() {
    /** @type {Map<number, number>} */
    const numbers = new Map();
    return (/** @type {number} */ place, /** @type {unknown} */ json) => {
      if (!Number.isInteger(place) || typeof json !== "string") return;
      const trial = numbers.get(place) ?? ++this.#trials;
      numbers.set(place, trial);
      this.#save(trial, json);
    };
  }

  /**
   * @param {number} trial
   * @param {string} json
   */
  #save(trial, json) {
    const message = this.#messages++;
    const pieces = json.match(new RegExp(`[^]{1,${this.block.view.piece_characters}}`, "gu")) ?? [""];
    for (const [part, text] of pieces.entries()) {
      this.block.record(0, { message, trial, part, parts: pieces.length, text }, false);
    }
  }
}
