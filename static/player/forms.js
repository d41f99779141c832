// Parts that the question screens share.

import { element, say, show, tenths } from "./screen.js";

/** @import {Child} from "./screen.js" */

/**
 * @param {string} name
 * @param {Child[]} legend
 * @param {string[]} labels Each radio button's value is its place in this list.
 * @param {{required?: boolean, inARow?: boolean}} [settings]
 */
export function radioGroup(name, legend, labels, { required = true, inARow = false } = {}) {
  const options = labels.map((label, value) =>
    element("label", {}, element("input", { type: "radio", name, value, required }), label),
  );
  const list = element("div", { class: inARow ? "options in-a-row" : "options" }, ...options);
  return element("fieldset", {}, element("legend", {}, ...legend), list);
}

/** A screen of fields with a button to go on. */
export class Form {
  pasted = false;

  /**
   * @param {string} name
   * @param {Child[]} children
   * @param {string} [style]
   */
  constructor(name, children, style = "") {
    this.problem = element("p", { class: "problem", role: "alert" });
    this.button = element("button", { class: "primary" }, say("continue"));
    const actions = element("div", { class: "actions" }, this.button);
    this.form = element(
      "form",
      { class: `card ${style}`, autocomplete: "off" },
      ...children,
      this.problem,
      actions,
    );
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("paste", () => {
      this.pasted = true;
    });
    show(name, this.form);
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
}
