// Nobody consents on a device that cannot run the study, and the browser remembers who did.

import { suits } from "./device.js";
import { guardNumbers } from "./numbers.js";
import { memoryOf, rememberVisit, useEarlierVisit } from "./visits.js";

const form = document.forms[0];
guardNumbers(form);

form.addEventListener("submit", ({ submitter }) => {
  // The same id may have agreed in another tab, or on this page before Back.
  if (memoryOf(form).person) useEarlierVisit(form);
  if (submitter?.getAttribute("value") === "agree") rememberVisit(form);
});

if (!suits(JSON.parse(form.dataset.device ?? ""))) {
  for (const part of document.querySelectorAll("#suitable, #unsuitable, #leave"))
    part.toggleAttribute("hidden");
}
