// Plays a run's blocks in order, from wherever its log says that it stopped.

import { Refusal } from "./connection.js";
import { suits } from "./device.js";
import { Library } from "./library.js";
import { Run } from "./run.js";
import { byId, element, notice, say } from "./screen.js";
import { Sound } from "./sound.js";
import { holdStageStill } from "./touch.js";

/** @import {PlannedBlock} from "./run.js" */

const INTERRUPTIONS_BEFORE_ADVICE = 3;

const run = new Run();
const sound = new Sound(leave);
const library = new Library(sound.context);
run.onStop = () => sound.context.close().catch(() => {});

/** @param {unknown} error */
async function fail(error) {
  console.error(error);
  const cause = error instanceof Refusal && error.message;
  await notice("failure", say("failure"), [cause], [say("try_again")]);
  return run.reload();
}

async function leave() {
  const choices = [say("leave_cancel"), say("leave")];
  if (await notice("leave", say("leave"), [say("leave_prompt")], choices))
    await run.conclude("give-up").catch(fail);
}

/** @param {boolean} stuck Whether it looks as if this page will never keep time. */
async function pause(stuck) {
  const choices = stuck ? [say("continue"), say("leave")] : [say("continue")];
  const text = [say("paused_prompt"), stuck && say("paused_often")];
  while (await notice("paused", say("paused"), text, choices)) await leave();
  await sound.started();
}

/** @param {string[]} files */
async function preload(files) {
  for (;;) {
    const bar = element("progress", { max: files.length, value: 0, "aria-label": say("loading") });
    notice("loading", say("loading"), [bar], []);
    try {
      return await library.load(files, (loaded) => bar.setAttribute("value", String(loaded)));
    } catch (error) {
      console.warn(error);
      const choices = [say("try_again"), say("leave")];
      if (await notice("not-loaded", say("loading_failed"), [say("loading_advice")], choices)) await leave();
    }
  }
}

/** @param {PlannedBlock[]} blocks */
async function playAll(blocks, /** @type {number} */ speed) {
  const openedAt = performance.now();
  const modules = await Promise.all(blocks.map(({ kind }) => import(`./blocks/${kind}.js`)));
  await Promise.all(blocks.map(({ view }, index) => modules[index].prepare?.(view)));
  const done = blocks.map((block) => new Set([...block.done, ...block.elsewhere]));
  /** @param {(index: number) => number} steps Of each block, with those of other sessions. */
  const secondsOf = (steps) =>
    blocks.reduce(
      (sum, each, index) => sum + (each.seconds * (steps(index) - each.elsewhere.length)) / each.steps,
      0,
    );
  const showProgress = () => {
    byId("progress").setAttribute("max", String(secondsOf((index) => blocks[index].steps)));
    byId("progress").setAttribute("value", String(secondsOf((index) => done[index].size)));
  };
  showProgress();
  for (const [index, { view, number, of, steps, tries_left, progress, elsewhere }] of blocks.entries()) {
    if (done[index].size === steps) continue;
    if (view.files) await preload(view.files);
    // Later blocks' files wait for the first trial, which they must not delay.
    let ahead = view.files ? blocks.slice(index + 1).map((block) => block.view.files ?? []) : [];
    let interruptionsInARow = 0;
    const complete = (/** @type {number} */ step) => {
      interruptionsInARow = 0;
      done[index].add(step);
      showProgress();
    };
    /** @type {import("./block.js").Block<unknown>} */
    const block = {
      ...{ view, progress, openedAt, number, of, speed, library, sound, leave },
      done: done[index],
      resumed: done[index].size > elsewhere.length,
      record(step, data, isComplete = true) {
        run.record(index, step, data);
        if (isComplete) complete(step);
        library.fetchAhead(ahead);
        ahead = [];
      },
      sendNow: () => run.sendNow(),
      async check(step, data) {
        const passed = await run.check(index, step, data);
        if (passed) complete(step);
        else tries_left[step]--;
        return passed;
      },
      triesLeft: (step) => tries_left[step],
      pause: ({ asked = false } = {}) =>
        pause(!asked && ++interruptionsInARow >= INTERRUPTIONS_BEFORE_ADVICE),
    };
    await modules[index].play(block);
  }
}

holdStageStill();
// A page that comes back from the browser's cache may be out of date.
addEventListener("pageshow", (event) => event.persisted && run.reload());
for (const reach of /** @type {const} */ (["block", "all"])) {
  document
    .querySelector(`[data-skip=${reach}]`)
    ?.addEventListener("click", () => run.conclude(`skip/${reach}`).catch(fail));
}

try {
  byId("not-started").remove();
  // The link may be opened again on another device than the one that consented.
  while (!suits(JSON.parse(byId("screen").dataset.device ?? ""))) {
    await notice("unsuitable", say("paused"), [say("device_unsuitable")], [say("leave")]);
    await leave();
  }
  const { blocks, speed } = await run.open();
  await playAll(blocks, speed);
  notice("saving", say("saving"), [], []);
  await run.conclude("finish");
} catch (error) {
  await fail(error);
}
