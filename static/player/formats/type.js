// Type a guess.

import { BLANK, UNAIDED } from "../forms.js";
import { element, say } from "../screen.js";

/** @import {Format} from "../format.js" */

const MOST_CHARACTERS = 200;

export const showsOptions = false;

export const style = `
  .guess { display: flex; gap: 0.6rem; width: min(100%, 28rem); }
  .guess input { flex: 1; min-width: 0; font-size: 1.25rem; }
`;

/** @type {Format["control"]} */
export function control({ over, answer }) {
  const prompt = say(over === "words" ? "type_word" : "type_meaning");
  const field = element("input", {
    dir: "auto",
    maxlength: MOST_CHARACTERS,
    enterkeyhint: "done",
    "aria-label": prompt,
    "data-focus": true,
  });
  const done = element("button", { class: "primary", disabled: true }, say("done"));
  // A form tells the Enter that sends it from the Enter that ends a composition in an input method.
  const form = element("form", { class: "guess", ...UNAIDED }, field, done);
  field.addEventListener("input", () => {
    done.disabled = BLANK.test(field.value);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    answer(field.value.trim(), event.timeStamp);
  });
  return { prompt, below: [form] };
}

/** @type {Format["chosen"]} */
export function chosen() {
  return [];
}

/** @type {Format["isCorrect"]} */
export function isCorrect(typed, { names }) {
  return names.some((name) => letters(name) === letters(typed));
}

/** @param {string} text Loses its letter case, spaces and punctuation. */
function letters(text) {
  const folded = text.normalize("NFKC").toLowerCase().toUpperCase();
  return folded.replace(/[\p{P}\p{Z}\p{C}]/gu, "");
}
