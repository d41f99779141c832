// Events wait here, and in the browser's storage where there is any, until the server has committed them.

import { post, Refusal, runAddress } from "./connection.js";

const MOST_AT_ONCE = 50;
const LONGEST_WAIT_MS = 8000;
const PREFIX = `daxlab ${runAddress} `;

/** @typedef {{load: number, sequence: number, block: number, step: number, at: number, data: object}} Event */
/** @typedef {{ended: boolean, latest_load: number, passed: [number, number][]}} Receipt */

/**
 * Storage can be missing, blocked or full. The outbox then lives in memory alone.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** @param {Event} event A key for each event, so that two tabs never overwrite each other's. */
function keyOf(event) {
  return `${PREFIX}${event.load} ${event.sequence}`;
}

function storedKeys() {
  return withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX))) ?? [];
}

export function forgetStoredEvents() {
  for (const key of storedKeys()) withStorage((storage) => storage.removeItem(key));
}

export class Outbox {
  /** @type {Event[]} */
  #waiting = storedKeys().flatMap((key) => withStorage((storage) => JSON.parse(storage[key])) ?? []);
  /** @type {Promise<void> | null} */
  #sending = null;
  #leaving = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #deadline;

  /** @param {(receipt: Receipt) => void} onReceipt */
  constructor(onReceipt) {
    this.onReceipt = onReceipt;
    addEventListener("pagehide", () => {
      this.#leaving = true;
      this.#sendWhileLeaving();
    });
    // Another tab of this browser has recorded an event, so this one need not wait for the server to say so.
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(PREFIX) || !newValue) return;
      onReceipt({ ended: false, latest_load: JSON.parse(newValue).load, passed: [] });
    });
    addEventListener("beforeunload", (event) => {
      if (this.#sending) event.preventDefault();
    });
  }

  /**
   * An event that is not `urgent` spares the server a request, by leaving with the next one if that comes soon.
   * @param {Event} event
   */
  add(event, urgent = true) {
    withStorage((storage) => storage.setItem(keyOf(event), JSON.stringify(event)));
    this.#waiting.push(event);
    if (this.#leaving || document.hidden) this.#sendWhileLeaving();
    if (urgent) this.emptied();
    else this.#deadline ??= setTimeout(() => this.emptied(), LONGEST_WAIT_MS);
  }

  /** Resolves once the server has answered for every event. */
  emptied() {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    if (this.#waiting.length > 0) this.#sending ??= this.#sendAll();
    return this.#sending ?? Promise.resolve();
  }

  async #sendAll() {
    let most = MOST_AT_ONCE;
    while (this.#waiting.length > 0) {
      const events = this.#waiting.slice(0, most);
      try {
        const receipt = await post("events", { events });
        for (const event of events) withStorage((storage) => storage.removeItem(keyOf(event)));
        this.#waiting.splice(0, events.length);
        this.onReceipt(receipt);
      } catch (error) {
        if (error instanceof Refusal && error.status === 404) {
          // The run was erased, or a gateway lost its route. In case of the latter, the stored copies stay.
          this.#waiting = [];
          this.onReceipt({ ended: true, latest_load: 0, passed: [] });
        } else if (events.length > 1) {
          // One refused event must not hold back the others.
          most = 1;
        } else {
          console.error("The server refused an event.", error);
          this.#waiting.shift();
        }
      }
    }
    this.#sending = null;
  }

  /** A beacon outlives the page. Nothing confirms it, so the events stay stored too. */
  #sendWhileLeaving() {
    for (let start = 0; start < this.#waiting.length; start += MOST_AT_ONCE) {
      const events = this.#waiting.slice(start, start + MOST_AT_ONCE);
      navigator.sendBeacon(`${runAddress}/events`, JSON.stringify({ events }));
    }
  }
}
