// A control for each type that app/editing/forms.py describes. None knows any key of a study file.

import { chooser } from "./chooser.js";
import { draft, redrawAfter } from "./draft.js";
import { fileControl, textFileEditor } from "./files.js";
import { button, helpText, labelOf, make, newId } from "./page.js";

/** @import {Keys} from "./draft.js" */
/**
 * @typedef {object} Control
 * @property {string} type
 * @property {string} [key]
 * @property {string} [help]
 * @property {boolean} [required]
 * @property {any} [default]
 * @property {Control[]} [fields]
 * @property {Control} [of]
 * @property {any[]} [options]
 * @property {string} [holds]
 * @property {boolean} [numbered]
 */
/** @typedef {(control: Control, keys: Keys, value: any) => HTMLElement} Draw */

const isTable = (/** @type {unknown} */ value) => typeof value === "object" && !Array.isArray(value);
const isText = (/** @type {unknown} */ value) => typeof value === "string";
const isGroup = (/** @type {Control} */ { type, of }) =>
  ["table", "named"].includes(type) ||
  (type === "list" && !["text", "number", "choice"].includes(of?.type ?? ""));

/** Text that is no number is saved as it is, so that the check can say what is wrong with it. */
function asNumber(/** @type {string} */ text) {
  return /^\s*-?(\d+\.?\d*|\.\d+)\s*$/.test(text) ? Number(text) : text;
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function asToml(value) {
  if (Array.isArray(value)) return `[${value.map(asToml).join(", ")}]`;
  if (!value || !isTable(value)) return JSON.stringify(value) ?? "";
  const key = (/** @type {string} */ name) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name));
  const pairs = Object.entries(value).map(([name, each]) => `${key(name)} = ${asToml(each)}`);
  return `{ ${pairs.join(", ")} }`;
}

/**
 * @param {"input" | "textarea"} tag
 * @param {string} value
 * @param {(text: string) => unknown} save
 */
function textBox(tag, value, save) {
  const box = make(tag, { value, dir: "auto", oninput: () => save(box.value) });
  if (box instanceof HTMLTextAreaElement) box.rows = Math.min(14, value.split("\n").length + 2);
  return box;
}

/** @type {Draw} */
function choice({ options = [] }, keys, value) {
  const all = [...new Set([...(value === undefined ? [""] : []), ...options, value ?? ""])];
  const label = (/** @type {unknown} */ each) =>
    each === true ? "yes" : each === false ? "no" : String(each);
  const select = make("select", {}, ...all.map((each) => new Option(label(each), "", false, each === value)));
  select.onchange = () => draft.edit("set", keys, all[select.selectedIndex]);
  return select;
}

/** @type {Record<string, [(value: unknown) => boolean, Draw]>} Which values each type can show, and how. */
const TYPES = {
  text: [isText, (_, keys, value = "") => textBox("input", value, (text) => draft.edit("set", keys, text))],
  number: [
    (value) => typeof value !== "object",
    (_, keys, value = "") => {
      const box = textBox("input", String(value), (text) => draft.edit("set", keys, asNumber(text)));
      return Object.assign(box, { inputMode: "decimal", className: "short" });
    },
  ],
  choice: [(value) => typeof value !== "object", choice],
  flag: [
    (value) => typeof value !== "object",
    (_, keys, value) => choice({ type: "choice", options: [true, false] }, keys, value),
  ],
  markdown: [
    isText,
    (_, keys, value = "") =>
      draft.state.files.includes(value)
        ? textFileEditor(value)
        : textBox("textarea", value, (text) => draft.edit("set", keys, text)),
  ],
  file: [isText, (control, keys, value) => fileControl(keys, value ?? control.default ?? "", control.holds)],
  table: [isTable, (control, keys, value = {}) => tableControl(control, keys, value)],
  named: [isTable, (control, keys, value = {}) => namedControl(control, keys, value)],
  list: [
    Array.isArray,
    (control, keys, value = []) => (isGroup(control) ? listControl : linesControl)(control, keys, value),
  ],
  any: [
    () => true,
    (_, keys, value) => textBox("input", asToml(value), (text) => draft.edit("set", keys, text, true)),
  ],
};

