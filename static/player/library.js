// Downloading and decoding stimuli, so that no trial waits for one.

import { backOff } from "./connection.js";

const DOWNLOADS_AT_ONCE = 4;
const ATTEMPTS = 4;
const NO_PROGRESS_MS = 15_000;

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

export class Library {
  /** @type {Map<string, Promise<Blob>>} */
  #downloads = new Map();
  /** @type {Map<string, AudioBuffer | HTMLImageElement>} */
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
      if (decoded instanceof HTMLImageElement) URL.revokeObjectURL(decoded.src);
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
    return /** @type {AudioBuffer} */ (this.#decoded.get(file));
  }

  /** @param {string} file */
  picture(file) {
    const decoded = /** @type {HTMLImageElement} */ (this.#decoded.get(file));
    return /** @type {HTMLImageElement} */ (decoded.cloneNode());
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
        const blob = await this.#download(file, attempt ? "reload" : "default");
        if (blob.type.startsWith("audio/"))
          return await this.context.decodeAudioData(await blob.arrayBuffer());
        const picture = Object.assign(new Image(), {
          alt: "",
          decoding: "sync",
          draggable: false,
          src: URL.createObjectURL(blob),
        });
        await picture.decode();
        return picture;
      } catch (error) {
        this.#downloads.delete(file);
        if (attempt + 1 >= ATTEMPTS) throw error;
        await backOff(attempt);
      }
    }
  }
}
