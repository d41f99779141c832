// What a response format is made of. Each module in formats/ is one, with the name of its Python module.
// A format builds the control alone: the trial shows the prompt, keeps time, gives feedback and saves.

import { icon } from "./icons.js";
import { element, say } from "./screen.js";
import { onTouch } from "./touch.js";

/** @import {Child} from "./screen.js" */

/**
 * @typedef {object} Format
 * @property {(question: Question) => Control} control It is disabled until the word begins, and once answered.
 * @property {(response: any) => number[]} chosen The positions, from 1, to which the person committed.
 * @property {(response: any, right: Right) => boolean} isCorrect Needed only for feedback.
 * @property {boolean} [showsOptions] False if the response is not made among the options.
 * @property {string} [style] CSS of its own.
 */
/**
 * @typedef {object} Question
 * @property {HTMLButtonElement[]} options Pictures or words, in screen order.
 * @property {"objects" | "words"} over
 * @property {boolean} dontKnow Whether the study offers that answer.
 * @property {boolean} children If so, there must be nothing to read.
 * @property {(response: unknown, at: number) => void} answer Takes what Python's `from_player` does, and the
 *   time of the event that gave it.
 */
/**
 * @typedef {object} Control
 * @property {string} prompt The question, unless the study has its own.
 * @property {Child} [centre] Goes in the middle of the options.
 * @property {HTMLElement[]} [beneath] One goes under each option.
 * @property {Child[]} [below] Go under all of them.
 */
/** @typedef {{positions: number[], names: string[]}} Right The right options, and what they are called. */

/**
 * @param {string} name
 * @returns {Promise<Format>}
 */
export async function loadFormat(name) {
  const format = await import(`./formats/${name}.js`);
  // The page's policy allows no style element.
  const sheet = document.styleSheets[document.styleSheets.length - 1];
  if (format.style) sheet.insertRule(`@media all { ${format.style} }`, sheet.cssRules.length);
  return format;
}

/**
 * The button that ends a response of several parts.
 * @param {Pick<Question, "children" | "answer">} question
 * @param {() => unknown} response
 */
export function doneButton({ children, answer }, response) {
  const button = children
    ? element("button", { class: "primary go", "aria-label": say("done") }, icon("tick"))
    : element("button", { class: "primary" }, say("done"));
  onTouch([button], ({ at }) => answer(response(), at));
  return button;
}

/**
 * Mark an option in its corner, so that its state never shows by colour alone.
 * @param {HTMLElement} option
 * @param {Child} mark Nothing takes the mark off.
 * @param {string} [description] What a screen reader says for it.
 */
export function badge(option, mark, description = "") {
  option.querySelector(".badge")?.remove();
  if (mark) option.append(element("span", { class: "badge", "aria-hidden": "true" }, mark));
  option.setAttribute("aria-description", description);
}

/**
 * Let each option be switched on and off.
 * @param {HTMLButtonElement[]} options
 * @param {(positions: number[]) => void} onChange Gets those that are on, in the order in which they were
 *   switched on. It is also called at once, with none.
 */
export function toggles(options, onChange) {
  /** @param {number[]} positions */
  const change = (positions) => {
    for (const [place, option] of options.entries()) {
      const isOn = positions.includes(place + 1);
      option.setAttribute("aria-pressed", String(isOn));
      badge(option, isOn && icon("tick"));
    }
    onChange(positions);
    return positions;
  };
  let on = change([]);
  onTouch(options, ({ index }) => {
    on = change(
      on.includes(index + 1) ? on.filter((position) => position !== index + 1) : [...on, index + 1],
    );
  });
}
