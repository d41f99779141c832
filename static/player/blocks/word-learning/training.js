// Training trials. Words are scheduled ahead on the audio clock; pictures follow it on the nearest frame.

import { objectGrid } from "../../block.js";
import { element, show, tenths } from "../../screen.js";

/** @import {Block} from "../word-learning.js" */
/** @import {Frame, Interruption} from "../../clock.js" */

const LEAD_IN = 0.4;
const SCHEDULING_HORIZON = 1;
// Pictures later than this no longer belong to their words.
const LATEST_PICTURES = 0.25;
// Saving a trial waits this long, or it would hold up the next one's pictures.
const SETTLING = 0.1;

/** One showing of a trial. Its times are seconds on the audio clock. */
class Trial {
  scheduled = false;
  blanked = false;
  /** @type {Frame | undefined} */
  shown;
  /** @type {number[]} When each word that has begun was heard, by the page's clock. */
  heardAt = [];
  /** @type {HTMLElement | undefined} */
  #pictures;

  /**
   * @param {Block} block
   * @param {number} index
   * @param {number} start
   */
  constructor(block, index, start) {
    const seconds = (/** @type {number} */ ms) => ms / 1000 / block.speed;
    this.block = block;
    this.index = index;
    this.step = block.view.steps[index];
    this.start = start;
    this.onsets = this.step.onsets_ms.map((ms) => start + seconds(ms));
    this.slot = seconds(block.view.word_ms);
    this.end = start + seconds(this.step.ms);
    this.blankFrom = this.end - seconds(block.view.blank_ms);
  }

  pictures() {
    const { library, view } = this.block;
    const tile = (/** @type {number} */ file) =>
      element("div", { class: "tile" }, library.picture(view.files[file]));
    this.#pictures ??= objectGrid(this.step.objects.map(tile));
    return this.#pictures;
  }

  /**
   * @param {HTMLElement} stage
   * @param {Frame} frame
   */
  show(stage, frame) {
    stage.replaceChildren(this.pictures());
    this.shown = this.block.sound.clock.watch(stage.getElementsByTagName("img")[0], frame);
  }

  schedule() {
    const { library, sound, view } = this.block;
    for (const [place, word] of this.step.words.entries()) {
      sound.schedule(library.sound(view.files[word]), this.onsets[place], this.slot);
    }
    this.scheduled = true;
  }

  /** @param {Frame} frame An interruption in the blank after the pictures takes nothing from the trial. */
  isOver(frame) {
    return frame.interruption ? this.blanked : Boolean(this.shown) && due(frame) >= this.end;
  }

  /** @param {number} heard */
  noteWords(heard) {
    while (this.scheduled && this.onsets[this.heardAt.length] <= heard) {
      this.heardAt.push(this.block.sound.clock.pageTimeOf(this.onsets[this.heardAt.length]));
    }
  }

  /** @param {Interruption} [interruption] */
  record(interruption) {
    this.noteWords(interruption ? this.block.sound.context.currentTime : this.end);
    const { shown, block } = this;
    const startedAt = shown?.appearsAt ?? block.sound.clock.pageTimeOf(this.start);
    const data = {
      planned_ms: tenths(this.start * 1000),
      shown_ms: shown ? tenths(shown.heard * 1000) : null,
      words_ms: this.heardAt.map((at) => Math.round((at - startedAt) * 10) / 10),
      latency_ms: tenths(block.sound.clock.latencyMs()),
      interruption,
    };
    block.record(this.index, data, !interruption);
  }
}

/**
 * Play the training trials from `index` up to the next step of another type, replaying any that is cut short.
 * @param {Block} block
 * @param {number} index
 */
export async function train(block, index) {
  // A tablet would otherwise go to sleep during minutes without a touch.
  const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => undefined);
  for (;;) {
    const awake = stayAwake();
    const finished = await playStretch(block, plan(block, index));
    awake?.then((lock) => lock?.release());
    if (finished) return;
    await block.pause();
  }
}

/**
 * Each trial starts where the last ends on the audio clock, so nothing drifts.
 * @param {Block} block
 * @param {number} first
 */
function plan(block, first) {
  const trials = [];
  let start = block.sound.context.currentTime + LEAD_IN;
  for (let index = first; block.view.steps[index].type === "training"; index++) {
    if (block.done.has(index)) continue;
    trials.push(new Trial(block, index, start));
    start = trials[trials.length - 1].end;
  }
  return trials;
}

/**
 * @param {Block} block
 * @param {Trial[]} trials Those still to finish, the present one first.
 * @returns {Promise<boolean>} Whether it ended without an interruption.
 */
async function playStretch({ sound }, trials) {
  const stage = element("div", { class: "stage" });
  show("training", stage);
  /** @type {Trial[]} */
  const unsaved = [];
  for await (const frame of sound.clock.frames()) {
    while (trials[0]?.isOver(frame)) {
      unsaved.push(...trials.splice(0, 1));
      stage.replaceChildren();
    }
    const interruption = frame.interruption ?? (advance(trials, frame, stage) ? undefined : "stalled");
    const over = interruption || trials.length === 0;
    while (unsaved[0] && (over || frame.heard > unsaved[0].end + SETTLING)) unsaved.shift()?.record();
    if (interruption) {
      sound.silence();
      const begun = (/** @type {Trial} */ trial) =>
        trial.scheduled && trial.onsets[0] <= sound.context.currentTime;
      for (const trial of trials) if (trial === trials[0] || begun(trial)) trial.record(interruption);
      return false;
    }
    if (over) break;
  }
  return true;
}

/** @param {Frame} frame The nearest frame for whatever is planned up to the time that this returns. */
function due(frame) {
  return frame.heard + frame.seconds / 2;
}

/**
 * @param {Trial[]} trials
 * @param {Frame} frame
 * @param {HTMLElement} stage
 * @returns {boolean} False if the page has fallen too far behind the sound.
 */
function advance(trials, frame, stage) {
  const [present, next] = trials;
  if (!present) return true;
  if (present.shown || due(frame) < present.start) {
    // Built ahead, so that the frame that shows them has little to do.
    (present.shown ? next : present)?.pictures();
  } else if (frame.heard > present.start + LATEST_PICTURES) return false;
  else present.show(stage, frame);
  if (due(frame) >= present.blankFrom && present.blankFrom < present.end) {
    stage.replaceChildren();
    present.blanked = true;
  }
  present.noteWords(frame.heard);
  const now = present.block.sound.context.currentTime;
  for (const trial of trials) {
    if ((trial.onsets[0] ?? trial.start) > now + SCHEDULING_HORIZON) break;
    if (trial.scheduled) continue;
    // A word scheduled in the past would play at once, on top of the others.
    if (trial.onsets[0] < now) return false;
    trial.schedule();
  }
  return true;
}
