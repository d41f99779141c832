import { draw } from "../block.js";
import { Form, radioGroup } from "../forms.js";
import { element, say } from "../screen.js";

/**
 * @typedef {object} Scene
 * @property {string} noun
 * @property {string} word
 * @property {string[][]} drawings
 * @property {number} position
 * @property {{label: string, icon: string}[]} features From left to right.
 */
/** @typedef {import("../block.js").Block<{scenes: Scene[], most_characters: number}>} Block */

/** @param {Block} block */
export async function play(block) {
  for (const place of block.view.scenes.keys()) {
    if (!block.done.has(2 * place)) block.record(2 * place, await bet(block, place));
    if (!block.done.has(2 * place + 1)) block.record(2 * place + 1, await count(block, place));
  }
}

/**
 * @param {Block} block
 * @param {number} place
 * @param {(label: string, name: string) => HTMLElement} field Makes the field beside a feature's picture.
 */
function parts(block, place, field) {
  const { scenes } = block.view;
  const { drawings, position, features } = scenes[place];
  const pictures = drawings.map((layers, index) => {
    const boxed = index === position;
    const label = say(boxed ? "bet_target" : "bet_drawing", { number: index + 1 });
    return draw(block, layers, element("div", { class: boxed && "boxed", role: "img", "aria-label": label }));
  });
  const meanings = features.map(({ label, icon }, side) =>
    element("div", { class: "meaning" }, block.library.picture(icon), field(label, `side${side}`)),
  );
  // The export says which side each feature was on, so that stays the same when reading starts at the right.
  if (document.dir === "rtl") meanings.reverse();
  return {
    title: element("h1", {}, say("bet_title", { question: place + 1, questions: scenes.length })),
    scene: element("div", { class: "scene", dir: "ltr" }, ...pictures),
    meanings: element("div", { class: "meanings" }, ...meanings),
  };
}

/**
 * Bets are kept as typed and not checked here: whether they add up is one of the paper's checks.
 * @param {Block} block
 * @param {number} place
 */
async function bet(block, place) {
  const { noun, word } = block.view.scenes[place];
  const { title, scene, meanings } = parts(block, place, (feature, name) => {
    const input = element("input", { name, inputmode: "decimal", maxlength: block.view.most_characters });
    const amount = element("span", {}, `${say("bet_currency")} `, input);
    return element("label", { class: "field" }, say("bet_meaning", { feature }), amount);
  });
  const said = element("strong", { class: "said" }, say("bet_word", { word }));
  const intro = element("p", {}, `${say("bet_scene", { item: noun })} `, said);
  const prompt = element("p", {}, say("bet_prompt", { word }));
  const form = new Form("bet", [title, intro, scene, prompt, meanings], "betting");
  for (;;) {
    const { value, rt_ms } = await form.submitted();
    const bets = [value("side0"), value("side1")];
    if (bets.some((typed) => typed.trim())) return { bets, pasted: form.pasted, rt_ms };
    form.complain(say("bet_needed"));
  }
}

/**
 * @param {Block} block
 * @param {number} place
 */
async function count(block, place) {
  const { title, scene, meanings } = parts(block, place, (feature, name) =>
    radioGroup(name, [say("count_prompt", { feature })], ["0", "1", "2", "3"], { inARow: true }),
  );
  const form = new Form("count", [title, element("p", {}, say("count_intro")), scene, meanings], "betting");
  const { value, rt_ms } = await form.submitted();
  return { counts: [Number(value("side0")), Number(value("side1"))], rt_ms };
}
