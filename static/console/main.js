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
addEventListener("pageshow", (event) => {
  showWait();
  if (!event.persisted) return;
  // Whoever comes back and sends a form again means to, and the server must not take it for a repeat.
  for (const key of document.querySelectorAll("[name=form_key]"))
    key.setAttribute("value", crypto.getRandomValues(new Uint32Array(4)).join("-"));
});

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  // The second half of a double click may even land on the next page, where Pause has become Open.
  if (event.detail > 1 && button?.type === "submit") {
    event.preventDefault();
    return;
  }
  if (button?.dataset.copy) copy(button);
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
});

showLocalTimes(document);
keepUpToDate();
