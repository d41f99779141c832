// The editor's page: an outline of the study, the part that is open, and the check's mistakes beside their fields.

import { chooser } from "./chooser.js";
import {
  addAndFocus,
  addButton,
  blankValue,
  focusOn,
  holderOf,
  moveButtons,
  previewButton,
  removeButton,
  tableControl,
} from "./controls.js";
import { draft, redrawAfter, sleep } from "./draft.js";
import { filesPart } from "./files.js";
import { button, byId, given, helpText, labelOf, make, withCode } from "./page.js";

/** @import {Keys} from "./draft.js" */

const RETRY_MS = 3000;
const KINDS = given.form.fields.find((/** @type {{key: string}} */ field) => field.key === "block").of.kinds;

/** @type {{keys: Keys, message: string}[]} */
let mistakes = [];

/** @returns {any[]} */
function blocks() {
  const { block } = draft.state.values ?? {};
  return Array.isArray(block) ? block : [];
}

/** @param {number} place */
function blockLabel(place) {
  return `${place + 1}. ${labelOf(String(blocks()[place]?.kind ?? "block"))}`;
}

/** The part that is open, which the address keeps for Back and for a reload. */
function openPart() {
  const part = location.hash.slice(1);
  if (!draft.state.values) return "text";
  const isBlock = blocks().some((_, place) => part === `block-${place + 1}`);
  return isBlock || ["new", "files", "text"].includes(part) ? part : "study";
}

/** @param {Keys} keys */
function partOf(keys) {
  return keys[0] === "block" && typeof keys[1] === "number" ? `block-${keys[1] + 1}` : "study";
}

/** @param {string} part */
function goTo(part) {
  if (part !== openPart()) history.pushState(null, "", `#${part}`);
}

function drawOutline() {
  const link = (/** @type {string} */ part, /** @type {string} */ label) =>
    make(
      "a",
      { href: `#${part}`, "aria-current": String(part === openPart()) },
      label,
      mistakes.some(({ keys }) => keys.length > 0 && partOf(keys) === part) &&
        make("span", { class: "flag" }, "to mend"),
    );
  const blockLinks = blocks().map((_, place) => link(`block-${place + 1}`, blockLabel(place)));
  const focused = document.activeElement?.closest("#outline a")?.getAttribute("href");
  byId("outline").replaceChildren(
    ...(draft.state.values
      ? [link("study", "Study"), ...blockLinks, link("new", "+ Add a block"), link("files", "Files")]
      : []),
    link("text", "Text view"),
  );
  // A check can end while someone is tabbing through these links.
  for (const each of byId("outline").querySelectorAll("a")) if (each.hash === focused) each.focus();
}

function newBlockPart() {
  const kinds = Object.entries(KINDS).map(([kind, form]) => {
    const add = () => {
      history.pushState(null, "", `#block-${blocks().length + 1}`);
      addAndFocus(["block", blocks().length], { kind, ...Object(blankValue(form)) });
    };
    return { label: labelOf(kind), help: form.help, add };
  });
  const list = Object.assign(chooser("Kinds of block", kinds), { open: true });
  return [make("h2", {}, "Add a block"), helpText("It is added at the end, and can then be moved."), list];
}

/** @param {number} place */
function blockPart(place) {
  const [block, keys, label] = [blocks()[place], ["block", place], blockLabel(place)];
  const kind = Object.hasOwn(KINDS, block?.kind) ? KINDS[block.kind] : { help: "" };
  const follow = (/** @type {number} */ moved) => history.replaceState(null, "", `#block-${moved + 1}`);
  const tools = [
    previewButton(place, label),
    ...moveButtons(["block"], [...blocks().keys()], place, label, follow),
  ];
  return [
    make("div", { class: "row" }, make("h2", {}, label), ...tools, removeButton(keys, label, block)),
    helpText(kind.help),
    make("p", { class: "problem mistake" }),
    tableControl(kind, keys, Object(block), kind.fields ? ["kind"] : []),
  ];
}

function textPart() {
  const box = make("textarea", {
    value: draft.state.text,
    class: "source",
    spellcheck: false,
    "aria-label": "The study file",
  });
  box.oninput = () => draft.writeFile("study.toml", box.value);
  return [
    make("h2", {}, "Text view"),
    helpText("This is the study file itself. The forms change it, and keep its comments."),
    box,
  ];
}

function draw() {
  const [part, holder] = [openPart(), byId("part")];
  const focused = /** @type {HTMLElement | null} */ (document.activeElement?.closest("#part [data-keys]"));
  delete holder.dataset.keys;
  if (part === "text") holder.replaceChildren(...textPart());
  else if (part === "files") holder.replaceChildren(make("h2", {}, "Files"), ...filesPart());
  else if (part === "new") holder.replaceChildren(...newBlockPart());
  else if (part === "study") {
    holder.replaceChildren(
      make("h2", {}, "Study"),
      tableControl(given.form, [], draft.state.values, ["block"]),
    );
  } else {
    const place = Number(part.slice("block-".length)) - 1;
    holder.dataset.keys = JSON.stringify(["block", place]);
    holder.replaceChildren(...blockPart(place));
  }
  showMistakes();
  if (focused) holderOf(JSON.parse(focused.dataset.keys ?? ""))?.focus({ preventScroll: true });
}

