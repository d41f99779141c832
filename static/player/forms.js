// Parts that the question screens share.

import { guardNumbers } from "./numbers.js";
import { element, say, show, tenths } from "./screen.js";

/** @import {Child} from "./screen.js" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

// An answer is the participant's own, with nothing filled in, suggested or corrected by the browser.
export const UNAIDED = {
  autocomplete: "off",
  autocapitalize: "off",
  autocorrect: "off",
  spellcheck: "false",
  writingsuggestions: "false",
};
export const BLANK = /^[\s\p{Cc}\p{Cf}]*$/u;

/**
 * @param {string} name
 * @param {Child[]} legend
 * @param {string[]} labels Each radio button's value is its place in this list.
 * @param {{required?: boolean, inARow?: boolean}} [settings]
 */
export function radioGroup(name, legend, labels, { required = true, inARow = false } = {}) {
  const radios = labels.map((_, value) => element("input", { type: "radio", name, value, required }));
  const options = labels.map((label, place) => element("label", {}, radios[place], label));
  const list = element("div", { class: "options", "data-row": inARow }, ...options);
  return element("fieldset", {}, element("legend", {}, ...legend), list, !required && clearButton(radios));
}

/** @param {HTMLInputElement[]} radios */
function clearButton(radios) {
  const button = element("button", { type: "button", class: "clear" }, say("clear_choice"));
  button.addEventListener("click", () => {
    for (const radio of radios) radio.checked = false;
    radios[0].focus({ preventScroll: true });
  });
  return button;
}

/** Options that belong in a row are listed downwards where their labels do not fit across. */
function fitRows() {
  for (const list of document.querySelectorAll("[data-row]")) {
    list.classList.add("in-a-row");
    if (list.scrollWidth > list.clientWidth) list.classList.remove("in-a-row");
  }
}
addEventListener("resize", fitRows);

/** A screen of fields with a button to go on. */
export class Form {
  pasted = false;
  /** @type {Set<string>} The names of the fields that Enter has left. */
  #entered = new Set();

  /**
   * @param {string} name
   * @param {Child[]} children
   * @param {string} [style]
   */
  constructor(name, children, style = "") {
    this.problem = element("p", { class: "problem", role: "alert" });
    this.button = element("button", { class: "primary" }, say("continue"));
    const actions = element("div", { class: "actions" }, this.button);
    this.form = element("form", { class: `card ${style}`, ...UNAIDED }, ...children, this.problem, actions);
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("keydown", (event) => this.#moveOnEnter(event));
    this.form.addEventListener("paste", () => {
      this.pasted = true;
    });
    // This comes before the browser's check for empty fields, however the form is sent.
    this.button.addEventListener("click", () => this.#emptyBlankFields());
    guardNumbers(this.form);
    show(name, this.form);
    fitRows();
    this.shownAt = performance.now();
  }

  /** @returns {Promise<{value: (name: string) => string, rt_ms: number}>} */
  submitted() {
    return new Promise((resolve) => {
      const listener = (/** @type {Event} */ event) => {
        const fields = new FormData(this.form);
        this.problem.textContent = "";
        resolve({
          value: (name) => String(fields.get(name) ?? ""),
          rt_ms: tenths(event.timeStamp - this.shownAt),
        });
      };
      this.form.addEventListener("submit", listener, { once: true });
    });
  }

  /** @param {string} text Shown, and brought into view. */
  complain(text) {
    this.problem.textContent = text;
    this.problem.scrollIntoView({ block: "center" });
  }

  #fields() {
    return [.../** @type {NodeListOf<Field>} */ (this.form.querySelectorAll("input, textarea"))];
  }

  #emptyBlankFields() {
    for (const field of this.#fields()) {
      if (!BLANK.test(field.value)) continue;
      field.value = "";
      field.setCustomValidity("");
    }
  }

  /** @param {KeyboardEvent} event Enter sends the form only once it has been to every unanswered field. */
  #moveOnEnter(event) {
    const { key, target, isComposing, repeat } = event;
    if (key !== "Enter" || isComposing || repeat || !(target instanceof HTMLInputElement)) return;
    this.#entered.add(target.name);
    const [fields, answers] = [this.#fields(), new FormData(this.form)];
    const place = fields.indexOf(target);
    const next = [...fields.slice(place), ...fields.slice(0, place)].find(
      ({ name }) => !answers.get(name) && !this.#entered.has(name),
    );
    if (!next) return;
    event.preventDefault();
    next.focus();
  }
}
