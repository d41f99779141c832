// Select every option that applies.

import { doneButton, toggles } from "../format.js";
import { say } from "../screen.js";

/** @import {Format} from "../format.js" */

/** @type {Format["control"]} */
export function control(question) {
  /** @type {number[]} */
  let selected;
  toggles(question.options, (positions) => {
    selected = positions;
  });
  return { prompt: say(`select_${question.over}`), below: [doneButton(question, () => selected)] };
}

/** @type {Format["chosen"]} */
export function chosen(selected) {
  return selected;
}

/** @type {Format["isCorrect"]} */
export function isCorrect(selected, { positions }) {
  return selected.length === positions.length && positions.every((right) => selected.includes(right));
}
