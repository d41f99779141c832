// The audio clock, as it is heard, seen from the frames that the page draws.

const SMOOTHING_MS = 250;
const FROZEN_MS = 300;
const USUAL_FRAME_MS = 1000 / 60;
const LONGEST_DRAWING_MS = 100;
const NO_FRAME_MS = 2000;
// In seconds: the most that an output delays sound, and that two estimates of one delay can differ.
const LONGEST_LATENCY = 3;
const LARGEST_DISAGREEMENT = 0.5;
// WebKit's output timestamps leave out the latency, and in some versions run at the wrong rate.
const HAS_OUTPUT_TIMESTAMPS = !navigator.vendor.startsWith("Apple");

/** @typedef {"hidden" | "stalled" | "left" | "paused"} Interruption */
/**
 * A frame that is about to be drawn. `heard` is the audio clock's time, in seconds, of the sound that leaves
 * the device as it appears. `begunAt` and `appearsAt` are by the page's clock.
 * @typedef {object} Frame
 * @property {number} heard
 * @property {number} begunAt
 * @property {number} appearsAt
 * @property {number} seconds
 * @property {Interruption} [interruption]
 */

/** @param {Frame} frame It is the nearest frame for whatever is planned up to the time that this returns. */
export function due(frame) {
  return frame.heard + frame.seconds / 2;
}

/** @param {number[]} values */
function median(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

/** @returns {Promise<number | Interruption>} The next frame's time, or why there will be none. */
function nextFrame() {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const timer = setTimeout(() => settle("stalled"), NO_FRAME_MS);
    const settle = (/** @type {number | Interruption} */ outcome) => {
      clearTimeout(timer);
      listening.abort();
      resolve(outcome);
    };
    if (document.hidden) return settle("hidden");
    const { signal } = listening;
    addEventListener("pagehide", () => settle("left"), { signal });
    document.addEventListener("visibilitychange", () => document.hidden && settle("hidden"), { signal });
    requestAnimationFrame(settle);
  });
}

export class Clock {
  /** @type {{at: number, offset: number}[]} */
  #offsets = [];
  #frameGaps = [USUAL_FRAME_MS];
  /** @type {number[]} How long recent pictures took from the start of their frame to the screen. */
  #drawingTimes = [];
  /** @type {WeakMap<Element, (presentedAt: number) => void>} */
  #watched = new WeakMap();

  /** @param {AudioContext} context */
  constructor(context) {
    this.context = context;
    if (!PerformanceObserver.supportedEntryTypes.includes("element")) return;
    new PerformanceObserver((list) => {
      for (const entry of list.getEntries()) {
        const { element, renderTime } = /** @type {{element?: Element, renderTime?: number}} */ (entry);
        if (element && renderTime) this.#watched.get(element)?.(renderTime);
      }
    }).observe({ type: "element" });
  }

  /**
   * Call on the frame that shows `picture`. Where the browser reports when it really reached the screen, the
   * result is corrected to that time, and later frames allow for the delay.
   * @param {Element} picture
   * @param {Frame} frame
   * @returns {Frame}
   */
  watch(picture, frame) {
    const shown = { ...frame };
    picture.setAttribute("elementtiming", "picture");
    this.#watched.set(picture, (presentedAt) => {
      // It is reported again if it moves to another screen.
      this.#watched.delete(picture);
      shown.heard = frame.heard + (presentedAt - frame.appearsAt) / 1000;
      shown.appearsAt = presentedAt;
      const drawingMs = Math.min(presentedAt - frame.begunAt, LONGEST_DRAWING_MS);
      this.#drawingTimes = [...this.#drawingTimes.slice(-6), drawingMs];
    });
    return shown;
  }

  /** Audio time minus page time, in seconds. The browser's own estimate jumps, so this is a recent median. */
  #offset() {
    const { context } = this;
    const at = performance.now();
    const latency = (context.baseLatency || 0) + (context.outputLatency || 0);
    const rough = context.currentTime - Math.min(latency, LONGEST_LATENCY) - at / 1000;
    const { contextTime, performanceTime } = (HAS_OUTPUT_TIMESTAMPS && context.getOutputTimestamp?.()) || {};
    const stamped = contextTime && performanceTime ? contextTime - performanceTime / 1000 : rough;
    const offset = Math.abs(stamped - rough) < LARGEST_DISAGREEMENT ? stamped : rough;
    this.#offsets = [...this.#offsets.filter((sample) => sample.at > at - SMOOTHING_MS), { at, offset }];
    return median(this.#offsets.map((sample) => sample.offset));
  }

  /** @param {number} audioTime */
  pageTimeOf(audioTime) {
    return (audioTime - this.#offset()) * 1000;
  }

  latencyMs() {
    return this.pageTimeOf(this.context.currentTime) - performance.now();
  }

  /**
   * Every frame from now on. The last is one with an `interruption`.
   * @param {AbortSignal} [pausing] Interrupts them when it is aborted.
   * @returns {AsyncGenerator<Frame>}
   */
  async *frames(pausing) {
    const { context } = this;
    let [audioTime, movedAt] = [context.currentTime, performance.now()];
    let previous = 0;
    for (;;) {
      const next = await nextFrame();
      const outcome = pausing?.aborted ? "paused" : next;
      const now = performance.now();
      if (context.currentTime > audioTime) [audioTime, movedAt] = [context.currentTime, now];
      const stopped = context.state !== "running" || now - movedAt > FROZEN_MS;
      if (typeof outcome === "string" || stopped) {
        const interruption = typeof outcome === "string" ? outcome : "stalled";
        yield { heard: context.currentTime, begunAt: now, appearsAt: now, seconds: 0, interruption };
        return;
      }
      if (previous) this.#frameGaps = [...this.#frameGaps.slice(-14), outcome - previous];
      previous = outcome;
      const frameMs = Math.min(median(this.#frameGaps), 2 * USUAL_FRAME_MS);
      // Until measurements outvote it, a frame is taken to be on screen from the next refresh.
      const appearsAt = Math.max(outcome + median([frameMs, frameMs, ...this.#drawingTimes]), now);
      yield {
        heard: appearsAt / 1000 + this.#offset(),
        begunAt: outcome,
        appearsAt,
        seconds: frameMs / 1000,
      };
    }
  }
}
