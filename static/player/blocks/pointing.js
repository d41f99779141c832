import { draw } from "../block.js";
import { element, notice, say, show, sleep, tenths, wasHiddenSince } from "../screen.js";
import { touched } from "../touch.js";

/** @typedef {{naming: string[][], naming_side: number, naming_sound: string, test: string[][], test_sound: string}} Toys */
/** @typedef {{trials: Toys[], character: Record<string, string>, greetings: Record<string, string>}} View */
/** @typedef {import("../block.js").Block<View>} Block */

const MOUTH_MS = 170;
const LOOKING_SECONDS = 0.8;

/** The adult asked for a pause, the page was hidden, or the sound was cut off. */
class Paused extends Error {
  /** @param {boolean} asked */
  constructor(asked) {
    super();
    this.asked = asked;
  }
}

/** One screen of the shop, with the character and the adult's pause button. */
class Shop {
  #pausing = new AbortController();

  /**
   * @param {Block} block
   * @param {string} name
   * @param {HTMLElement[]} [toys]
   * @param {number} [pointedAt]
   */
  constructor(block, name, toys = [], pointedAt = -1) {
    this.block = block;
    this.character = this.#picture("rest");
    this.character.className = pointedAt === 0 ? "character facing-left" : "character";
    const hands = toys.map((_, side) => (side === pointedAt ? this.#picture("hand") : element("span")));
    const shelves = [
      element("div", { class: "shelf hands" }, ...hands),
      element("div", { class: "shelf" }, ...toys),
    ];
    const button = element("button", { class: "pause" }, say("child_pause"));
    this.asked = touched([button]).then(() => this.#pausing.abort());
    show(
      name,
      element("div", { class: "stage shop" }, ...(toys.length > 0 ? shelves : []), this.character, button),
    );
  }

  /**
   * @template T
   * @param {Promise<T>} awaited
   */
  unlessPaused(awaited) {
    const listening = new AbortController();
    /** @type {Promise<never>} */
    const paused = new Promise((_, reject) => {
      this.asked.then(() => reject(new Paused(true)));
      const { signal } = listening;
      document.addEventListener("visibilitychange", () => reject(new Paused(false)), { signal });
    });
    return Promise.race([awaited, paused]).finally(() => listening.abort());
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
    const poses = (pose ? [pose] : ["talk", "rest"]).map((name) => this.#picture(name).src);
    const resting = this.character.src;
    let [timer, turn] = [0, 0];
    const onOnset = () => {
      timer = setInterval(() => this.character.setAttribute("src", poses[turn++ % poses.length]), MOUTH_MS);
      onBegun?.();
    };
    const heard = await sound.speak(library.sound(file), {
      speed,
      delay,
      onOnset,
      signal: this.#pausing.signal,
    });
    clearInterval(timer);
    this.character.src = resting;
    if (!heard) throw new Paused(this.#pausing.signal.aborted);
  }
}

/**
 * Play a scene, from its start again after each pause.
 * @template T
 * @param {Block} block
 * @param {(pauses: number) => Promise<T>} scene
 */
async function untilWhole(block, scene) {
  for (let pauses = 0; ; pauses++) {
    try {
      return await scene(pauses);
    } catch (error) {
      if (!(error instanceof Paused)) throw error;
      await block.pause({ asked: error.asked });
    }
  }
}

/**
 * @param {Block} block
 * @param {number} step
 * @param {number} pauses
 * @param {number} firstShownAt
 */
async function trial(block, step, pauses, firstShownAt) {
  const toys = block.view.trials[step];
  const named = toys.naming.map((layers) => draw(block, layers, element("div")));
  const naming = new Shop(block, "naming", named, toys.naming_side);
  const onBegun = () => block.record(step, { begun: true }, false);
  await naming.speak(toys.naming_sound, { pose: "point", onBegun });
  await naming.unlessPaused(sleep((LOOKING_SECONDS * 1000) / block.speed));

  const offered = toys.test.map((layers, side) =>
    draw(
      block,
      layers,
      element("button", { disabled: true, "aria-label": say("child_toy", { number: side + 1 }) }),
    ),
  );
  const shop = new Shop(block, "pointing", offered);
  await shop.speak(toys.test_sound);
  for (const toy of offered) toy.disabled = false;
  const askedAt = performance.now();
  const { index: side, at } = await shop.unlessPaused(touched(offered));
  block.record(step, { side, pauses, hidden: wasHiddenSince(firstShownAt), rt_ms: tenths(at - askedAt) });
  for (const toy of offered) toy.disabled = true;
  offered[side].classList.add("chosen");
  await shop.speak(block.view.greetings[`thanks-${1 + (step % 3)}`], { delay: 0.2 });
}

/** @param {Block} block */
export async function play(block) {
  const { trials, greetings } = block.view;
  await notice("child-intro", say("child_title"), [say("child_prompt")], [say("start")]);
  await block.sound.started();
  if (block.done.size === 0) await untilWhole(block, () => new Shop(block, "hello").speak(greetings.hello));
  for (const step of trials.keys()) {
    const shownAt = performance.now();
    await untilWhole(block, async (pauses) => block.done.has(step) || trial(block, step, pauses, shownAt));
  }
  await untilWhole(block, () => new Shop(block, "goodbye").speak(greetings.goodbye, { pose: "cheer" }));
}
