// Starting the audio context, and playing on its clock.

import { Clock } from "./clock.js";
import { notice, say, sleep } from "./screen.js";

const START_PATIENCE_MS = 3000;
export const SCHEDULE_AHEAD = 0.1;

export class Sound {
  context = new AudioContext();
  clock = new Clock(this.context);
  /** @type {Set<AudioBufferSourceNode>} */
  #queued = new Set();

  /** @param {() => Promise<void>} leave */
  constructor(leave) {
    this.leave = leave;
    // Without this an iPhone's silent switch mutes Web Audio.
    const { audioSession } = /** @type {{audioSession?: {type: string}}} */ (
      /** @type {unknown} */ (navigator)
    );
    if (audioSession) audioSession.type = "playback";
    // Browsers start sound only inside a click.
    addEventListener("click", () => this.context.resume().catch(() => {}), { capture: true });
  }

  /**
   * Call after a click. Resolves once the clock really moves, since `resume()` can hang and "running" can lie.
   * @returns {Promise<boolean>} Whether the screen was left as it was.
   */
  async started() {
    for (let untouched = true; ; untouched = false) {
      const [before, deadline] = [this.context.currentTime, performance.now() + START_PATIENCE_MS];
      while (performance.now() < deadline) {
        await sleep(20);
        if (this.context.state === "running" && this.context.currentTime > before) return untouched;
      }
      // Suspending lets the next click's resume() restart a frozen clock.
      this.context.suspend().catch(() => {});
      const choices = [say("try_again"), say("leave")];
      if (await notice("no-sound", say("sound_blocked_title"), [say("sound_blocked")], choices))
        await this.leave();
    }
  }

  /**
   * @param {AudioBuffer} buffer
   * @param {number} onset On the audio clock.
   * @param {number} seconds The most to play, which cuts a word short only in a speeded run.
   */
  schedule(buffer, onset, seconds) {
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.addEventListener("ended", () => this.#queued.delete(source));
    source.start(onset, 0, seconds);
    this.#queued.add(source);
  }

  silence() {
    for (const source of this.#queued) source.stop();
    this.#queued.clear();
  }

  /**
   * Play one recording.
   * @param {AudioBuffer} buffer
   * @param {{speed?: number, delay?: number, signal?: AbortSignal, onOnset?: (pageTime: number) => void}} settings
   * @returns {Promise<boolean>} Whether it was heard to its end.
   */
  async speak(buffer, { speed = 1, delay = 0, signal, onOnset }) {
    const onset = this.context.currentTime + Math.max(SCHEDULE_AHEAD, delay) / speed;
    const seconds = buffer.duration / speed;
    this.schedule(buffer, onset, seconds);
    let begun = false;
    for await (const { heard, interruption } of this.clock.frames(signal)) {
      if (interruption) break;
      if (!begun && heard >= onset) {
        begun = true;
        onOnset?.(this.clock.pageTimeOf(onset));
      }
      if (heard >= onset + seconds) return true;
    }
    this.silence();
    return false;
  }
}
