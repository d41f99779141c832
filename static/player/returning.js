// Takes someone who opens the entry link again back to their run.

import { earlierVisit, memoryOf, rememberVisit, STORAGE_PREFIX, useEarlierVisit } from "./visits.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("return"));

/** @param {boolean} asking Whether to ask who is at the browser, or to treat them as new. */
function ask(asking) {
  form.hidden = !asking;
  document.getElementById("newcomer")?.toggleAttribute("hidden", asking);
}

form.addEventListener("submit", () => {
  useEarlierVisit(form);
  if (memoryOf(form).person) rememberVisit(form);
});
// A page that comes back from the browser's cache still holds a key that has been used.
addEventListener("pageshow", (event) => event.persisted && location.reload());

if (form.dataset.when === "asked") {
  ask(earlierVisit(form) !== null);
  // Another tab has agreed since this one opened.
  addEventListener(
    "storage",
    ({ key }) => key?.startsWith(STORAGE_PREFIX) && ask(earlierVisit(form) !== null),
  );
  document.getElementById("next-person")?.addEventListener("click", () => ask(false));
} else if (form.dataset.when === "always" || earlierVisit(form)) {
  form.requestSubmit(form.querySelector("button"));
}