/**
 * A value that is not of its declared type is shown as it is written in the file.
 * @param {Control} control
 * @param {unknown} value
 * @returns {Control}
 */
function suitedTo(control, value) {
  const suits = control.type in TYPES && (value === undefined || TYPES[control.type][0](value));
  return suits ? control : { ...control, type: "any" };
}

/**
 * @param {Control} control
 * @returns {unknown}
 */
export function blankValue({ type, default: usual, options = [], fields = [], of }) {
  if (usual !== null && usual !== undefined) return type === "flag" ? !usual : usual;
  if (type === "table") {
    const required = fields.filter((field) => field.required && field.type !== "named");
    return Object.fromEntries(required.map((field) => [field.key, blankValue(field)]));
  }
  if (type === "list") return of?.type === "table" ? [blankValue(of)] : [];
  return { named: {}, choice: options[0], flag: true }[type] ?? "";
}

/**
 * A key with its label, its help, its control and a place for its mistakes.
 * @param {Control} declared
 * @param {Keys} keys
 * @param {unknown} value
 * @param {string} label
 * @param {(Node | false)[]} tools
 */
function field(declared, keys, value, label, tools) {
  const control = suitedTo(declared, value);
  const drawn = TYPES[control.type][1](control, keys, value);
  const help = control.help ? helpText(control.help) : undefined;
  const title = make(isGroup(control) ? "strong" : "label", { id: newId() }, label);
  const holder = make(
    "div",
    {
      class: isGroup(control) ? "setting group" : "setting",
      "data-keys": JSON.stringify(keys),
      tabIndex: -1,
    },
    make("div", { class: "row" }, title, ...tools),
    help,
    make("p", { class: "problem mistake", id: newId() }),
    drawn,
  );
  const named = isGroup(control) ? holder : (drawn.querySelector("input, textarea") ?? drawn);
  if (title instanceof HTMLLabelElement) title.htmlFor = named.id = newId();
  else named.setAttribute("role", "group");
  named.setAttribute("aria-labelledby", title.id);
  named.setAttribute("aria-describedby", `${help?.id ?? ""} ${holder.querySelector(".mistake")?.id}`);
  return holder;
}

/**
 * @param {Keys} keys
 * @param {string} label
 * @param {unknown} value
 */
export function removeButton(keys, label, value) {
  const isMuch = JSON.stringify(value).length > 60;
  const remove = () => (!isMuch || confirm(`Remove ${label}?`)) && redrawAfter(draft.edit("remove", keys));
  return button("Remove", remove, `Remove ${label}`);
}

/**
 * @param {Keys} keys
 * @param {unknown} value
 */
export async function addAndFocus(keys, value) {
  await redrawAfter(draft.edit("set", keys, value));
  focusOn(keys);
}

/** @param {Keys} keys */
export function focusOn(keys) {
  const holder = holderOf(keys);
  const control = /** @type {HTMLElement | null} */ (holder?.querySelector("input, textarea, select"));
  (control ?? holder)?.focus();
}

/** @param {Keys} keys The field of these keys or, if it is not shown, the nearest around it. */
export function holderOf(keys) {
  const holders = [...document.querySelectorAll("[data-keys]")].filter((each) => each instanceof HTMLElement);
  for (let length = keys.length; length >= 0; length--) {
    const found = holders.find((each) => each.dataset.keys === JSON.stringify(keys.slice(0, length)));
    if (found) return found;
  }
  return undefined;
}

/** @param {Keys} keys */
function nameOf(keys) {
  const last = keys.at(-1) ?? "the study";
  const around = labelOf(String(keys.at(-2))).toLowerCase();
  if (typeof last === "number") return `${around} ${last + 1}`;
  return /^\d+$/.test(last) ? `${around}: ${last}` : last;
}