/** @param {Keys} keys */
async function goToMistake(keys) {
  await draft.saved();
  goTo(keys.length > 0 ? partOf(keys) : "text");
  draw();
  focusOn(keys);
  holderOf(keys)?.querySelector(".mistake")?.scrollIntoView({ block: "center" });
}

function showMistakes() {
  for (const place of document.querySelectorAll(".mistake")) place.textContent = "";
  for (const each of document.querySelectorAll("[aria-invalid]")) each.removeAttribute("aria-invalid");
  const items = mistakes.map(({ keys, message }) => {
    const holder = partOf(keys) === openPart() ? holderOf(keys) : undefined;
    // A key that has no field of its own is named.
    const unshown = keys.slice(JSON.parse(holder?.dataset.keys ?? "[]").length);
    const named = [...unshown.slice(0, 1), ...message.split("`").filter((_, place) => place % 2)];
    const remedies = [...new Set(named)].flatMap((key) => (holder && addButton(holder, String(key))) ?? []);
    holder
      ?.querySelector(".mistake")
      ?.append(
        unshown.map((key) => `${labelOf(String(key))}: `).join(""),
        ...withCode(message),
        ...remedies.flatMap((each) => [" ", each]),
        "\n",
      );
    if (unshown.length === 0 && !holder?.matches(".group, #part")) {
      holder?.querySelector("input, textarea, select")?.setAttribute("aria-invalid", "true");
    }
    const where = keys.map((key) => (typeof key === "number" ? key + 1 : labelOf(key))).join(" › ");
    return make(
      "li",
      {},
      button(where || "Text view", () => goToMistake(keys)),
      " ",
      ...withCode(message),
    );
  });
  byId("mistakes").replaceChildren(...items);
  drawOutline();
}

let isChecking = false;

/** One check at a time, until one is of the draft as it is. */
async function check() {
  if (isChecking) return;
  isChecking = true;
  byId("checking").textContent = "Checking…";
  for (;;) {
    await draft.saved();
    const { revision } = draft.state;
    const response = await fetch(`${location.pathname}/check`).catch(() => null);
    const found = await response?.json().catch(() => null);
    if (!found?.mistakes) await sleep(RETRY_MS);
    else if (draft.isSaved && draft.state.revision === revision) {
      isChecking = false;
      return showCheck(found);
    }
  }
}

/** @param {{mistakes: typeof mistakes, minutes?: number, notes?: string[]}} found */
function showCheck(found) {
  ({ mistakes } = found);
  const minutes = Math.max(1, Math.round(found.minutes ?? 0));
  byId("checking").textContent = mistakes.length
    ? `${mistakes.length} to mend.`
    : `No mistakes. It takes about ${minutes} minute${minutes > 1 ? "s" : ""}.`;
  byId("checking").classList.toggle("is-wrong", mistakes.length > 0);
  const { notes = [] } = found;
  byId("notes").replaceChildren(...notes.map((note) => make("li", {}, ...withCode(note))));
  byId("notes").hidden = notes.length === 0;
  const toRead = notes.length ? `Read ${notes.length} note${notes.length > 1 ? "s" : ""}` : "";
  const label = mistakes.length ? "Show me" : toRead;
  Object.assign(byId("show-findings"), { textContent: label, hidden: !label });
  showMistakes();
}

byId("show-findings").onclick = () =>
  mistakes.length ? goToMistake(mistakes[0].keys) : byId("notes").focus();
byId("undo").onclick = () => byId("part").inert || redrawAfter(draft.undo());

// Whatever leaves the editor works on the draft as it is saved.
byId("content").addEventListener("click", async (event) => {
  const control = /** @type {Element} */ (event.target).closest("#preview a, button[name=start]");
  if (!(control instanceof HTMLElement)) return;
  if (draft.isSaved)
    return void (control.dataset.shows && byId(control.dataset.shows).removeAttribute("hidden"));
  event.preventDefault();
  await draft.saved();
  control.click();
});
// A file that is dropped beside a drop zone would replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(
    type,
    (event) =>
      /** @type {DragEvent} */ (event).dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}
addEventListener("popstate", async () => {
  await draft.saved();
  draw();
  byId("part").focus({ preventScroll: true });
  if (byId("part").getBoundingClientRect().top < 0) byId("part").scrollIntoView();
});
draft.addEventListener("replaced", draw);
draft.addEventListener("saved", () => {
  byId("undo").toggleAttribute("disabled", !draft.canUndo);
  drawOutline();
  check();
});
draw();
await draft.resume();
check();
