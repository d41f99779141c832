// The steps that the participant answers.

import { objectGrid } from "../../block.js";
import { element, pressed, say, show, sleep, tenths, wasHiddenSince } from "../../screen.js";
import { touched } from "../../touch.js";

/** @import {Block} from "../word-learning.js" */

const WORD_DELAY = 0.5;
const CHOICE_SHOWN_MS = 250;

/**
 * @param {Block} block
 * @param {number} index
 */
export async function chooseObject(block, index) {
  const { library, sound, speed, view } = block;
  const { words, objects } = view.steps[index];
  const shownAt = performance.now();
  for (;;) {
    const tiles = objects.map((file, place) => {
      const label = say("test_object", { number: place + 1 });
      return element(
        "button",
        { class: "tile", disabled: true, "aria-label": label },
        library.picture(view.files[file]),
      );
    });
    show(
      "test",
      element("div", { class: "stage" }, element("h1", {}, say("test_prompt")), objectGrid(tiles)),
    );
    const choice = touched(tiles);
    let onsetAt = 0;
    const spoken = sound.speak(library.sound(view.files[words[0]]), {
      speed,
      delay: WORD_DELAY,
      onOnset(at) {
        onsetAt = at;
        for (const tile of tiles) tile.disabled = false;
        block.record(index, { begun: true }, false);
      },
    });
    const chosen = await Promise.race([choice, spoken.then((heard) => (heard ? choice : null))]);
    if (chosen) {
      const rt_ms = tenths(chosen.at - onsetAt);
      block.record(index, { position: chosen.index + 1, hidden: wasHiddenSince(shownAt), rt_ms });
      for (const tile of tiles) tile.disabled = true;
      tiles[chosen.index].classList.add("chosen");
      await Promise.all([spoken, sleep(CHOICE_SHOWN_MS / speed)]);
      return;
    }
    await block.pause();
  }
}

/**
 * @param {Block} block
 * @param {number} index
 */
export async function rateConfidence(block, index) {
  const points = Array.from({ length: block.view.confidence }, (_, place) =>
    element("button", {}, `${place + 1}`),
  );
  const ends = ["confidence_least", "confidence_most"].map((key) => element("span", {}, say(key)));
  const card = element(
    "section",
    { class: "card notice" },
    element("h1", {}, say("confidence_prompt")),
    element("div", { class: "points" }, ...points),
    element("div", { class: "ends quiet" }, ...ends),
  );
  show("confidence", card);
  const shownAt = performance.now();
  const { index: place, at } = await pressed(points);
  block.record(index, { confidence: place + 1, rt_ms: tenths(at - shownAt) });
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
  // A star that was taken off the screen, as in a displaced tab, was not missed.
  if (star.isConnected) block.record(index, { rt_ms: caught && tenths(caught.at - shownAt) });
}