/**
 * The keys that are set or required, and a list of the rest to add from.
 * @param {Control} control
 * @param {Keys} keys
 * @param {Record<string, unknown>} table
 * @param {string[]} [shownElsewhere]
 */
export function tableControl({ fields = [] }, keys, table, shownElsewhere = []) {
  const unknown = Object.keys(table).filter((key) => !fields.some((each) => each.key === key));
  /** @type {Control[]} */
  const all = [...fields, ...unknown.map((key) => ({ key, type: "any" }))];
  const here = all.filter(({ key = "" }) => !shownElsewhere.includes(key));
  // Bundled stimuli are shown although no key names them, so that people see where their own go.
  const isShown = (/** @type {Control} */ { key = "", required, type, default: usual }) =>
    required || Object.hasOwn(table, key) || (type === "file" && Boolean(usual));
  const shown = here.filter(isShown).map((each) => {
    const [key, label] = [each.key ?? "", labelOf(each.key ?? "")];
    const canGo = Object.hasOwn(table, key) && (!each.required || JSON.stringify(table[key]) === "{}");
    return field(each, [...keys, key], table[key], label, [
      canGo && removeButton([...keys, key], label, table[key]),
    ]);
  });
  const others = here.filter((each) => !isShown(each));
  const choices = others.flatMap((each) => choicesFor(each, keys));
  const drawn = make(
    "div",
    { class: "stack" },
    ...shown,
    others.length > 0 && chooser(`Add a setting to ${nameOf(keys)}`, choices),
  );
  unsetIn.set(drawn, { keys, others });
  return drawn;
}

/**
 * The setting itself and, for those who search, the settings inside it.
 * @param {Control} control
 * @param {Keys} around
 * @returns {import("./chooser.js").Choice[]}
 */
function choicesFor(control, around) {
  const [keys, label] = [[...around, control.key ?? ""], labelOf(control.key ?? "")];
  const isList = control.type === "list";
  const inside = ((isList ? control.of : control)?.fields ?? []).map((inner) => {
    const add = async () => {
      const blank = /** @type {any} */ (blankValue(control));
      (isList ? blank[0] : blank)[inner.key ?? ""] = blankValue(inner);
      await redrawAfter(draft.edit("set", keys, blank));
      focusOn([...keys, ...(isList ? [0] : []), inner.key ?? ""]);
    };
    return { label: `${label} › ${labelOf(inner.key ?? "")}`, help: inner.help ?? "", add, isInner: true };
  });
  return [{ label, help: control.help ?? "", add: () => addAndFocus(keys, blankValue(control)) }, ...inside];
}

/** @type {WeakMap<Element, {keys: Keys, others: Control[]}>} The settings that each table on the page lacks. */
const unsetIn = new WeakMap();

/**
 * A button that adds this key to the nearest table, at or around `holder`, that takes it and lacks it.
 * @param {Element} holder
 * @param {string} key
 */
export function addButton(holder, key) {
  /** @type {Element | null} */
  let place = holder.querySelector(":scope > .stack") ?? holder;
  for (; place; place = place.parentElement) {
    const { keys = [], others = [] } = unsetIn.get(place) ?? {};
    const control = others.find((each) => each.key === key);
    if (control) return button(`Add ${labelOf(key)}`, () => addAndFocus([...keys, key], blankValue(control)));
  }
  return undefined;
}

