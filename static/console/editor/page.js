// Building the editor's elements. Text always goes in as text.

/** @typedef {Node | string | false | null | undefined} Child */

/** What the server put in the page: the form's description, the bundled files and the draft. */
export const given = JSON.parse(byId("given").textContent ?? "");

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [properties] Those with a hyphen, and `class` and `role`, are attributes.
 * @param {...Child} children
 */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const child of children) if (child) made.append(child);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (/-|^(class|role|form|list)$/.test(name)) made.setAttribute(name, value);
    else Object.assign(made, { [name]: value });
  }
  return made;
}

/**
 * The second half of a double click is ignored, since it could land on whatever took the button's place.
 * @param {string} label
 * @param {() => unknown} act
 * @param {string} [fullLabel] For screen readers, where many buttons look alike.
 */
export function button(label, act, fullLabel) {
  const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && act();
  return make("button", { type: "button", class: "small", "aria-label": fullLabel, onclick }, label);
}

/** @param {string} text Markdown's backquotes become code. */
export function withCode(text) {
  return text.split("`").map((part, place) => (place % 2 ? make("code", {}, part) : part));
}

/** @param {string} help */
export function helpText(help) {
  return make("p", { class: "note help", id: newId() }, ...withCode(help));
}

let ids = 0;

export function newId() {
  return `editor-${ids++}`;
}

/** @param {string} key */
export function labelOf(key) {
  return key.charAt(0).toUpperCase() + key.slice(1).replaceAll(/[_-]/g, " ");
}
