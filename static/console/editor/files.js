// A draft's files: dropped in, seen, heard and edited.

import { addressOf, draft, redrawAfter, showTrouble } from "./draft.js";
import { tableEditor } from "./grid.js";
import { button, given, make, newId } from "./page.js";

/** @import {Keys} from "./draft.js" */

const PICTURE = /\.(svg|png|jpe?g|gif|webp|avif|bmp)$/i;
const SOUND = /\.(wav|mp3|ogg|m4a|flac|aac)$/i;
const VIDEO = /\.(mp4|webm)$/i;
const TABLE = /\.[ct]sv$/i;
const TEXT = /\.(md|txt|toml|html?|m?js|css|json)$/i;
const SHOWN_AT_FIRST = 8;

/** @returns {string[]} */
function allFiles() {
  return [...draft.state.files.filter((path) => path !== "study.toml"), ...given.bundled];
}

/** @param {string} path */
function folderOf(path) {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** @param {string} path */
export function textFileEditor(path) {
  const box = make("textarea", { rows: 12, dir: "auto", disabled: true, "aria-label": path });
  const read = async () => {
    if (!draft.contents.has(path)) {
      const response = await fetch(addressOf("files", path), { redirect: "error" });
      if (!response.ok) throw new Error(response.statusText);
      draft.contents.set(path, await response.text());
    }
    Object.assign(box, { value: draft.contents.get(path), disabled: false });
  };
  read().catch(() => showTrouble(`${path} could not be read. Reload the page.`));
  box.oninput = () => draft.writeFile(path, box.value);
  return make(
    "div",
    {},
    box,
    make("p", { class: "note help" }, "This is the file ", make("code", {}, path), "."),
  );
}

/** @param {string} path */
function tile(path) {
  const [name, src] = [path.slice(path.lastIndexOf("/") + 1), addressOf("files", path)];
  const isOwn = !path.startsWith("bundled:");
  const remove = () => confirm(`Remove ${path}?`) && redrawAfter(draft.writeFile(path));
  return make(
    "li",
    {},
    PICTURE.test(path) && make("img", { src, alt: "", loading: "lazy" }),
    VIDEO.test(path) && make("video", { src, controls: true, preload: "metadata", "aria-label": name }),
    SOUND.test(path) &&
      button(
        "▶ Play",
        () => new Audio(src).play().catch(() => showTrouble(`${name} cannot be played here.`)),
        `Play ${name}`,
      ),
    make("a", { href: src, download: name }, name),
    isOwn && button("Remove", remove, `Remove ${name}`),
  );
}

/** @param {string[]} paths */
function tiles(paths) {
  const list = make("ul", { class: "files" }, ...paths.slice(0, SHOWN_AT_FIRST).map(tile));
  const more = button(`Show all ${paths.length}`, () => {
    list.append(...paths.slice(SHOWN_AT_FIRST).map(tile));
    more.remove();
  });
  return make("div", {}, list, paths.length > SHOWN_AT_FIRST && more);
}

/** @param {string} path A file or a folder. */
function contentsOf(path) {
  const inside = allFiles().filter((each) => `${each}/`.startsWith(`${path.replace(/\/$/, "")}/`));
  const isOwnFile = draft.state.files.includes(path);
  if (isOwnFile && TABLE.test(path)) return tableEditor(path, () => textFileEditor(path));
  if (isOwnFile && TEXT.test(path)) return textFileEditor(path);
  return inside.length > 0 ? tiles(inside) : make("div");
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {[string, File][]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A folder is read a hundred entries at a time. */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found;
    found.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
}

/**
 * @param {(files: [string, File][]) => unknown} take Gets each file with its path in what was dropped.
 * @param {...(Node | false)} tools
 */
function dropZone(take, ...tools) {
  const takeVisible = (/** @type {[string, File][]} */ files) => {
    const visible = files.filter(([path]) => !/(^|\/)(\.|Thumbs\.db$|desktop\.ini$)/i.test(path));
    if (visible.length > 0) take(visible);
  };
  const pickers = [false, true].map((webkitdirectory) => {
    const picker = make("input", { type: "file", multiple: true, hidden: true, webkitdirectory });
    picker.onchange = () =>
      takeVisible([...(picker.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
    return picker;
  });
  const zone = make(
    "div",
    { class: "drop row" },
    make("span", { class: "quiet" }, "Drop files or a folder here, or"),
    button("Choose files", () => pickers[0].click()),
    button("Choose a folder", () => pickers[1].click()),
    ...pickers,
    ...tools,
  );
  zone.ondragover = (event) => event.preventDefault();
  zone.ondrop = async (event) => {
    event.preventDefault();
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), /** @type {File} */ (item.getAsFile())];
      return entry ? filesIn(entry) : /** @type {[string, File][]} */ ([[file.name, file]]);
    });
    takeVisible((await Promise.all(found)).flat());
  };
  return zone;
}

/**
 * @param {string} stem
 * @param {string} [ending]
 */
function unusedPath(stem, ending = "") {
  const isUsed = (/** @type {string} */ path) =>
    draft.state.files.some((each) => `${each}/`.startsWith(`${path}/`));
  let path = stem + ending;
  for (let number = 2; isUsed(path); number++) path = `${stem}-${number}${ending}`;
  return path;
}

/**
 * A key that names a file or a folder, with what that holds.
 * @param {Keys} keys
 * @param {string} value
 * @param {string} [holds] What the key's declaration says that it names.
 */
export function fileControl(keys, value, holds) {
  const key = String(keys.at(-1));
  const files = allFiles();
  const names = new Set([...files.map(folderOf), ...files.filter((path) => !path.includes("/"))]);
  const known = make(
    "datalist",
    { id: newId() },
    ...[...names].filter(Boolean).map((name) => new Option(name)),
  );
  const box = make("input", { value, list: known.id, autocomplete: "off" });
  const shown = make("div", {}, contentsOf(value));
  box.oninput = () => {
    draft.edit("set", keys, box.value);
    shown.replaceChildren(contentsOf(box.value));
  };
  /** More files join the key's own folder. One folder, or the one file that it takes, becomes its value. */
  const take = (/** @type {[string, File][]} */ dropped) => {
    const tops = new Set(dropped.map(([path]) => path.split("/")[0]));
    const isOneFolder = tops.size === 1 && dropped[0][0].includes("/");
    const hasFolder = draft.state.files.some((path) => path.startsWith(`${box.value}/`));
    const standsAlone = tops.size === 1 && (isOneFolder || holds !== "folder");
    const folder = hasFolder ? box.value : unusedPath(key);
    draft.upload(standsAlone ? dropped : dropped.map(([path, file]) => [`${folder}/${path}`, file]));
    redrawAfter(draft.edit("set", keys, standsAlone ? [...tops][0] : folder));
  };
  const startTable = async () => {
    const path = unusedPath(key, ".csv");
    draft.writeFile(path, [
      ["words", "objects"],
      ["", ""],
    ]);
    await redrawAfter(draft.edit("set", keys, path));
    /** @type {HTMLElement | null} */ (
      document.querySelector(`[data-table="${CSS.escape(path)}"] input`)
    )?.focus();
  };
  const zone = dropZone(take, !value && holds === "trial-table" && button("Start a table", startTable));
  return make("div", { class: "stack close" }, box, known, shown, zone);
}

/** Every file of the draft, by its folder. */
export function filesPart() {
  const own = draft.state.files.filter((path) => path !== "study.toml");
  const folders = [...new Set(own.map((path) => (path.includes("/") ? path.split("/")[0] : "")))].sort();
  const groups = folders.map((folder) => {
    const inside = own.filter((path) => (folder ? path.startsWith(`${folder}/`) : !path.includes("/")));
    const remove = () => confirm(`Remove the folder ${folder}?`) && redrawAfter(draft.writeFile(folder));
    const tools = folder && button("Remove the folder", remove, `Remove the folder ${folder}`);
    const title = make("strong", {}, folder || "Beside the study file");
    return make(
      "div",
      { class: "setting group" },
      make("div", { class: "row" }, title, tools),
      tiles(inside),
    );
  });
  const note =
    "A block uses a file or a folder once one of its settings, such as Words or Objects, names it.";
  const zone = dropZone((dropped) => redrawAfter(draft.upload(dropped)));
  return [make("p", { class: "note" }, note), zone, ...groups];
}
