// The draft as the server last gave it, and the changes that wait to be saved.
// They wait in the browser's storage too, so that a failed save or a closed tab loses none.

import { button, byId, given, make } from "./page.js";

/** @typedef {(string | number)[]} Keys */
/** @typedef {{revision: number, text: string, values: any, files: string[]}} State */
/** @typedef {string | string[][]} Content Text, or a table's rows. */
/** @typedef {{path: string, content: Content}} Earlier What a file held before a change. */
/**
 * @typedef {object} Change
 * @property {string} route
 * @property {object} [body]
 * @property {Map<string, File>} [files]
 * @property {string} [topic]
 * @property {string} [key]
 * @property {Earlier} [earlier]
 * @property {boolean} [isUndo]
 */

const TYPING_MS = 400;
const RETRY_MS = 3000;
const FILES_AT_ONCE = 200;
const MOST_UNDONE = 100;
const STUDY_FILE = "study.toml";
const STORAGE_KEY = `daxlab draft ${location.pathname}`;

/**
 * @template T
 * @param {(storage: Storage) => T} use Storage can be missing, blocked or full.
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Fires `saved` when no change is left, and `replaced` when the page must be drawn again. */
class Draft extends EventTarget {
  /** @type {State} */
  state = given.draft;
  /** @type {Map<string, Content>} The content of files as this page last read or changed it. */
  contents = new Map();
  /** @type {Change[]} */
  #waiting = [];
  /** @type {Promise<void> | null} */
  #saving = null;
  #revision = this.state.revision;
  /** @type {(Earlier & {topic?: string})[]} The latest is last. */
  #history = [];

