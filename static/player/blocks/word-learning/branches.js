// What depends on the participant's own responses. The server planned every case, so this only looks one up.

/** @import {Format, Right} from "../../format.js" */
/** @import {Progress, Slot, View} from "./view.js" */
/** @typedef {{words: number[], objects: number[], above: number[]}} Shown Places in the view's `stimuli`. */

export class Branches {
  /** @type {Map<number, Shown>} */
  #shown = new Map();
  /** @type {Map<number, boolean>} */
  #met = new Map();

  /**
   * @param {View} view
   * @param {Record<string, Format>} formats
   * @param {Progress} progress
   */
  constructor(view, formats, { responses = {}, skipped = [] }) {
    this.view = view;
    this.formats = formats;
    /** By step. Null is a question whose time ran out. */
    this.responses = responses;
    this.skipped = new Set(skipped);
  }

  /**
   * What a step shows. Every step before it that takes a response must be over.
   * @param {number} index
   */
  shown(index) {
    // In order, so that a long chain of branches needs no deep recursion after a reload.
    for (let next = this.#shown.size; next <= index; next++) this.#shown.set(next, this.#resolve(next));
    return /** @type {Shown} */ (this.#shown.get(index));
  }

  /** @param {number} index What its event says of a step that has a branch: what this device showed. */
  report(index) {
    const { words = [], objects = [] } = this.view.steps[index];
    if ([...words, ...objects].every((slot) => typeof slot === "number")) return {};
    return { shown: { words: this.shown(index).words, objects: this.shown(index).objects } };
  }

  /** @param {number} index Whether a criterion has been met that makes this step needless. */
  isNeedless(index) {
    const { unless } = this.view.steps[index];
    if (unless === undefined) return false;
    if (!this.#met.has(unless)) {
      const { steps, least } = this.view.criteria[unless];
      const metEarlier = steps.every((step) => this.skipped.has(step));
      this.#met.set(unless, metEarlier || steps.filter((step) => this.isCorrect(step)).length >= least);
    }
    return Boolean(this.#met.get(unless));
  }

  /**
   * @param {number} index
   * @returns {Right | undefined} Only for a question that gives feedback.
   */
  right(index) {
    const { right, over } = this.view.steps[index];
    if (!right) return undefined;
    const items = right.options.map((slot) => this.#item(this.#lookUp(slot, over)));
    const positions = this.shown(index)[over].flatMap((option, place) =>
      items.includes(this.#item(option)) ? [place + 1] : [],
    );
    return { positions, names: right.names };
  }

  /** @param {number} index */
  isCorrect(index) {
    const [response, right] = [this.responses[index] ?? null, this.right(index)];
    if (response === null || !right) return false;
    return this.formats[this.view.steps[index].respond].isCorrect(response, right);
  }

  /** @param {number} index */
  chosen(index) {
    const [response, { type, respond }] = [this.responses[index] ?? null, this.view.steps[index]];
    if (response === null) return [];
    const positions = type === "pick" ? response : this.formats[respond].chosen(response);
    return [.../** @type {number[]} */ (positions)].sort((a, b) => a - b);
  }

  /**
   * @param {number} index
   * @returns {Shown}
   */
  #resolve(index) {
    const { words = [], objects = [], above = [] } = this.view.steps[index];
    const present = new Set(objects.flatMap((slot) => (typeof slot === "number" ? [this.#item(slot)] : [])));
    const onceOnly = (/** @type {Slot} */ slot) => {
      if (typeof slot === "number") return slot;
      const found = this.#lookUp(slot, "objects");
      const object = present.has(this.#item(found)) ? (slot.spare ?? found) : found;
      present.add(this.#item(object));
      return object;
    };
    return {
      words: words.map((slot) => this.#lookUp(slot, "words")),
      objects: objects.map(onceOnly),
      above: above.map((slot) => this.#lookUp(slot, "objects")),
    };
  }

  /**
   * @param {Slot} slot
   * @param {"words" | "objects"} kind
   * @returns {number}
   */
  #lookUp(slot, kind) {
    if (typeof slot === "number") return slot;
    if (this.skipped.has(slot.step) && slot.otherwise !== undefined)
      return this.#lookUp(slot.otherwise, kind);
    const position = slot.positions[this.chosen(slot.step)[slot.nth] ?? 0];
    return this.shown(slot.step)[kind][position - 1];
  }

  /** @param {number} stimulus */
  #item(stimulus) {
    return this.view.stimuli[stimulus].item ?? stimulus;
  }
}