/** @type {Draw} Entries under names of the researcher's own, such as conditions. */
function namedControl({ of = { type: "any" }, numbered }, keys, table) {
  const names = Object.keys(table);
  // JavaScript lists names that are numbers by their size, and so not in the file's order.
  const canMove = of.type === "table" && !names.some((name) => /^\d+$/.test(name));
  const entries = Object.entries(table).map(([name, value], place) => {
    const rename = () => {
      const renamed = prompt("Its new name", name)?.trim();
      if (renamed && renamed !== name) redrawAfter(draft.edit("rename", [...keys, name], renamed));
    };
    const moves = canMove ? moveButtons(keys, names, place, name) : [];
    const tools = [
      ...moves,
      button("Rename", rename, `Rename ${name}`),
      removeButton([...keys, name], name, value),
    ];
    return field(of, [...keys, name], value, name, tools);
  });
  const what = labelOf(String(keys.at(-1))).toLowerCase();
  const box = make("input", {
    placeholder: numbered ? "Its number" : "A short name",
    "aria-label": `A new name in ${what}`,
    class: "short",
  });
  const add = () => {
    const name = box.value.trim().replaceAll(/\s+/g, "-");
    box.setCustomValidity(
      !name ? "Type a name first." : Object.hasOwn(table, name) ? "That name is in use." : "",
    );
    if (box.reportValidity()) addAndFocus([...keys, name], blankValue(of));
  };
  box.onkeydown = (event) => event.key === "Enter" && add();
  box.oninput = () => box.setCustomValidity("");
  return make(
    "div",
    { class: "stack" },
    ...entries,
    make("div", { class: "row" }, box, button(`Add to ${what}`, add)),
  );
}

/**
 * @param {Keys} keys Of a list, or of a table of named entries.
 * @param {Keys} entries The key of each of its entries.
 * @param {number} place
 * @param {string} label
 * @param {(place: number) => void} [onMoved]
 */
export function moveButtons(keys, entries, place, label, onMoved = () => {}) {
  const move = (/** @type {number} */ to) => () => {
    onMoved(to);
    redrawAfter(draft.edit("move", [...keys, entries[Math.min(place, to)]]));
  };
  return [
    place > 0 && button("Earlier", move(place - 1), `Move ${label} earlier`),
    place < entries.length - 1 && button("Later", move(place + 1), `Move ${label} later`),
  ];
}

/**
 * @param {number} block
 * @param {string} label
 * @param {number} [stage]
 */
export function previewButton(block, label, stage) {
  const properties = { form: "preview", name: "start", value: `${block} ${stage ?? ""}`, class: "small" };
  return make("button", { ...properties, "aria-label": `Preview ${label}` }, "Preview");
}

/**
 * Entries in order, such as stages.
 * @param {Control} control
 * @param {Keys} keys
 * @param {any[]} list
 */
function listControl({ of = { type: "any" }, holds }, keys, list) {
  const what = labelOf(String(keys.at(-1)));
  const entries = list.map((value, place) => {
    const [own, name] = [[...keys, place], isText(value?.name) ? value.name : ""];
    const label = `${what} ${place + 1}${name && `: ${name}`}`;
    const tools = [
      holds === "stages" && previewButton(Number(keys[1]), label, place),
      ...moveButtons(keys, [...list.keys()], place, label),
      removeButton(own, label, value),
    ];
    return field(of, own, value, label, tools);
  });
  const add = button(`Add ${what.toLowerCase()} ${list.length + 1}`, () =>
    addAndFocus([...keys, list.length], blankValue(of)),
  );
  return make("div", { class: "stack" }, ...entries, make("div", {}, add));
}

/**
 * @param {Control} control
 * @param {Keys} keys
 * @param {unknown[]} list
 */
function linesControl({ of }, keys, list) {
  const box = textBox("textarea", list.join("\n"), (text) => {
    // An empty line between others stays, since a scale's inner points have no labels.
    const lines = text.trim() ? text.trimEnd().split("\n") : [];
    draft.edit("set", keys, of?.type === "number" ? lines.filter(Boolean).map(asNumber) : lines);
  });
  const hint = of?.options ? `One on each line, of: ${of.options.join(", ")}.` : "One on each line.";
  return make("div", {}, box, helpText(hint));
}
