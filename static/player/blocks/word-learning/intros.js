// What comes before a stage's first trial: a notice for adults, and the character's words for children.

import { Paused, untilWhole } from "../../children.js";
import { element, notice, pressed, prose, say, show } from "../../screen.js";
import { speechFiles, tell } from "./speech.js";

/** @import {Child} from "../../screen.js" */
/** @import {Block, Stage} from "./view.js" */

/** @param {Stage} stage */
export function needsIntro(stage) {
  return stage.intro !== "" || Boolean(stage.spoken_intro);
}

/**
 * @param {Block} block
 * @param {number} place The stage's, in the view.
 * @param {boolean} isFirst Whether this page has yet to start the block's sound, which takes a click.
 */
export async function introduce(block, place, isFirst) {
  const { view, sound } = block;
  const stage = view.stages[place];
  const name = `${stage.phase}-intro`;
  const resuming = isFirst && block.resumed;
  if (view.children) {
    if (isFirst) await notice("child-intro", say("child_title"), [say("child_prompt")], [say("start")]);
    // A written intro is for the adult.
    if (stage.intro) await pressed([showIntro(name, [prose(stage.intro)])]);
    await sound.started();
    await tell(block, name, spokenIntro(block, place, resuming), { thenWait: true });
    return;
  }
  const own = stage.intro ? prose(stage.intro) : undefined;
  const { title, paragraphs } = writtenIntro(block, place, resuming);
  const usual = [element("h1", {}, title), ...paragraphs.map((text) => element("p", {}, text))];
  const content = own && !resuming ? [own] : [...usual, own];
  if (stage.spoken_intro) {
    if (isFirst) await notice("ready", say("ready_title"), [], [say("continue")]);
    await sound.started();
    await untilWhole(block, () => speakIntro(block, name, content, String(stage.spoken_intro)));
  } else await pressed([showIntro(name, content)]);
  await sound.started();
}

/**
 * @param {string} name
 * @param {Child[]} content
 * @param {HTMLElement} [besideStart]
 * @returns {HTMLButtonElement} Its Start button.
 */
function showIntro(name, content, besideStart) {
  const start = element("button", { class: "primary" }, say("start"));
  const actions = element("div", { class: "actions" }, start, besideStart);
  const card = element("section", { class: "card" }, ...content, actions);
  card.classList.toggle("notice", !card.querySelector(".prose"));
  show(name, card);
  return start;
}

/**
 * The stage can start only once the recording has been heard to its end.
 * @param {Block} block
 * @param {string} name
 * @param {Child[]} content
 * @param {string} file
 */
async function speakIntro({ sound, library, speed }, name, content, file) {
  for (;;) {
    const again = element("button", { disabled: true }, say("play_again"));
    const start = showIntro(name, content, again);
    start.disabled = true;
    if (!(await sound.speak(library.sound(file), { speed }))) throw new Paused(false);
    start.disabled = again.disabled = false;
    if ((await pressed([start, again])).index === 0) return;
  }
}

/**
 * What a stage holds, as far as its intro must say.
 * @param {Block} block
 * @param {number} place
 */
function outline({ view }, place) {
  const steps = view.steps.filter((step) => step.stage === place);
  const stage = view.stages[place];
  return {
    stage,
    questions: steps.filter((step) => step.type === "question"),
    types: new Set(steps.map((step) => step.type)),
    opensRound: view.stages[place - 1]?.round !== stage.round,
  };
}

/**
 * @param {Block} block
 * @param {number} place
 * @param {boolean} resuming
 */
function writtenIntro(block, place, resuming) {
  const { stage } = outline(block, place);
  const { rounds } = block.view;
  const paragraphs = [
    rounds > 1 && say("round_title", { round: stage.round, rounds }),
    resuming && say("welcome_back_prompt"),
    ...(stage.intro === null ? usualInstructions(block, place, resuming) : []),
  ];
  return {
    title: resuming ? say("welcome_back") : usualTitle(block, stage),
    paragraphs: paragraphs.flatMap((text) => text || []),
  };
}

/**
 * @param {Block} block
 * @param {Stage} stage
 */
function usualTitle({ number, of }, stage) {
  if (stage.intro !== null) return say("ready_title");
  if (stage.practice) return say("practice_title");
  if (stage.phase === "test") return say("test_title");
  if (of > 1) return say("part_title", { part: number, parts: of });
  return say(stage.spoken ? "training_title" : "reading_title");
}

/**
 * @param {Block} block
 * @param {number} place
 * @param {boolean} resuming
 */
function usualInstructions(block, place, resuming) {
  const { stage, questions, types, opensRound } = outline(block, place);
  const heard = new Set(questions.map(({ words }) => JSON.stringify(words)));
  const choosesOnceForEachWord =
    stage.spoken &&
    heard.size === questions.length &&
    questions.every(
      ({ respond, over, words }) => respond === "choose" && over === "objects" && words?.length === 1,
    );
  const watching = types.has("pick") ? "pick_intro" : "training_prompt";
  const asking = {
    training: "training_questions",
    test: choosesOnceForEachWord ? "test_intro" : "test_questions",
  };
  const news = stage.round > 1 ? "training_again" : block.number > 1 && "training_break";
  return [
    opensRound && !resuming && news && say(news),
    say(questions.length > 0 ? asking[stage.phase] : watching),
    stage.time_limit_ms && questions.length > 0 && say("time_limit", { seconds: stage.time_limit_ms / 1000 }),
    types.has("attention") && say("training_attention"),
  ];
}

/**
 * @param {Block} block
 * @param {number} place
 * @param {boolean} resuming
 * @returns {string[]} Files.
 */
function spokenIntro(block, place, resuming) {
  const { stage, questions, types } = outline(block, place);
  const asks = questions.length > 0;
  const greeting = place === 0 && !resuming && (block.number > 1 ? "break" : "hello");
  const usual = [
    stage.practice ? "practice" : stage.phase === "test" && "test",
    types.has("pick") ? "pick" : types.has("watch") && "watch",
    ...new Set(questions.map(({ respond, over }) => (over === "words" ? "words" : respond))),
    asks && stage.dont_know && "unknown",
    types.has("confidence") && "confidence",
    types.has("attention") && "star",
  ];
  const instructions = stage.spoken_intro ?? speechFiles(block, stage.intro === "" ? [] : usual);
  return [speechFiles(block, [greeting]), instructions, speechFiles(block, ["ready"])].flat();
}
