// The player's side of a run: opening it, recording its events and ending it.

import { post } from "./connection.js";
import { describeDevice } from "./device.js";
import { Outbox } from "./outbox.js";
import { byId, halt, notice, say } from "./screen.js";

/** @import {Receipt} from "./outbox.js" */
/**
 * @typedef {object} PlannedBlock
 * @property {string} kind
 * @property {number} number Its place among the blocks of its kind, from 1.
 * @property {number} of
 * @property {number} steps
 * @property {number} seconds
 * @property {number[]} done
 * @property {number[]} elsewhere The steps that belong to other sessions.
 * @property {number[]} tries_left At each step, if the block is a check.
 * @property {any} view
 * @property {any} progress
 */

const SAVING_NOTICE_MS = 700;
const OFFLINE_NOTICE_MS = 6000;
/** @type {Promise<never>} */
const NEVER = new Promise(() => {});

/**
 * Tell the participant why nothing is happening, if the server takes a while.
 * @template T
 * @param {Promise<T>} request
 */
async function waitFor(request) {
  const status = byId("status");
  const timers = [
    setTimeout(() => status.replaceChildren(say("saving")), SAVING_NOTICE_MS),
    setTimeout(() => status.replaceChildren(say("offline")), OFFLINE_NOTICE_MS),
  ];
  try {
    return await request;
  } finally {
    timers.forEach(clearTimeout);
    status.replaceChildren();
  }
}

export class Run {
  #load = Number.POSITIVE_INFINITY;
  #sequence = 0;
  #passed = new Set();
  #outbox = new Outbox((receipt) => this.#read(receipt));
  #over = false;
  onStop = () => {};

  /** @returns {Promise<{speed: number, blocks: PlannedBlock[]}>} */
  async open() {
    // What an earlier page left behind goes first, or its trials would be played again.
    await waitFor(this.#outbox.emptied());
    const opened = await waitFor(post("loads", describeDevice()));
    if (opened.ended) return this.reload();
    this.#load = opened.load;
    return opened;
  }

  /**
   * @param {number} block
   * @param {number} step
   * @param {object} data
   */
  record(block, step, data) {
    const event = { load: this.#load, sequence: this.#sequence++, block, step, at: Date.now(), data };
    this.#outbox.add(event, !("begun" in data));
  }

  sendNow() {
    this.#outbox.emptied();
  }

  /**
   * Record an answer that the server judges.
   * @param {number} block
   * @param {number} step
   * @param {object} data
   */
  async check(block, step, data) {
    this.record(block, step, data);
    await waitFor(this.#outbox.emptied());
    return this.#over ? NEVER : this.#passed.has(`${block},${step}`);
  }

  /** @param {"finish" | "give-up" | "skip/block" | "skip/all"} action Taken once every event is saved. */
  async conclude(action) {
    this.#stop();
    await waitFor(this.#outbox.emptied().then(() => post(action)));
    return this.reload();
  }

  /** The run's address shows its exit, or resumes from what the server holds. */
  async reload() {
    this.#stop();
    halt();
    await waitFor(this.#outbox.emptied());
    location.reload();
    return NEVER;
  }

  #stop() {
    this.#over = true;
    this.onStop();
  }

  /** @param {Receipt} receipt */
  #read({ ended, latest_load, passed }) {
    for (const check of passed) this.#passed.add(String(check));
    if (this.#over || !(ended || latest_load > this.#load)) return;
    this.#stop();
    const dismissed = ended || notice("displaced", say("paused"), [say("displaced")], [say("continue_here")]);
    halt();
    Promise.resolve(dismissed).then(() => this.reload());
  }
}
