// Fields for numbers. A browser's own drops the comma of "7,5", and changes under the wheel and the arrow keys.

import { say } from "./screen.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)$/;
const THOUSANDS_OR_DECIMAL = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;
// Beyond this a number cannot be stored exactly.
const MOST_DIGITS = 15;

/** @param {string} digit Of any script. Unicode lists each script's in a row, from zero to nine. */
function digitValue(digit) {
  const code = /** @type {number} */ (digit.codePointAt(0));
  let value = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - value - 1))) value++;
  return value % 10;
}

/** @param {string} mark Whether the study's language and the participant's both write a half with it. */
function isDecimalMark(mark) {
  return [document.documentElement.lang, navigator.language].every((language) => {
    try {
      return (0.5).toLocaleString(language).includes(mark);
    } catch {
      // The browser does not accept the language's tag.
      return false;
    }
  });
}

/**
 * @param {string} typed
 * @returns {number} NaN for what is no number, or could be two, as "1,250" can.
 */
export function readNumber(typed) {
  const text = typed
    .replace(/\p{Nd}/gu, (digit) => String(digitValue(digit)))
    .replace(/\p{Cf}/gu, "")
    .replace(/[−－]/, "-")
    .replace(/[．。]/, ".")
    .replace(/[，،]/, ",")
    .trim();
  const doubtful = THOUSANDS_OR_DECIMAL.exec(text);
  if (doubtful && !isDecimalMark(doubtful[1])) return Number.NaN;
  // Arabic's decimal mark has no second meaning.
  const plain = text.replace(/[,٫]/, ".");
  return NUMBER.test(plain) && plain.replace(/\D/g, "").length <= MOST_DIGITS ? Number(plain) : Number.NaN;
}

/** @param {HTMLInputElement} input */
function problemWith({ value, dataset }) {
  if (value === "") return "";
  const [number, least, most] = [readNumber(value), Number(dataset.least), Number(dataset.most)];
  if (dataset.number === "whole" && !Number.isInteger(number)) return say("number_whole");
  if (Number.isNaN(number)) return say("number_needed");
  if (number < least) return say("number_least", { least });
  return number > most ? say("number_most", { most }) : "";
}

/**
 * Check the form's text fields that have `data-number`, which may be "whole", against any `data-least` and
 * `data-most`. The form's data then has them in plain digits, with a decimal point.
 * @param {HTMLFormElement} form
 */
export function guardNumbers(form) {
  for (const input of form.querySelectorAll("input")) {
    if (!("number" in input.dataset)) continue;
    const check = () => input.setCustomValidity(problemWith(input));
    // Going back to a page fills its fields in again, with no input event.
    addEventListener("pageshow", check);
    input.addEventListener("input", check);
    check();
    form.addEventListener("formdata", ({ formData }) => {
      if (input.value) formData.set(input.name, String(readNumber(input.value)));
    });
  }
}
