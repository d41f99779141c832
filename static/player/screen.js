// Building and showing screens. Text always goes in as text.

/** @type {Record<string, string>} */
const strings = JSON.parse(byId("strings").textContent ?? "");
let halted = false;
let hiddenAt = Number.NEGATIVE_INFINITY;
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = performance.now();
});

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The study's wording for `key`, with its blanks filled.
 * @param {string} key
 * @param {Record<string, string | number>} [blanks]
 */
export function say(key, blanks = {}) {
  return strings[key].replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} [attributes]
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) made.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {string} html The researcher's Markdown, which the server has rendered with no tags of theirs. */
export function prose(html) {
  return Object.assign(element("div", { class: "prose" }), { innerHTML: html });
}

/**
 * Replace the screen, and move the focus to it for keyboards and screen readers.
 * @param {string} name
 * @param {HTMLElement} content
 */
export function show(name, content) {
  if (halted) return;
  content.dataset.screen = name;
  content.tabIndex = -1;
  byId("screen").replaceChildren(content);
  content.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** Keep the present screen for good, whatever a block still tries to show. */
export function halt() {
  halted = true;
}

/**
 * @param {HTMLElement[]} buttons
 * @returns {Promise<{index: number, at: number}>} The first that is pressed, and when by the page's clock.
 */
export function pressed(buttons) {
  return new Promise((resolve) => {
    for (const [index, button] of buttons.entries()) {
      button.addEventListener("click", (event) => resolve({ index, at: event.timeStamp }));
    }
  });
}

/**
 * Show a short message.
 * @param {string} name
 * @param {string} title
 * @param {Child[]} paragraphs
 * @param {string[]} [choices] Labels of its buttons, the usual choice first.
 * @returns {Promise<number>} The place of the button that is pressed.
 */
export async function notice(name, title, paragraphs, choices = [say("continue")]) {
  const buttons = choices.map((label, place) => element("button", { class: !place && "primary" }, label));
  const text = paragraphs.filter(Boolean).map((paragraph) => element("p", {}, paragraph));
  const actions = buttons.length > 0 && element("div", { class: "actions" }, ...buttons);
  show(name, element("section", { class: "card notice" }, element("h1", {}, title), ...text, actions));
  return (await pressed(buttons)).index;
}

/** @param {number} time By the page's clock. */
export function wasHiddenSince(time) {
  return hiddenAt >= time;
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @param {number} ms Rounded to the tenth of a millisecond that browsers' clocks offer. */
export function tenths(ms) {
  return Math.max(0, Math.round(ms * 10) / 10);
}
