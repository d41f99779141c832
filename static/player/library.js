// Downloading and decoding stimuli, so that no trial waits for one.

import { backOff } from "./connection.js";

const DOWNLOADS_AT_ONCE = 4;
const ATTEMPTS = 4;
const NO_PROGRESS_MS = 15_000;
// What marks a GIF, APNG, WebP or SVG that may move.
const ANIMATION = /^GIF8|acTL|ANIM|<animate|<set\b|@keyframes/;

/**
 * A file, ready for use. A video's `sound` is its soundtrack. `animation` is a picture that may move.
 * @typedef {{sound?: AudioBuffer, picture?: HTMLImageElement, animation?: Blob, address?: string}} Decoded
 */

/**
 * A slow link is fine: only a download that stops moving is abandoned.
 * @param {string} file
 * @param {RequestCache} cache
 */
async function download(file, cache) {
  const abandon = new AbortController();
  let timer = setTimeout(() => abandon.abort(), NO_PROGRESS_MS);
  try {
    const response = await fetch(`../media/${file}`, { cache, signal: abandon.signal });
    if (!response.ok || !response.body) throw new Error(`${file}: status ${response.status}`);
    const reader = response.body.getReader();
    const chunks = [];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      clearTimeout(timer);
      timer = setTimeout(() => abandon.abort(), NO_PROGRESS_MS);
    }
    return await whole(file, new Blob(chunks, { type: response.headers.get("Content-Type") ?? "" }));
  } finally {
    clearTimeout(timer);
  }
}

/**
 * A file's name is its hash. That catches a sound that was cut short, which would still decode.
 * @param {string} file
 * @param {Blob} blob
 */
async function whole(file, blob) {
  if (!isSecureContext) return blob;
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  const digits = Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!digits.startsWith(file.split(".")[0])) throw new Error(`${file} arrived damaged`);
  return blob;
}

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
  /** @type {Map<string, Promise<Blob>>} */
  #downloads = new Map();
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
        this.#decoded.set(file, await this.#decodeOrRetry(file));
        onProgress(this.#decoded.size);
      }
    };
    await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
  }

  /** @param {string[]} files Fetched one by one in the background, so that later blocks need no network. */
  async fetchAhead(files) {
    for (const file of files) await this.#download(file, "default").catch(() => {});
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
   * @param {RequestCache} cache
   */
  #download(file, cache) {
    const started = this.#downloads.get(file) ?? download(file, cache);
    this.#downloads.set(file, started);
    started.catch(() => this.#downloads.delete(file));
    return started;
  }

  /** @param {string} file */
  async #decodeOrRetry(file) {
    for (let attempt = 0; ; attempt++) {
      try {
        return await decode(await this.#download(file, attempt ? "reload" : "default"), this.context);
      } catch (error) {
        this.#downloads.delete(file);
        if (attempt + 1 >= ATTEMPTS) throw error;
        await backOff(attempt);
      }
    }
  }
}
