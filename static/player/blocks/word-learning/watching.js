// Trials that ask nothing. Words are scheduled ahead on the audio clock; pictures follow it on the nearest frame.

import { Paused, untilWhole } from "../../children.js";
import { due } from "../../clock.js";
import { element, show, tenths } from "../../screen.js";
import { needsIntro } from "./intros.js";
import { Presentation } from "./presentation.js";
import { ownPrompt, Scene } from "./scene.js";
import { pauseButton } from "./speech.js";

/** @import {Frame, Interruption} from "../../clock.js" */
/** @import {Block} from "./view.js" */

const LEAD_IN = 0.4;
const SCHEDULING_HORIZON = 1;
// Pictures later than this no longer belong to their words.
const LATEST_PICTURES = 0.25;
// Saving a trial waits this long, or it would hold up the next one's pictures.
const SETTLING = 0.1;

/** One showing of a trial. */
class Trial extends Presentation {
  blanked = false;
  /** @type {Scene | undefined} */
  scene;
  /** @type {HTMLElement[]} */
  #parts = [];

  /**
   * @param {Block} block
   * @param {number} index
   * @param {number} start
   */
  constructor(block, index, start) {
    super(block, index, start);
    this.index = index;
    this.end = start + this.seconds(this.step.ms);
    this.blankFrom = this.end - this.seconds(this.stage.blank_ms);
  }

  get shown() {
    return this.scene?.appeared;
  }

  build() {
    if (this.scene) return this.scene;
    const scene = new Scene(this.block, this.index);
    const parts = [ownPrompt(this.block, this.index), scene.above, this.hasWriting && scene.writing];
    this.#parts = [...parts.flatMap((part) => part || []), scene.grid()];
    this.scene = scene;
    return scene;
  }

  /**
   * @param {HTMLElement} display
   * @param {Frame} frame
   */
  show(display, frame) {
    const scene = this.build();
    display.replaceChildren(...this.#parts);
    scene.begin(frame);
  }

  /** @param {Frame} frame An interruption in the blank after the pictures takes nothing from the trial. */
  isOver(frame) {
    return frame.interruption ? this.blanked : Boolean(this.shown) && due(frame) >= this.end;
  }

  /** @param {Interruption} [interruption] */
  record(interruption) {
    this.noteWords(interruption ? this.block.sound.context.currentTime : this.end);
    const { shown, block } = this;
    const data = {
      planned_ms: tenths(this.start * 1000),
      shown_ms: shown ? tenths(shown.heard * 1000) : null,
      words_ms: this.wordsMs(shown?.appearsAt ?? block.sound.clock.pageTimeOf(this.start)),
      latency_ms: tenths(block.sound.clock.latencyMs()),
      interruption,
      ...block.branches.report(this.index),
    };
    block.record(this.index, data, !interruption);
    this.scene?.end();
  }
}

/**
 * Play the trials from `index` up to the next step that needs the participant, replaying any that is cut short.
 * @param {Block} block
 * @param {number} index
 */
export function watch(block, index) {
  return untilWhole(block, async () => {
    // A tablet would otherwise go to sleep during minutes without a touch.
    const awake = navigator.wakeLock?.request("screen").catch(() => undefined);
    const interruption = await playStretch(block, stretchFrom(block, index));
    awake?.then((lock) => lock?.release());
    if (interruption) throw new Paused(interruption === "paused");
  });
}

/**
 * Each trial starts where the last ends on the audio clock, so nothing drifts.
 * @param {Block} block
 * @param {number} first
 */
function stretchFrom(block, first) {
  const { steps, stages } = block.view;
  const goesOn = (/** @type {number} */ index) =>
    steps[index]?.type === "watch" &&
    !block.branches.isNeedless(index) &&
    (steps[index].stage === steps[first].stage || !needsIntro(stages[steps[index].stage]));
  const trials = [];
  let start = block.sound.context.currentTime + LEAD_IN;
  for (let index = first; goesOn(index); index++) {
    if (block.done.has(index)) continue;
    trials.push(new Trial(block, index, start));
    start = trials[trials.length - 1].end;
  }
  return trials;
}

/**
 * @param {Block} block
 * @param {Trial[]} trials Those still to finish, the present one first.
 * @returns {Promise<Interruption | undefined>}
 */
async function playStretch(block, trials) {
  const { sound } = block;
  const [display, pause] = [element("div", { class: "display" }), pauseButton(block)];
  show("training", element("div", { class: "stage" }, display, pause?.element));
  /** @type {Trial[]} */
  const unsaved = [];
  for await (const frame of sound.clock.frames(pause?.signal)) {
    while (trials[0]?.isOver(frame)) {
      unsaved.push(...trials.splice(0, 1));
      display.replaceChildren();
    }
    const interruption = frame.interruption ?? (advance(trials, frame, display) ? undefined : "stalled");
    const over = interruption || trials.length === 0;
    while (unsaved[0] && (over || frame.heard > unsaved[0].end + SETTLING)) unsaved.shift()?.record();
    if (interruption) {
      sound.silence();
      const begun = (/** @type {Trial} */ trial) =>
        trial.scheduled && trial.onset(0) <= sound.context.currentTime;
      for (const trial of trials) if (trial === trials[0] || begun(trial)) trial.record(interruption);
    }
    if (over) return interruption;
  }
}

/**
 * @param {Trial[]} trials
 * @param {Frame} frame
 * @param {HTMLElement} display
 * @returns {boolean} False if the page has fallen too far behind the sound.
 */
function advance(trials, frame, display) {
  const [present, next] = trials;
  if (!present) return true;
  if (present.shown || due(frame) < present.start) {
    // Built ahead, so that the frame that shows them has little to do.
    (present.shown ? next : present)?.build();
  } else if (frame.heard > present.start + LATEST_PICTURES) return false;
  else present.show(display, frame);
  if (present.scene?.isStuck) return false;
  present.scene?.write(present.words[present.wordAt(due(frame))]?.text ?? "");
  if (due(frame) >= present.blankFrom && present.blankFrom < present.end) {
    display.replaceChildren();
    present.blanked = true;
  }
  present.noteWords(frame.heard);
  const now = present.block.sound.context.currentTime;
  for (const trial of trials) {
    const { firstSound } = trial;
    if (trial.start > now + SCHEDULING_HORIZON) break;
    if (trial.scheduled || firstSound > now + SCHEDULING_HORIZON) continue;
    // A word scheduled in the past would play at once, on top of the others.
    if (firstSound < now) return false;
    trial.schedule();
  }
  return true;
}
