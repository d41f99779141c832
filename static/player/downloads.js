// Fetching stimuli, many to a request, and checking that each arrived whole.

const NO_PROGRESS_MS = 15_000;
// The server has the same two.
const MOST_IN_A_SET = 48;
const LABEL_BYTES = 64;

/** @param {string} file A browser's cache refuses very large replies, so each video has its own. */
const comesAlone = (file) => file.endsWith(".mp4");

/**
 * The files of a set, as they arrive. A slow link is fine: only a download that stops moving is abandoned.
 * @param {string[]} files
 * @param {RequestCache} cache
 * @returns {AsyncGenerator<Blob, void>}
 */
async function* download(files, cache) {
  const abandon = new AbortController();
  /**
   * @template T
   * @param {Promise<T>} progress
   */
  const inTime = (progress) => {
    const timer = setTimeout(() => abandon.abort(), NO_PROGRESS_MS);
    return progress.finally(() => clearTimeout(timer));
  };
  const response = await inTime(fetch(`../media/set/${files.join(",")}`, { cache, signal: abandon.signal }));
  if (!response.ok || !response.body) throw new Error(`${files[0]}: status ${response.status}`);
  const reader = response.body.getReader();
  let unread = new Uint8Array();

  /** @param {number} size */
  async function read(size) {
    const chunks = [];
    for (let missing = size; missing > 0; missing -= chunks[chunks.length - 1].length) {
      if (unread.length === 0) {
        const { done, value } = await inTime(reader.read());
        if (done) throw new Error("The download was cut short");
        unread = value;
      }
      chunks.push(unread.subarray(0, missing));
      unread = unread.subarray(missing);
    }
    return chunks;
  }

  for (const file of files) {
    const label = (await new Blob(await read(LABEL_BYTES)).text()).match(/^(\S+) (\d+) *$/);
    if (!label) {
      abandon.abort();
      throw new Error(`${file} arrived damaged`);
    }
    const blob = new Blob(await read(Number(label[2])), { type: label[1] });
    // A browser caches only a reply that was read to its end.
    if (file === files.at(-1)) await inTime(reader.read());
    yield blob;
  }
}

/**
 * A file's name is its hash. That catches a damaged sound, which might still decode.
 * @param {string} file
 * @param {Blob | void} blob None if the download failed before this file.
 */
async function whole(file, blob) {
  if (!blob) throw new Error(`${file} did not arrive`);
  if (!isSecureContext) return blob;
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  const digits = Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!digits.startsWith(file.split(".")[0])) throw new Error(`${file} arrived damaged`);
  return blob;
}

export class Downloads {
  /** @type {Map<string, Promise<Blob>>} */
  #started = new Map();

  /**
   * If the file has to be fetched, the others that are `wanted` and missing come in the same request.
   * @param {string} file
   * @param {string[]} wanted
   * @param {RequestCache} cache
   */
  get(file, wanted, cache) {
    if (!this.#started.has(file)) {
      const missing = wanted.filter((other) => !this.#started.has(other) && !comesAlone(other));
      this.#start([...new Set([file, ...(comesAlone(file) ? [] : missing)])].slice(0, MOST_IN_A_SET), cache);
    }
    return /** @type {Promise<Blob>} */ (this.#started.get(file));
  }

  /**
   * So that it is fetched again, unless another request for it has begun since this one.
   * @param {string} file
   * @param {Promise<Blob>} failed
   */
  forget(file, failed) {
    if (this.#started.get(file) === failed) this.#started.delete(file);
  }

  /**
   * @param {string[]} files
   * @param {RequestCache} cache
   */
  #start(files, cache) {
    const arriving = download(files, cache);
    for (const file of files) {
      const blob = arriving.next().then(({ value }) => whole(file, value));
      this.#started.set(file, blob);
      blob.catch(() => this.forget(file, blob));
    }
  }
}
