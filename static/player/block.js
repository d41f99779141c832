// What a kind of block is given to play with. Each module in blocks/ exports `play(block)`.
// It may also export `prepare(view)`, which is awaited before the first block, while there is a network.

/**
 * @template View
 * @typedef {object} Block
 * @property {View} view What the kind's Python plan sends.
 * @property {any} progress What that plan says of earlier pages' events, if it needs them.
 * @property {number} openedAt When the server said so, by the page's clock.
 * @property {number} number Its place among the blocks of its kind, from 1.
 * @property {number} of
 * @property {Set<number>} done Steps not to play: those that were completed, and those of other sessions.
 * @property {boolean} resumed Whether an earlier page completed some of this session's steps.
 * @property {number} speed How many times faster than real time to play.
 * @property {import("./library.js").Library} library Has every file in `view.files`, decoded.
 * @property {import("./sound.js").Sound} sound
 * @property {(step: number, data: object, complete?: boolean) => void} record
 * @property {() => void} sendNow Sends a `begun` event, which would otherwise wait for the next.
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
 * @param {{centre?: import("./screen.js").Child, beneath?: HTMLElement[]}} [extras] One thing to put between
 *   the grid's halves, or under a single short row; and one to put under each tile.
 */
export function objectGrid(tiles, { centre, beneath } = {}) {
  const halves = centre && tiles.length > 3 ? 2 : 1;
  const count = Math.ceil(tiles.length / halves) || 1;
  const short = count <= 4 ? 1 : Math.round(Math.sqrt(count / 2) / halves);
  const tallAcross = count <= 3 ? count : Math.floor(Math.sqrt(tiles.length * 0.8 + 2)) + halves - 1;
  const cells = withBeneath(tiles, beneath);
  if (centre) cells.splice(count, 0, element("div", { class: "centre" }, centre));
  const grid = element("div", { dir: "ltr" }, ...cells);
  for (const [name, value] of Object.entries({
    "--short": short * halves,
    "--long": Math.ceil(count / short),
    "--tall-across": tallAcross,
    "--tall-down": Math.ceil(count / tallAcross) * halves,
    "--largest": tiles.length <= 6 ? "17rem" : "12rem",
  })) {
    grid.style.setProperty(name, String(value));
  }
  return element("div", { class: "objects" }, grid);
}

/**
 * @param {HTMLElement[]} options
 * @param {HTMLElement[]} [beneath] One to put under each.
 */
export function withBeneath(options, beneath) {
  return options.map((option, place) =>
    beneath ? element("div", { class: "option" }, option, beneath[place]) : option,
  );
}
