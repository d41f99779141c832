import { notice, say } from "../screen.js";
import { catchStar, chooseObject, rateConfidence } from "./word-learning/responses.js";
import { train } from "./word-learning/training.js";

/**
 * Words and objects are places in `files`.
 * @typedef {object} Step
 * @property {"training" | "attention" | "test" | "confidence"} type
 * @property {number} round
 * @property {number[]} words
 * @property {number[]} objects
 * @property {number[]} onsets_ms
 * @property {number} ms
 * @property {number} place
 */
/** @typedef {{files: string[], steps: Step[], word_ms: number, blank_ms: number, confidence: number}} View */
/** @typedef {import("../block.js").Block<View>} Block */

const PLAYERS = { training: train, attention: catchStar, test: chooseObject, confidence: rateConfidence };

/** @param {Block} block */
export async function play(block) {
  let introduced = "";
  for (const [index, step] of block.view.steps.entries()) {
    if (block.done.has(index)) continue;
    const testing = step.type === "test" || step.type === "confidence";
    const phase = `${step.round} ${testing}`;
    if (phase !== introduced) {
      await introduce(block, step.round, testing, !introduced && block.done.size > 0);
      await block.sound.started();
      introduced = phase;
    }
    await PLAYERS[step.type](block, index);
  }
}

/**
 * @param {Block} block
 * @param {number} round
 * @param {boolean} testing
 * @param {boolean} resuming
 */
function introduce({ view, number, of }, round, testing, resuming) {
  const rounds = view.steps[view.steps.length - 1].round;
  const part = of > 1 && say("part_title", { part: number, parts: of });
  const title = resuming ? say("welcome_back") : testing ? say("test_title") : part || say("training_title");
  const paragraphs = testing
    ? [say("test_intro")]
    : [
        !resuming && (round > 1 ? say("training_again") : number > 1 && say("training_break")),
        say("training_prompt"),
        view.steps.some((step) => step.type === "attention") && say("training_attention"),
      ];
  const place = [rounds > 1 && say("round_title", { round, rounds }), resuming && say("welcome_back_prompt")];
  return notice(testing ? "test-intro" : "training-intro", title, [...place, ...paragraphs], [say("start")]);
}
