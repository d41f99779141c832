// Trials that ask. Each question's words are scheduled on the audio clock once the last response is over.

import { Paused, untilWhole } from "../../children.js";
import { due } from "../../clock.js";
import { element, show, sleep, tenths, wasHiddenSince } from "../../screen.js";
import { SCHEDULE_AHEAD } from "../../sound.js";
import { onTouch } from "../../touch.js";
import { giveFeedback } from "./feedback.js";
import { Presentation } from "./presentation.js";
import { QuestionScreen } from "./question-screen.js";
import { msUntilReady, rateConfidence } from "./responses.js";
import { Scene } from "./scene.js";

/** @import {Answer} from "./question-screen.js" */
/** @import {Block} from "./view.js" */

// After a reload or a pause in mid-trial, the objects are in view this long before the next word.
const LOOKING_MS = 500;
// By then the browser has reported when new pictures reached the screen.
const DRAWING_SECONDS = 0.15;
const MARK_BEFORE_RATING_MS = 250;
const SHORTEST_TIME_UP_MS = 1000;
const BETWEEN_REPLAYED_WORDS = 0.4;

/**
 * Ask each question of the trial that begins, or resumes, at `first`.
 * @param {Block} block
 * @param {number} first
 */
export async function askTrial(block, first) {
  const { steps, stages } = block.view;
  let scene = new Scene(block, first);
  for (let index = first; isOfTrial(block, index, first); index++) {
    if (block.done.has(index)) continue;
    if (steps[index].type === "confidence") {
      await rateConfidence(block, index);
      continue;
    }
    const shownAt = performance.now();
    const question = await untilWhole(block, async (pauses) => {
      if (pauses > 0) {
        scene.end();
        scene = new Scene(block, index);
      }
      await scene.loaded();
      return new Question(block, index, scene).ask(shownAt);
    });
    await question.conclude();
  }
  const { blank_ms } = stages[steps[first].stage];
  if (blank_ms > 0) {
    show("blank", element("div", { class: "stage" }));
    await sleep(blank_ms / block.speed);
  }
  // The next screen takes this one's place within a few frames.
  setTimeout(() => scene.end(), LOOKING_MS);
}

/**
 * @param {Block} block
 * @param {number} index
 * @param {number} first
 */
function isOfTrial({ view: { steps } }, index, first) {
  // A rating belongs to the question before it.
  const step = steps[steps[index]?.type === "confidence" ? index - 1 : index];
  return step?.type === "question" && step.trial === steps[first].trial;
}

/** One asking of a question. */
class Question {
  /** @type {Promise<unknown>} Settles when the words, or their replay, have been heard or cut short. */
  #speaking = Promise.resolve();
  #deadline = Number.POSITIVE_INFINITY;
  #closing = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timeLimit;
  /** @type {(answer: Answer) => void} */
  #runOut = () => {};

  /**
   * @param {Block} block
   * @param {number} index
   * @param {Scene} scene
   */
  constructor(block, index, scene) {
    this.block = block;
    this.index = index;
    this.scene = scene;
    this.presentation = new Presentation(block, index, 0, !scene.appeared);
    this.screen = new QuestionScreen(block, index, scene, this.presentation);
    // Building the screen has taken the pictures from the last question's.
    if (scene.appeared) this.screen.show();
  }

