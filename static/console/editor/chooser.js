// A list that opens, and can be searched, of things to add.

import { button, helpText, make } from "./page.js";

/** @typedef {{label: string, help: string, add: () => unknown, isInner?: boolean}} Choice An inner one is only found by searching. */

/** @param {string} text */
function plain(text) {
  return text.toLowerCase().replaceAll("_", " ");
}

/**
 * Those that have every word, with the closest first.
 * @param {Choice[]} choices
 * @param {string} search
 */
function matching(choices, search) {
  const words = plain(search).split(/\s+/).filter(Boolean);
  if (words.length === 0) return choices.filter((each) => !each.isInner);
  const hasAll = (/** @type {string} */ text) => words.every((word) => plain(text).includes(word));
  const found = choices.filter(({ label, help }) => hasAll(`${label} ${help}`));
  const closest = [
    ...found.filter(({ label }) => plain(label) === words.join(" ")),
    ...found.filter(({ label }) => hasAll(label)),
    ...found.filter(({ help }) => plain(help).includes(words.join(" "))),
  ];
  return [...new Set([...closest, ...found])];
}

/**
 * @param {string} title
 * @param {Choice[]} choices
 */
export function chooser(title, choices) {
  const holder = make("details", { class: "chooser" }, make("summary", {}, title));
  const fill = () => {
    const search = make("input", { type: "search", placeholder: "Search", "aria-label": `${title}: search` });
    const [list, nothing] = [make("ul"), make("p", { class: "note help", role: "status" })];
    const show = () => {
      const found = matching(choices, search.value);
      list.replaceChildren(
        ...found.map(({ label, help, add }) => make("li", {}, button(label, add), helpText(help))),
      );
      nothing.textContent = found.length
        ? ""
        : "Nothing here matches. It may be in use already, or belong to another part.";
    };
    search.oninput = show;
    search.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" && search.value.trim()) list.querySelector("button")?.click();
    });
    show();
    holder.append(search, list, nothing);
  };
  holder.addEventListener("toggle", fill, { once: true });
  return holder;
}
