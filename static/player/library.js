// Keeping stimuli downloaded and decoded, so that no trial waits for one.

import { backOff } from "./connection.js";
import { Downloads } from "./downloads.js";

const FILES_AT_ONCE = 4;
const ATTEMPTS = 4;
// What marks a GIF, APNG, WebP or SVG that may move.
const ANIMATION = /^GIF8|acTL|ANIM|<animate|<set\b|@keyframes/;

/**
 * A file, ready for use. A video's `sound` is its soundtrack. `animation` is a picture that may move.
 * @typedef {{sound?: AudioBuffer, picture?: HTMLImageElement, animation?: Blob, address?: string}} Decoded
 */

/**
 * @param {Blob} blob
 * @param {BaseAudioContext} context
 * @returns {Promise<Decoded>}
 */
async function decode(blob, context) {
  const sound = async () => context.decodeAudioData(await blob.arrayBuffer());
  if (blob.type.startsWith("audio/")) return { sound: await sound() };
  const address = URL.createObjectURL(blob);
  if (blob.type.startsWith("video/")) {
    const video = videoAt(address);
    await new Promise((resolve, reject) => {
      video.addEventListener("loadedmetadata", resolve);
      video.addEventListener("error", () => reject(video.error));
    });
    release(video);
    // A silent video has nothing to decode.
    return { address, sound: await sound().catch(() => undefined) };
  }
  const picture = Object.assign(new Image(), { alt: "", decoding: "sync", draggable: false, src: address });
  await picture.decode();
  return { address, picture, animation: ANIMATION.test(await blob.text()) ? blob : undefined };
}

/** @param {string} address It is muted, because a soundtrack is played on the audio clock. */
function videoAt(address) {
  const settings = { muted: true, playsInline: true, disablePictureInPicture: true, preload: "auto" };
  return Object.assign(document.createElement("video"), settings, { src: address });
}

/** @param {HTMLVideoElement} video A browser has only so many decoders. */
export function release(video) {
  video.removeAttribute("src");
  video.load();
}

export class Library {
  #downloads = new Downloads();
  /** @type {Map<string, Decoded>} */
  #decoded = new Map();

  /** @param {BaseAudioContext} context */
  constructor(context) {
    this.context = context;
  }

  /**
   * Decode these files, and let go of the last block's. Rejects if one keeps failing.
   * @param {string[]} files
   * @param {(loaded: number) => void} onProgress
   */
  async load(files, onProgress) {
    for (const [file, decoded] of this.#decoded) {
      if (files.includes(file)) continue;
      if (decoded.address) URL.revokeObjectURL(decoded.address);
      this.#decoded.delete(file);
    }
    const queue = files.filter((file) => !this.#decoded.has(file));
    const work = async () => {
      for (let file = queue.shift(); file; file = queue.shift()) {
        this.#decoded.set(file, await this.#decodeOrRetry(file, files));
        onProgress(this.#decoded.size);
      }
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
  }

  /** @param {string[][]} blocks Their files are fetched in turn, so that later blocks need no network. */
  async fetchAhead(blocks) {
    for (const files of blocks) {
      for (const file of files) await this.#downloads.get(file, files, "default").catch(() => {});
    }
  }

  /** @param {string} file */
  sound(file) {
    return /** @type {AudioBuffer} */ (this.soundtrack(file));
  }

  /** @param {string} file A picture or a silent video has none. */
  soundtrack(file) {
    return this.#decoded.get(file)?.sound;
  }

  /** @param {string} file */
  picture(file) {
    return /** @type {HTMLImageElement} */ (this.#decoded.get(file)?.picture?.cloneNode());
  }

  /**
   * A picture or video for one showing, which moves from its beginning if it moves at all.
   * @param {string} file
   * @returns {{element: HTMLImageElement | HTMLVideoElement, loaded?: Promise<unknown>}}
   */
  showing(file) {
    const { picture, animation, address = "" } = /** @type {Decoded} */ (this.#decoded.get(file));
    if (!picture) {
      const video = videoAt(address);
      return { element: video, loaded: new Promise((resolve) => video.addEventListener("canplay", resolve)) };
    }
    const element = this.picture(file);
    if (!animation) return { element };
    // Pictures that have one address share one animation.
    element.src = URL.createObjectURL(animation);
    const loaded = Promise.allSettled([element.decode()]).then(() => URL.revokeObjectURL(element.src));
    return { element, loaded };
  }

  /**
   * @param {string} file
   * @param {string[]} wanted All the files of its block.
   */
  async #decodeOrRetry(file, wanted) {
    for (let attempt = 0; ; attempt++) {
      const download = this.#downloads.get(file, wanted, attempt ? "reload" : "default");
      try {
        return await decode(await download, this.context);
      } catch (error) {
        this.#downloads.forget(file, download);
        if (attempt + 1 >= ATTEMPTS) throw error;
        await backOff(attempt);
      }
    }
  }
}