  /** Save what an earlier page of this browser could not. */
  async resume() {
    addEventListener("beforeunload", (event) => this.#waiting.length > 0 && event.preventDefault());
    const left = withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY) ?? "null"));
    if (!left) return;
    [this.#revision, this.#waiting] = [left.revision, left.changes];
    await this.saved();
    this.dispatchEvent(new Event("replaced"));
  }

  get isSaved() {
    return this.#waiting.length === 0;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** Put back the study file, the text or the table that this page changed last. */
  async undo() {
    await this.saved();
    const last = this.#history.pop();
    if (last) await this.#add({ ...this.#writing(last.path, last.content), isUndo: true });
  }

  /** Resolves once no change is left. */
  saved() {
    if (!this.isSaved) this.#saving ??= this.#saveAll();
    return this.#saving ?? Promise.resolve();
  }

  /**
   * @param {"set" | "remove" | "rename" | "move"} action
   * @param {Keys} keys
   * @param {unknown} [value]
   * @param {boolean} [typed]
   */
  edit(action, keys, value, typed = false) {
    const topic = action === "set" ? JSON.stringify(keys) : undefined;
    return this.#add({ route: "values", body: { action, keys, value, typed }, topic });
  }

  /**
   * @param {string} path
   * @param {Content} [content] Without it, the file or folder is removed.
   */
  writeFile(path, content) {
    const before = path === STUDY_FILE ? undefined : this.contents.get(path);
    const earlier = before === undefined ? undefined : { path, content: before };
    return this.#add({ ...this.#writing(path, content), topic: path, earlier });
  }

  /**
   * @param {string} path
   * @param {Content} [content]
   * @returns {Change}
   */
  #writing(path, content) {
    if (content === undefined) this.contents.delete(path);
    else this.contents.set(path, content);
    return { route: "texts", body: { path, [Array.isArray(content) ? "rows" : "text"]: content } };
  }

  /** @param {[string, File][]} files */
  upload(files) {
    let bytes = Number.POSITIVE_INFINITY;
    let batch = new Map();
    for (const [path, file] of files) {
      this.contents.delete(path);
      this.#history = this.#history.filter((each) => each.path !== path);
      bytes += file.size;
      if (batch.size >= FILES_AT_ONCE || bytes > (given.megabytes * 1e6) / 2) {
        [batch, bytes] = [new Map(), file.size];
        this.#add({ route: "uploads", files: batch });
      }
      batch.set(path, file);
    }
    return this.saved();
  }

  /** @param {Change} change It replaces the last, if that is about the same thing and has not been sent. */
  #add(change) {
    const last = this.#waiting.at(-1);
    if (change.topic && last?.topic === change.topic && !last.key) {
      change.earlier = this.#waiting.pop()?.earlier;
    }
    this.#waiting.push(change);
    this.#store();
    byId("saving").textContent = "Saving…";
    return this.saved();
  }

  #store() {
    const changes = this.#waiting
      .filter((change) => !change.files)
      .map(({ earlier: _, ...change }) => change);
    const text = JSON.stringify({ revision: this.#revision, changes });
    withStorage((storage) =>
      changes.length ? storage.setItem(STORAGE_KEY, text) : storage.removeItem(STORAGE_KEY),
    );
  }

  async #saveAll() {
    await sleep(this.#waiting[0].topic ? TYPING_MS : 0);
    let isReplaced = false;
    while (!this.isSaved) {
      const [change, { text }] = [this.#waiting[0], this.state];
      const reply = await this.#send(change);
      [this.state, this.#revision] = [reply.draft, reply.draft.revision];
      if (reply.status === 409) {
        // Undoing puts back a whole file, and so would take a colleague's change with it.
        this.#history = [];
        if (change.isUndo) {
          this.#waiting.shift();
          showTrouble(`Nothing was undone. ${reply.problem}`);
        } else if (!(await keepsOwnChanges(reply.problem))) this.#waiting = [];
        for (const each of this.#waiting) each.earlier = undefined;
        this.contents.clear();
        isReplaced = true;
      } else {
        this.#waiting.shift();
        const earlier = text === this.state.text ? change.earlier : { path: STUDY_FILE, content: text };
        if (earlier && !reply.problem && !change.isUndo) this.#remember(earlier, change);
        showTrouble(reply.problem ? `Not saved. ${reply.problem}` : "");
      }
      this.#store();
    }
    this.#saving = null;
    byId("saving").textContent = byId("trouble").textContent ? "" : "Saved.";
    if (isReplaced) this.dispatchEvent(new Event("replaced"));
    this.dispatchEvent(new Event("saved"));
  }

  /**
   * Typing on in one field is one step.
   * @param {Earlier} earlier
   * @param {Change} change
   */
  #remember(earlier, { route, topic }) {
    if (route === "values" && topic && this.#history.at(-1)?.topic === topic) return;
    this.#history = [...this.#history, { ...earlier, topic }].slice(-MOST_UNDONE);
  }

  /**
   * Tries until the server itself answers.
   * @param {Change} change
   * @returns {Promise<{status: number, draft: State, problem?: string}>}
   */
  async #send(change) {
    change.key ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#store();
    for (; ; await sleep(RETRY_MS)) {
      const body = new FormData(/** @type {HTMLFormElement} */ (byId("preview")));
      body.set("key", change.key);
      body.set("revision", String(this.#revision));
      if (change.body) body.set("change", new Blob([JSON.stringify(change.body)]));
      for (const [path, file] of change.files ?? []) body.append("file", file, path);
      const response = await fetch(`${location.pathname}/${change.route}`, { method: "POST", body }).catch(
        () => null,
      );
      if (response?.status === 413) return { status: 413, draft: this.state, problem: "That is too large." };
      const reply = await response?.json().catch(() => null);
      if (response && reply?.draft) return { status: response.status, ...reply };
      const isSignedOut = response?.redirected || [400, 403, 404].includes(response?.status ?? 0);
      const advice = isSignedOut ? "Reload this page and sign in again" : "The server is out of reach";
      showTrouble(`Not saved yet. ${advice}. Your changes are kept in this browser, and will be saved.`);
    }
  }
}

/** @param {...(Node | string)} content */
export function showTrouble(...content) {
  byId("trouble").replaceChildren(...content.filter(Boolean));
}

/**
 * @param {string | undefined} conflict
 * @returns {Promise<boolean>}
 */
function keepsOwnChanges(conflict) {
  return new Promise((resolve) => {
    const decide = (/** @type {boolean} */ keep) => () => {
      showTrouble();
      resolve(keep);
    };
    showTrouble(
      make(
        "p",
        {},
        `${conflict} Your latest change is not saved, and would replace theirs to the same thing.`,
      ),
      button("Save mine too", decide(true)),
      button("Drop mine and show theirs", decide(false)),
    );
  });
}

export const draft = new Draft();

/**
 * @param {"files" | "rows"} route
 * @param {string} path
 */
export function addressOf(route, path) {
  const query = path.startsWith("bundled:") ? "" : `?revision=${draft.state.revision}`;
  return `${location.pathname}/${route}/${path.split("/").map(encodeURIComponent).join("/")}${query}`;
}

/** @param {Promise<unknown>} change One that adds, removes or moves something, after which keys mean other things. */
export async function redrawAfter(change) {
  byId("part").inert = true;
  await change;
  byId("part").inert = false;
  draft.dispatchEvent(new Event("replaced"));
}
