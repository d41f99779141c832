import { element, pressed, say, show, tenths } from "../screen.js";

/** @typedef {import("../block.js").Block<{files: string[], options: string[]}>} Block */

/** @param {Block} block */
export async function play(block) {
  for (const step of block.view.files.keys()) {
    for (let attempt = 0; !block.done.has(step); attempt++)
      await block.check(step, await ask(block, step, attempt));
  }
}

/**
 * @param {Block} block
 * @param {number} step
 * @param {number} attempt
 */
async function ask(block, step, attempt) {
  const { files, options } = block.view;
  const playButton = element("button", { class: "primary" }, say("sound_play"));
  const leaveButton = element("button", {}, say("leave"));
  const words = options.map((word) => element("button", { disabled: true }, word));
  const card = element(
    "section",
    { class: "card" },
    element("h1", {}, say("sound_title")),
    element("p", { class: "quiet" }, say("sound_count", { word: step + 1, words: files.length })),
    element("p", {}, say("sound_prompt")),
    element("p", { class: "problem", role: "alert" }, attempt > 0 && say("sound_wrong")),
    block.triesLeft(step) === 1 && element("p", { class: "aside", role: "alert" }, say("last_try")),
    element("div", { class: "actions" }, playButton),
    element("div", { class: "words" }, ...words),
    element(
      "details",
      {},
      element("summary", {}, say("sound_trouble")),
      element("p", {}, say("sound_help")),
      leaveButton,
    ),
  );
  show("sound-check", card);
  const shownAt = performance.now();
  const offer = (/** @type {boolean} */ offered) => {
    for (const word of words) word.disabled = !offered;
  };
  let playing = false;
  playButton.addEventListener("click", async () => {
    if (playing) return;
    playing = true;
    if (!(await block.sound.started())) show("sound-check", card);
    const heard = await block.sound.speak(block.library.sound(files[step]), { speed: block.speed });
    if (heard) offer(true);
    // Unless the participant has answered or turned to leaving meanwhile.
    else if (card.isConnected && !playButton.disabled) {
      await block.pause();
      show("sound-check", card);
    }
    playing = false;
  });
  leaveButton.addEventListener("click", async () => {
    await block.leave();
    show("sound-check", card);
  });
  const { index, at } = await pressed(words);
  offer(false);
  playButton.disabled = true;
  return { word: options[index], rt_ms: tenths(at - shownAt) };
}
