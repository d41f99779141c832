// What the children's tasks share: a character who speaks, and a pause button for the adult.

import { element, show } from "./screen.js";
import { touched } from "./touch.js";

/** @typedef {import("./block.js").Block<{character: Record<string, string>}>} Block */

const MOUTH_MS = 170;
export const LOOKING_SECONDS = 0.8;

/** The adult asked for a pause, the page was hidden, or the sound was cut off. */
export class Paused extends Error {
  /** @param {boolean} asked */
  constructor(asked) {
    super();
    this.asked = asked;
  }
}

/**
 * Play a part of a task, from its start again after each pause.
 * @template T
 * @param {Pick<Block, "pause">} block
 * @param {(pauses: number) => Promise<T>} part Throws `Paused` if it is cut short.
 */
export async function untilWhole(block, part) {
  for (let pauses = 0; ; pauses++) {
    try {
      return await part(pauses);
    } catch (error) {
      if (!(error instanceof Paused)) throw error;
      await block.pause({ asked: error.asked });
    }
  }
}

export class PauseButton {
  #pausing = new AbortController();
  /** Is aborted when the button is pressed. */
  signal = this.#pausing.signal;

  /**
   * @param {string} label
   * @param {Node} [picture] Takes the label's place on the screen.
   */
  constructor(label, picture) {
    this.element = element("button", { class: "pause", "aria-label": label }, picture ?? label);
    /** @type {Promise<never>} Throws `Paused` when the button is pressed. */
    this.pressed = touched([this.element]).then(() => {
      this.#pausing.abort();
      throw new Paused(true);
    });
    // It may be pressed while nothing awaits it. The signal then tells.
    this.pressed.catch(() => {});
  }
}

/** A screen on which the character stands, alone or after other things. */
export class CharacterScreen {
  /**
   * @param {Block} block
   * @param {string} name
   * @param {PauseButton} pause
   * @param {HTMLElement[]} [things]
   */
  constructor(block, name, pause, things = []) {
    this.block = block;
    this.pause = pause;
    this.character = this.#picture("rest");
    this.character.className = "character";
    this.stage = element("div", { class: "stage playroom" }, ...things, this.character, pause.element);
    show(name, this.stage);
  }

  /**
   * @template T
   * @param {Promise<T>} awaited
   */
  unlessPaused(awaited) {
    const listening = new AbortController();
    /** @type {Promise<never>} */
    const hidden = new Promise((_, reject) => {
      const { signal } = listening;
      document.addEventListener("visibilitychange", () => reject(new Paused(false)), { signal });
    });
    return Promise.race([awaited, hidden, this.pause.pressed]).finally(() => listening.abort());
  }

  /** @param {string} pose */
  #picture(pose) {
    return this.block.library.picture(this.block.view.character[pose]);
  }

  /**
   * @param {string} file
   * @param {{pose?: string, delay?: number, onBegun?: () => void}} [manner] With no pose, the character's mouth moves.
   */
  async speak(file, { pose, delay = LOOKING_SECONDS, onBegun } = {}) {
    const { library, sound, speed } = this.block;
    const { signal } = this.pause;
    const poses = (pose ? [pose] : ["talk", "rest"]).map((name) => this.#picture(name).src);
    let [timer, turn] = [0, 0];
    const onOnset = () => {
      timer = setInterval(() => this.character.setAttribute("src", poses[turn++ % poses.length]), MOUTH_MS);
      onBegun?.();
    };
    const heard = await sound.speak(library.sound(file), { speed, delay, onOnset, signal });
    clearInterval(timer);
    this.character.src = this.#picture("rest").src;
    if (!heard) throw new Paused(signal.aborted);
  }
}
