// The screen of one question: the trial's scene, the options, and the control of the response format.

import { withBeneath } from "../../block.js";
import { badge } from "../../format.js";
import { icon } from "../../icons.js";
import { element, say, show } from "../../screen.js";
import { ownPrompt } from "./scene.js";
import { pauseButton } from "./speech.js";

/** @import {Presentation} from "./presentation.js" */
/** @import {Scene} from "./scene.js" */
/** @import {Block} from "./view.js" */
/** @typedef {{response: unknown, at: number}} Answer */

export class QuestionScreen {
  /** A fieldset switches all of the control on and off. */
  controls = element("fieldset", { class: "controls", disabled: true });
  #verdict = element("p", { class: "verdict", role: "status" });
  #timeLeft = element("div", { class: "time-left" });

  /**
   * @param {Block} block
   * @param {number} index
   * @param {Scene} scene
   * @param {Presentation} presentation
   */
  constructor(block, index, scene, { step, stage, words, hasWriting }) {
    const { children } = block.view;
    const { over } = step;
    const { control, showsOptions = true } = block.formats[step.respond];
    this.children = children;
    this.pause = pauseButton(block);
    const offersWords = showsOptions && over === "words";
    const offersObjects = showsOptions && over === "objects";
    this.options = offersWords ? words.map(wordOption) : [];
    if (offersObjects) this.options = scene.pictures.map(objectOption);

    /** @type {(response: unknown, at: number) => void} */
    let answer = () => {};
    /** @type {Promise<Answer>} */
    this.answered = new Promise((resolve) => {
      answer = (response, at) => resolve({ response, at });
    });
    const question = { options: this.options, over, dontKnow: stage.dont_know, children, answer };
    const { prompt, centre, beneath, below = [] } = control(question);

    const grid = offersObjects ? scene.grid(this.options, { centre, beneath }) : scene.grid();
    if (step.cue && scene.pictures.length > 1) markCue(scene.pictures[step.cue - 1]);
    this.again = offersWords && words.some((word) => word.sound) && againButton(children);
    const wordOptions = element("div", { class: "word-options" });
    if (offersWords) wordOptions.append(...withBeneath(this.options, beneath));
    const rest = element("div", { class: "below" }, !offersObjects && centre, this.again, ...below);
    this.controls.append(grid, wordOptions, rest);

    const heading = ownPrompt(block, index) ?? (!children && element("h1", {}, prompt));
    this.stage = element(
      "div",
      { class: "stage" },
      element("div", { class: "heading" }, heading, this.#verdict),
      stage.time_limit_ms !== null && this.#timeLeft,
      scene.above,
      hasWriting && !offersWords && scene.writing,
      this.controls,
      this.pause?.element,
    );
  }

  show() {
    show("test", this.stage);
  }

  /** @param {number | null} msLeft Until the time limit, if there is one. */
  open(msLeft) {
    this.controls.disabled = false;
    /** @type {HTMLElement | null} */ (this.controls.querySelector("[data-focus]"))?.focus();
    if (msLeft) this.#timeLeft.animate({ scale: ["1 1", "0 1"] }, { duration: msLeft, fill: "forwards" });
  }

  close() {
    this.controls.disabled = true;
    for (const countdown of this.#timeLeft.getAnimations()) countdown.pause();
  }

  /** @param {number} place The word option that is being spoken, or -1. */
  light(place) {
    for (const [each, option] of this.options.entries()) option.classList.toggle("lit", each === place);
  }

  /**
   * Say how the answer was, in place of the prompt.
   * @param {"tick" | "cross" | "clock"} sign
   * @param {string} text Children see only the sign.
   */
  announce(sign, text) {
    this.#verdict.replaceChildren(icon(sign), element("span", { class: this.children && "unseen" }, text));
  }

  /**
   * Tick the right options, and cross any others that were chosen.
   * @param {number[]} right
   * @param {number[]} chosen
   */
  reveal(right, chosen) {
    for (const [place, option] of this.options.entries()) {
      const isRight = right.includes(place + 1);
      option.classList.add(isRight ? "right" : "wrong");
      if (isRight) badge(option, icon("tick"), say("feedback_option"));
      else badge(option, chosen.includes(place + 1) && icon("cross"));
    }
  }
}

/**
 * @param {HTMLElement} picture
 * @param {number} place
 */
export function objectOption(picture, place) {
  const label = say("test_object", { number: place + 1 });
  return element("button", { class: "tile", "aria-label": label }, picture);
}

/**
 * @param {{text: string}} word
 * @param {number} place
 */
function wordOption({ text }, place) {
  if (text) return element("button", { class: "word", dir: "auto" }, text);
  const label = say("test_word", { number: place + 1 });
  return element("button", { class: "word", "aria-label": label }, icon("speaker"));
}

/** @param {HTMLElement} picture The one that a question over words is about. */
function markCue({ parentElement: tile }) {
  tile?.classList.add("cue");
  tile?.setAttribute("role", "img");
  tile?.setAttribute("aria-label", say("marked_object"));
}

/** @param {boolean} children */
function againButton(children) {
  const attributes = { class: children ? "again pictured" : "again", "aria-label": say("play_again") };
  return element("button", attributes, icon("again"), !children && say("play_again"));
}
