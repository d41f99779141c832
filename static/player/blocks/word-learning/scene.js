// What a trial shows, apart from any control: its prompt, its pictures and videos, and its written words.

import { objectGrid } from "../../block.js";
import { release } from "../../library.js";
import { element, sleep } from "../../screen.js";

/** @import {Frame} from "../../clock.js" */
/** @import {Block} from "./view.js" */

// Browsers play no video faster.
const FASTEST_VIDEO = 16;
// An iPhone loads a video only once it is played.
const LONGEST_LOADING_MS = 1000;

export class Scene {
  /** @type {Frame | undefined} The frame on which it first appeared. */
  appeared;
  /** Whether the browser has refused to play one of its videos. */
  isStuck = false;
  /** Where words are written. */
  writing = element("p", { class: "written", dir: "auto" });

  /**
   * @param {Block} block
   * @param {number} index
   */
  constructor(block, index) {
    const { library, view, branches } = block;
    const { objects, above } = branches.shown(index);
    const showings = [...objects, ...above].map((each) => library.showing(String(view.stimuli[each].file)));
    const elements = showings.map((showing) => showing.element);
    this.block = block;
    this.step = view.steps[index];
    this.pictures = elements.slice(0, objects.length);
    this.videos = elements.filter((each) => each instanceof HTMLVideoElement);
    this.loading = showings.flatMap(({ loaded }) => loaded ?? []);
    this.above = above.length > 0 && objectGrid(elements.slice(objects.length).map(tile));
    if (this.above) this.above.classList.add("above");
  }

  /** Resolves once what moves is ready to. Still pictures always are. */
  async loaded() {
    if (this.loading.length > 0) await Promise.race([Promise.all(this.loading), sleep(LONGEST_LOADING_MS)]);
  }

  /**
   * @param {HTMLElement[]} [tiles] The pictures as buttons, if they are options.
   * @param {Parameters<typeof objectGrid>[1]} [extras]
   */
  grid(tiles = this.pictures.map(tile), extras = {}) {
    const grid = objectGrid(tiles, extras);
    grid.dataset.trial = String(this.step.trial);
    return grid;
  }

  /** @param {Frame} frame The one on which it has been put on the page. */
  begin(frame) {
    const [first] = this.pictures;
    this.appeared = first ? this.block.sound.clock.watch(first, frame) : frame;
    for (const video of this.videos) {
      video.playbackRate = Math.min(this.block.speed, FASTEST_VIDEO);
      video.play().catch((error) => {
        // An AbortError says only that the trial ended first.
        this.isStuck ||= error.name !== "AbortError";
      });
    }
  }

  /** @param {string} text */
  write(text) {
    if (this.writing.textContent !== text) this.writing.textContent = text;
  }

  end() {
    this.videos.forEach(release);
  }
}

/** @param {HTMLElement} picture */
function tile(picture) {
  return element("div", { class: "tile" }, picture);
}

/**
 * The researcher's prompt for a step, if it has one, with the last word in place of `{word}`.
 * @param {Block} block
 * @param {number} index
 */
export function ownPrompt({ view, branches }, index) {
  const { prompt } = view.steps[index];
  if (!prompt) return undefined;
  const word = view.stimuli[branches.shown(index).words.at(-1) ?? -1]?.text ?? "";
  // Isolated, so that a word in another script does not reorder the sentence around it.
  const [first, ...rest] = prompt.split("{word}");
  return element("h1", {}, first, ...rest.flatMap((text) => [element("bdi", {}, word), text]));
}
