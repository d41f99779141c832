// What a kind of block is given to play with. Each module in blocks/ exports `play(block)`.

/**
 * @template View
 * @typedef {object} Block
 * @property {View} view What the kind's Python plan sends.
 * @property {number} number Its place among the blocks of its kind, from 1.
 * @property {number} of
 * @property {Set<number>} done Steps that were completed, on this page or an earlier one.
 * @property {number} speed How many times faster than real time to play.
 * @property {import("./library.js").Library} library Has every file in `view.files`, decoded.
 * @property {import("./sound.js").Sound} sound
 * @property {(step: number, data: object, complete?: boolean) => void} record
 * @property {(step: number, data: object) => Promise<boolean>} check Records, and waits for the verdict.
 * @property {(step: number) => number} triesLeft At a step that `check` judges, counting earlier pages' tries.
 * @property {(options?: {asked?: boolean}) => Promise<void>} pause Waits for a tap, and for the sound to start.
 *   If interruptions that nobody `asked` for keep a step from ending, it also offers to leave.
 * @property {() => Promise<void>} leave Once confirmed, ends the run as an incompatible device. Returns if not.
 */

import { element } from "./screen.js";

/**
 * Stack a drawing's layers in `frame`.
 * @template {HTMLElement} Frame
 * @param {Block<unknown>} block
 * @param {string[]} layers
 * @param {Frame} frame
 */
export function draw(block, layers, frame) {
  frame.classList.add("drawing");
  frame.append(...layers.map((file) => block.library.picture(file)));
  return frame;
}

/**
 * Square tiles that always fit the window, in a grid about twice as long as it is short.
 * @param {HTMLElement[]} tiles
 */
export function objectGrid(tiles) {
  const count = tiles.length;
  const short = count <= 4 ? 1 : Math.round(Math.sqrt(count / 2));
  const tallAcross = count <= 3 ? count : Math.floor(Math.sqrt(count * 0.8 + 2));
  const grid = element("div", { dir: "ltr" }, ...tiles);
  for (const [name, value] of Object.entries({
    "--short": short,
    "--long": Math.ceil(count / short),
    "--tall-across": tallAcross,
    "--tall-down": Math.ceil(count / tallAcross),
    "--largest": count <= 6 ? "17rem" : "12rem",
  })) {
    grid.style.setProperty(name, String(value));
  }
  return element("div", { class: "objects" }, grid);
}
