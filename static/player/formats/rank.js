// Put the options in order, by choosing the best first.

import { badge, doneButton, toggles } from "../format.js";
import { element, say } from "../screen.js";

/** @import {Format} from "../format.js" */

/** @type {Format["control"]} */
export function control(question) {
  const { options, over, children } = question;
  /** @type {number[]} */
  let ranking;
  const done = doneButton(question, () => ranking);
  toggles(options, (positions) => {
    ranking = positions;
    for (const [place, position] of ranking.entries()) {
      badge(options[position - 1], String(place + 1), say("rank_place", { place: place + 1 }));
    }
    done.disabled = ranking.length < options.length;
  });
  const hint = !children && element("p", { class: "quiet" }, say("rank_hint"));
  return { prompt: say(`rank_${over}`), below: [hint, done] };
}

/** @type {Format["chosen"]} */
export function chosen(ranking) {
  return ranking.slice(0, 1);
}

/** @type {Format["isCorrect"]} */
export function isCorrect(ranking, { positions }) {
  const best = ranking.slice(0, positions.length);
  return positions.length > 0 && positions.every((right) => best.includes(right));
}
