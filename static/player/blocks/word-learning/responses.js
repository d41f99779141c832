// The other steps that the participant answers: picking objects, rating confidence and catching a star.

import { untilWhole } from "../../children.js";
import { DOUBLE_CLICK_MS } from "../../double-clicks.js";
import { doneButton, toggles } from "../../format.js";
import { element, say, show, sleep, tenths } from "../../screen.js";
import { touched } from "../../touch.js";
import { objectOption } from "./question-screen.js";
import { ownPrompt, Scene } from "./scene.js";
import { pauseButton } from "./speech.js";

/** @import {Block} from "./view.js" */

/** @param {Block} block Until then, a press may be the second half of the last response's double click. */
export function msUntilReady({ answeredAt, speed }) {
  return Math.max(0, answeredAt + DOUBLE_CLICK_MS / speed - performance.now());
}

/**
 * @param {Block} block
 * @param {HTMLFieldSetElement} controls
 */
function openWhenReady(block, controls) {
  controls.disabled = true;
  setTimeout(() => controls.removeAttribute("disabled"), msUntilReady(block));
}

/**
 * The participant picks the objects that the next trial shows and names.
 * @param {Block} block
 * @param {number} index
 */
export function pickObjects(block, index) {
  const { children, steps } = block.view;
  const { count } = steps[index];
  return untilWhole(block, async () => {
    const [scene, pause] = [new Scene(block, index), pauseButton(block)];
    const options = scene.pictures.map(objectOption);
    const status = element("p", { class: children && "unseen", role: "status" });
    const heading =
      ownPrompt(block, index) ?? (!children && element("h1", {}, say("pick_prompt", { count })));
    /** @type {number[]} */
    let picked = [];
    /** @type {Promise<number>} */
    const pickedAt = new Promise((resolve, reject) => {
      pause?.pressed.catch(reject);
      const done = doneButton({ children, answer: (_, at) => resolve(at) }, () => picked);
      toggles(options, (positions) => {
        picked = positions;
        status.textContent = say("pick_count", { picked: picked.length, count });
        done.disabled = picked.length !== count;
      });
      const below = element("div", { class: "below" }, status, done);
      const controls = element("fieldset", { class: "controls" }, scene.grid(options), below);
      const top = element("div", { class: "heading" }, heading);
      show("pick", element("div", { class: "stage" }, top, controls, pause?.element));
      openWhenReady(block, controls);
    });
    const shownAt = performance.now();
    block.answeredAt = await pickedAt.finally(() => scene.end());
    block.branches.responses[index] = picked;
    block.record(index, { response: picked, rt_ms: tenths(block.answeredAt - shownAt) });
  });
}

/**
 * @param {Block} block
 * @param {number} index
 */
export async function rateConfidence(block, index) {
  const { stages, steps, children } = block.view;
  const length = Number(stages[steps[index].stage].confidence);
  const points = Array.from({ length }, (_, place) =>
    children ? circle(place, length) : element("button", {}, `${place + 1}`),
  );
  const controls = element("fieldset", { class: children ? "circles" : "points" }, ...points);
  const ends = ["confidence_least", "confidence_most"].map((key) => element("span", {}, say(key)));
  const card = [
    element("h1", {}, say("confidence_prompt")),
    controls,
    element("div", { class: "ends quiet" }, ...ends),
  ];
  show(
    "confidence",
    children
      ? element("div", { class: "stage" }, controls)
      : element("section", { class: "card notice" }, ...card),
  );
  openWhenReady(block, controls);
  const shownAt = performance.now();
  const { index: place, at } = await touched(points);
  controls.disabled = true;
  block.answeredAt = at;
  block.record(index, { confidence: place + 1, rt_ms: tenths(at - shownAt) });
}

/**
 * A point of the children's scale, on which surer is bigger.
 * @param {number} place
 * @param {number} points
 */
function circle(place, points) {
  const button = element("button", { "aria-label": place + 1 });
  button.style.setProperty("--share", String((place + 1) / points));
  return button;
}

/**
 * The time to answer is the same in a speeded run, where a person is still no faster.
 * @param {Block} block
 * @param {number} index
 */
export async function catchStar(block, index) {
  const { place, ms } = block.view.steps[index];
  const star = element("button", { class: "star", "aria-label": say("attention_star") }, "★");
  star.style.gridArea = `${1 + Math.floor(place / 3)} / ${1 + (place % 3)}`;
  show("attention", element("div", { class: "stage stars" }, star));
  const shownAt = performance.now();
  const caught = await Promise.race([touched([star]), sleep(ms).then(() => null)]);
  if (caught) block.answeredAt = caught.at;
  // A star that was taken off the screen, as in a displaced tab, was not missed.
  if (star.isConnected) block.record(index, { rt_ms: caught && tenths(caught.at - shownAt) });
}
