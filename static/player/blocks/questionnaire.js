import { Form, radioGroup } from "../forms.js";
import { element, prose, say } from "../screen.js";

/**
 * @typedef {object} Question
 * @property {string} name
 * @property {string} prompt
 * @property {"choice" | "scale" | "number" | "text"} type
 * @property {string[]} options
 * @property {number | null} least
 * @property {number | null} most
 * @property {boolean} required
 */
/** @typedef {{html: string, questions: Question[], most_characters: number}} View */

/** @param {import("../block.js").Block<View>} block */
export async function play(block) {
  const { html, questions, most_characters } = block.view;
  const form = new Form("questionnaire", [
    html ? prose(html) : element("h1", {}, say("questions_title")),
    ...questions.map((question, place) => field(question, `q${place}`, most_characters)),
  ]);
  const { value, rt_ms } = await form.submitted();
  const answers = questions.map((question, place) => [question.name, answer(question, value(`q${place}`))]);
  block.record(0, { answers: Object.fromEntries(answers), pasted: form.pasted, rt_ms });
}

/**
 * @param {Question} question
 * @param {string} name
 * @param {number} maxlength
 */
function field({ prompt, type, options, least, most, required }, name, maxlength) {
  const label = [prompt, !required && element("span", { class: "quiet" }, ` ${say("optional")}`)];
  if (type === "choice") return radioGroup(name, label, options, { required });
  if (type === "scale") {
    const points = options.map((option, place) => option || String(place + 1));
    return radioGroup(name, label, points, { required, inARow: true });
  }
  const limits = { "data-least": least ?? undefined, "data-most": most ?? undefined };
  // An iPhone's keypad for decimals has no minus sign.
  const inputmode = least !== null && least >= 0 ? "decimal" : "text";
  const input =
    type === "text"
      ? element("textarea", { name, required, maxlength, rows: 3 })
      : element("input", { name, required, inputmode, dir: "ltr", "data-number": true, ...limits });
  return element("label", { class: "field" }, element("span", {}, ...label), input);
}

/**
 * @param {Question} question
 * @param {string} typed
 */
function answer({ type, options }, typed) {
  if (typed === "") return null;
  if (type === "choice") return options[Number(typed)];
  if (type === "scale") return Number(typed) + 1;
  return type === "number" ? Number(typed) : typed;
}
