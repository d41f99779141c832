import { element, notice, pressed, say, show, tenths } from "../screen.js";
import { trialSounds } from "./headphone-check/sounds.js";

/** @typedef {import("../block.js").Block<{method: string, required: boolean, attempts: number[][][]}>} Block */

const SILENCE_BEFORE = 0.6;

/** @param {Block} block */
export async function play(block) {
  const { required, attempts } = block.view;
  while (!block.done.has(0)) {
    const attempt = required ? attempts.length - block.triesLeft(0) : 0;
    const isLast = required && block.triesLeft(0) === 1;
    const text = [attempt > 0 && say("headphones_again"), say("headphones_intro"), isLast && say("last_try")];
    await notice("headphones-intro", say("headphones_title"), text, [say("start")]);
    await block.sound.started();
    const startedAt = performance.now();
    const intervals = [];
    for (const trial of attempts[attempt].keys()) intervals.push(await ask(block, attempts[attempt], trial));
    const data = { attempt, intervals, rt_ms: tenths(performance.now() - startedAt) };
    if (required) await block.check(0, data);
    else block.record(0, data);
  }
}

/**
 * @param {Block} block
 * @param {number[][]} trials
 * @param {number} trial
 * @returns {Promise<number>} The chosen sound, from 1.
 */
async function ask({ view, sound, speed, pause }, trials, trial) {
  const { buffer, onsets } = trialSounds(view.method, trials[trial], sound.context.sampleRate);
  const buttons = onsets.map((_, place) =>
    element("button", { disabled: true }, say("headphones_sound", { number: place + 1 })),
  );
  const card = element(
    "section",
    { class: "card notice" },
    element("h1", {}, say(`headphones_${view.method}`)),
    element("p", { class: "quiet" }, say("headphones_count", { trial: trial + 1, trials: trials.length })),
    element("div", { class: "actions" }, ...buttons),
  );
  const lightInTurn = () => {
    for (const [place, button] of buttons.entries()) {
      const lit = { opacity: 1, outline: "3px solid" };
      button.animate([lit, lit], { delay: (1000 * onsets[place]) / speed, duration: 1000 / speed });
    }
  };
  for (;;) {
    show("headphones", card);
    if (await sound.speak(buffer, { speed, delay: SILENCE_BEFORE, onOnset: lightInTurn })) break;
    await pause();
  }
  for (const button of buttons) button.disabled = false;
  return (await pressed(buttons)).index + 1;
}
