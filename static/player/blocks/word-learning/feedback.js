// Telling the participant how a response was: by a sign and in words, and to a child aloud.

import { say } from "../../screen.js";
import { speechFiles } from "./speech.js";

const VERDICTS = /** @type {const} */ ({
  right: { sign: "tick", text: "feedback_right", speech: "right" },
  wrong: { sign: "cross", text: "feedback_wrong", speech: "wrong" },
  late: { sign: "clock", text: "time_up", speech: "late" },
});

/**
 * Shows nothing for a question that gives no feedback, unless its time ran out.
 * @param {import("./view.js").Block} block
 * @param {number} index
 * @param {import("./question-screen.js").QuestionScreen} screen
 * @returns {string[]} The files that a child is to hear.
 */
export function giveFeedback(block, index, screen) {
  const { branches, view } = block;
  const [right, timedOut] = [branches.right(index), branches.responses[index] === null];
  if (!right && !timedOut) return [];
  const isCorrect = branches.isCorrect(index);
  const verdict = timedOut ? VERDICTS.late : isCorrect ? VERDICTS.right : VERDICTS.wrong;
  const answer = view.steps[index].feedback === "answer" ? right : undefined;
  const sentences = [say(verdict.text)];
  if (answer?.names.length && !isCorrect) {
    // Isolated, so that a name in another script does not reorder the sentence around it.
    sentences.push(say("feedback_answer", { answer: `\u2068${answer.names.join(", ")}\u2069` }));
  }
  screen.announce(verdict.sign, sentences.join(". "));
  if (answer) screen.reveal(answer.positions, branches.chosen(index));
  const pointsOut = Boolean(answer?.positions.length) && !isCorrect;
  return speechFiles(block, [verdict.speech, pointsOut && "answer"]);
}
