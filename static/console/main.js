// Conveniences for the console. Every page works without them.

import { keepUpToDate, showLocalTimes } from "./refresh.js";

/** @param {HTMLElement} button */
async function copy(button) {
  const field = /** @type {HTMLInputElement} */ (document.getElementById(button.dataset.copy ?? ""));
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  } catch {
    // Without HTTPS there is no clipboard, but the text is ready to be copied by hand.
    button.textContent = "Selected";
  }
  setTimeout(() => {
    button.textContent = "Copy";
  }, 2000);
}

/** @param {string} [id] The note that explains a wait. Any other is hidden. */
function showWait(id) {
  for (const note of document.querySelectorAll("[data-wait]")) note.toggleAttribute("hidden", note.id !== id);
}

document.addEventListener("submit", (event) => showWait(event.submitter?.dataset.shows));
// Going back restores the page as it was left.
addEventListener("pageshow", () => showWait());

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (button?.dataset.copy) copy(button);
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
});

showLocalTimes(document);
keepUpToDate();
