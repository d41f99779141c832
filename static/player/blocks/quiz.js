import { Form, radioGroup } from "../forms.js";
import { element, prose, say } from "../screen.js";

/** @typedef {{instructions: string, questions: {prompt: string, options: string[]}[]}} View */

/** @param {import("../block.js").Block<View>} block */
export async function play(block) {
  const { instructions, questions } = block.view;
  const reread = element("details", {}, element("summary", {}, say("quiz_reread")), prose(instructions));
  const warning = element("p", { class: "aside", role: "alert" }, say("last_try"));
  const form = new Form("quiz", [
    element("h1", {}, say("quiz_title")),
    warning,
    instructions && reread,
    ...questions.map(({ prompt, options }, place) => radioGroup(`q${place}`, [prompt], options)),
  ]);
  // A new try starts from the top, with the instructions.
  warning.before(form.problem);
  for (;;) {
    warning.hidden = block.triesLeft(0) > 1;
    const { value, rt_ms } = await form.submitted();
    const answers = questions.map(({ options }, place) => options[Number(value(`q${place}`))]);
    form.button.disabled = true;
    if (await block.check(0, { answers, rt_ms })) return;
    // Cleared, so that a double click cannot use up the next attempt.
    form.form.reset();
    form.button.disabled = false;
    reread.open = true;
    form.form.focus({ preventScroll: true });
    form.complain(say("quiz_wrong"));
  }
}
