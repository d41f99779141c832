// Split 100 points among the options.

import { doneButton } from "../format.js";
import { BLANK, UNAIDED } from "../forms.js";
import { readNumber } from "../numbers.js";
import { element, say } from "../screen.js";
import { onTouch } from "../touch.js";

/** @import {Format} from "../format.js" */

const POINTS = 100;
const POINTS_PER_PRESS = 10;

export const style = `
  .option input.bet { width: 5.5rem; max-width: 100%; padding-inline: 0; font-size: 1.125rem; text-align: center; }
  .option input.bet[aria-invalid="true"] { border: 2px dashed var(--danger); }
  .points-left { font-weight: 600; font-variant-numeric: tabular-nums; }
`;

/** @type {Format["control"]} */
export function control(question) {
  const { options, over, answer } = question;
  const fields = options.map((_, place) =>
    element("input", {
      class: "bet",
      inputmode: "numeric",
      maxlength: 3,
      placeholder: "0",
      "aria-label": say("bet_points", { number: place + 1 }),
      ...UNAIDED,
    }),
  );
  const bets = () => fields.map(pointsIn);
  const left = () => bets().reduce((rest, points) => rest - points, POINTS);
  const status = element("p", { class: "points-left", role: "status" });
  const done = doneButton(question, bets);
  const update = () => {
    for (const field of fields) field.setAttribute("aria-invalid", String(Number.isNaN(pointsIn(field))));
    status.textContent = describe(left());
    done.disabled = left() !== 0;
  };
  update();
  onTouch(options, ({ index }) => {
    if (left() > 0) fields[index].value = String(bets()[index] + Math.min(POINTS_PER_PRESS, left()));
    update();
  });
  for (const [place, field] of fields.entries()) {
    field.addEventListener("input", update);
    field.addEventListener("keydown", ({ key, isComposing, repeat, timeStamp }) => {
      if (key !== "Enter" || isComposing || repeat) return;
      if (left() === 0) answer(bets(), timeStamp);
      else fields[(place + 1) % fields.length].select();
    });
  }
  const hint = element("p", { class: "quiet" }, say("bet_hint"));
  return { prompt: say(`bet_${over}`), beneath: fields, below: [hint, status, done] };
}

/** @param {HTMLInputElement} field NaN unless it is empty or holds a whole number, in any script. */
function pointsIn({ value }) {
  const points = BLANK.test(value) ? 0 : readNumber(value);
  return Number.isInteger(points) && points >= 0 ? points : Number.NaN;
}

/** @param {number} left */
function describe(left) {
  if (Number.isNaN(left)) return say("number_whole");
  return left < 0 ? say("bet_over", { points: -left }) : say("bet_left", { points: left });
}

/** @type {Format["chosen"]} */
export function chosen(/** @type {number[]} */ bets) {
  const highest = Math.max(...bets);
  return bets.flatMap((points, place) => (points === highest ? [place + 1] : []));
}

/** @type {Format["isCorrect"]} */
export function isCorrect(bets, right) {
  return chosen(bets).every((position) => right.positions.includes(position));
}