  /** By the page's clock: the last word's onset, from which the response is timed. */
  get #askedAt() {
    return this.presentation.heardAt[this.presentation.step.onsets_ms.length - 1];
  }

  /**
   * Play the words, and save the response. Throws `Paused` if either is cut short.
   * @param {number} shownAt When the question was first begun on this page.
   */
  async ask(shownAt) {
    const { block, index, screen, presentation } = this;
    /** @type {Promise<Answer>} */
    const timeUp = new Promise((resolve) => {
      this.#runOut = resolve;
    });
    const heard = this.#present();
    this.#speaking = heard.catch(() => {});
    const answered = Promise.race([screen.answered, timeUp, screen.pause?.pressed ?? timeUp]);
    const { response, at } = await Promise.race([answered, heard.then(() => answered)]).catch(
      async (error) => {
        this.#close();
        await this.#speaking;
        throw error;
      },
    );
    this.#close();
    const rt_ms = tenths(at - this.#askedAt);
    // A timer can be late, on a busy or hidden page.
    const inTime = response !== null && at <= this.#deadline;
    block.answeredAt = at;
    block.branches.responses[index] = inTime ? response : null;
    block.record(index, {
      ...(inTime ? { response, rt_ms } : { response: null, rt_ms: null }),
      hidden: wasHiddenSince(shownAt),
      words_ms: presentation.wordsMs(Number(this.scene.appeared?.appearsAt)),
      ...block.branches.report(index),
    });
    return this;
  }

  /** Show the response, ask how sure it was, and only then give feedback. */
  async conclude() {
    const { block, index, screen } = this;
    const { step, stage } = this.presentation;
    const timedOut = block.branches.responses[index] === null;
    const rates = block.view.steps[index + 1]?.type === "confidence" && !block.done.has(index + 1);
    const feedback = () => giveFeedback(block, index, screen);
    if (rates && timedOut) block.record(index + 1, { skipped: true });
    if (timedOut) await this.#hold(Math.max(stage.mark_ms, SHORTEST_TIME_UP_MS), feedback());
    else if (!rates) await this.#hold(stage.mark_ms, feedback());
    else {
      await this.#hold(step.feedback ? MARK_BEFORE_RATING_MS : stage.mark_ms);
      await rateConfidence(block, index + 1);
      if (step.feedback) {
        screen.show();
        await this.#hold(stage.mark_ms, feedback());
      }
    }
    if (screen.pause?.signal.aborted) await block.pause({ asked: true });
  }

  async #present() {
    const { block, index, screen, scene, presentation } = this;
    const { sound } = block;
    const onsets = presentation.step.onsets_ms.length;
    let [isBegun, isOpen] = [false, false];
    const isMidTrial = index > 0 && isOfTrial(block, index - 1, index);
    const looking = isMidTrial && !scene.appeared ? presentation.seconds(LOOKING_MS) : 0;
    for await (const frame of sound.clock.frames(screen.pause?.signal)) {
      if (frame.interruption || scene.isStuck) {
        sound.silence();
        throw new Paused(frame.interruption === "paused");
      }
      if (!presentation.scheduled) this.#schedule(frame.heard, looking);
      if (!scene.appeared && due(frame) >= presentation.start - looking) {
        screen.show();
        scene.begin(frame);
      }
      presentation.noteWords(due(frame));
      const begun = presentation.heardAt.length;
      const texts = presentation.words.slice(0, begun).map(({ text }) => text);
      if (screen.again) screen.light(presentation.wordAt(due(frame)));
      scene.write(texts.join(" "));
      if (begun > 0 && !isBegun) {
        isBegun = true;
        block.record(index, { begun: true }, false);
      }
      const videosEnd = presentation.start + presentation.videoSeconds;
      if (!isOpen && begun === onsets && due(frame) >= videosEnd && msUntilReady(block) === 0) {
        isOpen = true;
        this.#open(Math.max(this.#askedAt, sound.clock.pageTimeOf(videosEnd)));
      }
      if (isOpen && frame.heard >= presentation.silentFrom) break;
    }
    screen.light(-1);
  }

  /**
   * The objects appear on this frame, unless a sound is due too soon after them to be scheduled. If there is
   * time to spare, the sounds wait until the browser has said when the objects really appeared.
   * @param {number} heard The frame's time on the audio clock.
   * @param {number} looking Seconds from the objects' appearance to the step's start.
   */
  #schedule(heard, looking) {
    const { block, scene, presentation } = this;
    const [firstSound] = presentation.sounds;
    const appears = (presentation.isNew && scene.appeared?.heard) || heard;
    const earliestSound = block.sound.context.currentTime + SCHEDULE_AHEAD / block.speed;
    const earliestStart = firstSound ? earliestSound - firstSound.after : 0;
    presentation.start = Math.max(appears + looking, earliestStart);
    const canWait = firstSound && presentation.isNew && presentation.start - earliestStart > DRAWING_SECONDS;
    if (!canWait || heard > appears + DRAWING_SECONDS) presentation.schedule();
  }

  /**
   * The time limit is the same in a speeded run, where a person is still no faster.
   * @param {number} limitFrom By the page's clock.
   */
  #open(limitFrom) {
    const { screen } = this;
    const limit = this.presentation.stage.time_limit_ms;
    if (limit) this.#deadline = limitFrom + limit;
    const msLeft = limit && Math.max(1, this.#deadline - performance.now());
    screen.open(msLeft);
    // A question that was taken off the screen, as in a displaced tab, was not missed.
    const runOut = () => screen.stage.isConnected && this.#runOut({ response: null, at: performance.now() });
    if (msLeft) this.#timeLimit = setTimeout(runOut, msLeft);
    let isReplaying = false;
    onTouch(screen.again ? [screen.again] : [], () => {
      if (isReplaying) return;
      isReplaying = true;
      this.#speaking = this.#speaking.then(async () => {
        await this.#replay();
        isReplaying = false;
      });
    });
  }

  #close() {
    clearTimeout(this.#timeLimit);
    this.#closing.abort();
    this.screen.close();
  }

  /** Speak the word options again, each lit in turn, until the question is answered. */
  async #replay() {
    const { block, screen } = this;
    const settings = { speed: block.speed, delay: BETWEEN_REPLAYED_WORDS, signal: this.#closing.signal };
    for (const [place, { sound }] of this.presentation.words.entries()) {
      const onOnset = () => screen.light(place);
      if (sound && !(await block.sound.speak(sound, { ...settings, onOnset }))) break;
    }
    screen.light(-1);
  }

  /**
   * Keep the screen as it is for so long, and until nothing is being said.
   * @param {number} ms
   * @param {string[]} [files] To be said meanwhile.
   */
  async #hold(ms, files = []) {
    const { sound, library, speed } = this.block;
    const held = sleep(ms / speed);
    await this.#speaking;
    const signal = this.screen.pause?.signal;
    for (const file of files) await sound.speak(library.sound(file), { speed, signal });
    await held;
  }
}
