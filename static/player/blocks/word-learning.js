// Word learning: the steps of a plan in order, with an intro before each stage.
//
// A trial that asks nothing is played by watching.js, and one that asks by questions.js. Both show a `Scene`
// and play a `Presentation`. A question's control comes from its response format, in ../formats/.
// Whatever depends on earlier responses is looked up in `Branches`.

import { loadFormat } from "../format.js";
import { Branches } from "./word-learning/branches.js";
import { introduce, needsIntro } from "./word-learning/intros.js";
import { askTrial } from "./word-learning/questions.js";
import { catchStar, pickObjects, rateConfidence } from "./word-learning/responses.js";
import { speechFiles, tell } from "./word-learning/speech.js";
import { wait } from "./word-learning/wait.js";
import { watch } from "./word-learning/watching.js";

/** @import {Block, View} from "./word-learning/view.js" */

const PLAYERS = {
  watch,
  question: askTrial,
  pick: pickObjects,
  confidence: rateConfidence,
  attention: catchStar,
};

/** @type {Block["formats"]} */
const formats = {};

/** @param {View} view */
export async function prepare(view) {
  const names = new Set(view.steps.flatMap((step) => (step.type === "question" ? [step.respond] : [])));
  await Promise.all(
    [...names].map(async (name) => Object.assign(formats, { [name]: await loadFormat(name) })),
  );
}

/** @param {import("../block.js").Block<View>} given */
export async function play(given) {
  const { view } = given;
  const branches = new Branches(view, formats, given.progress);
  const block = { ...given, formats, branches, answeredAt: Number.NEGATIVE_INFINITY };
  /** @type {number | undefined} The last stage that was played on this page. */
  let stage;
  let hasWaited = false;
  for (const [index, step] of view.steps.entries()) {
    if (block.done.has(index)) continue;
    if (branches.isNeedless(index)) {
      branches.skipped.add(index);
      block.record(index, { skipped: true });
    } else if (step.type === "wait") {
      await wait(block, index, stage !== undefined);
      hasWaited = true;
    } else {
      const isFirst = stage === undefined;
      // After a wait, the participant may not be looking.
      if (isFirst || hasWaited || (step.stage !== stage && needsIntro(view.stages[step.stage]))) {
        await introduce(block, step.stage, isFirst);
      }
      [stage, hasWaited] = [step.stage, false];
      await PLAYERS[step.type](block, index);
    }
  }
  if (view.children && stage !== undefined) {
    const farewell = speechFiles(block, [block.number === block.of ? "goodbye" : "thanks-1"]);
    await tell(block, "goodbye", farewell, { pose: "cheer" });
  }
}
