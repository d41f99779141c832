// Pick one option, or say "don't know".

import { icon } from "../icons.js";
import { element, say } from "../screen.js";
import { touched } from "../touch.js";

/** @import {Format} from "../format.js" */

const UNKNOWN = "unknown";

/** @type {Format["control"]} */
export function control({ options, over, dontKnow, children, answer }) {
  const unknown = children
    ? element("button", { class: "pictured", "aria-label": say("dont_know") }, icon("question"))
    : element("button", {}, say("dont_know"));
  const buttons = [...options, unknown];
  touched(buttons).then(({ index, at }) => {
    buttons[index].classList.add("chosen");
    answer(buttons[index] === unknown ? UNKNOWN : index + 1, at);
  });
  return { prompt: say(over === "words" ? "choose_word" : "test_prompt"), centre: dontKnow && unknown };
}

/** @type {Format["chosen"]} */
export function chosen(response) {
  return response === UNKNOWN ? [] : [response];
}

/** @type {Format["isCorrect"]} */
export function isCorrect(response, right) {
  return right.positions.includes(response);
}
