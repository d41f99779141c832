import { draw } from "../block.js";
import { CharacterScreen, LOOKING_SECONDS, PauseButton, untilWhole } from "../children.js";
import { element, notice, say, sleep, tenths, wasHiddenSince } from "../screen.js";
import { touched } from "../touch.js";

/** @typedef {{naming: string[][], naming_side: number, naming_sound: string, test: string[][], test_sound: string}} Toys */
/** @typedef {{trials: Toys[], character: Record<string, string>, greetings: Record<string, string>}} View */
/** @typedef {import("../block.js").Block<View>} Block */

/**
 * One screen of the toy shop.
 * @param {Block} block
 * @param {string} name
 * @param {HTMLElement[]} [toys]
 * @param {number} [pointedAt]
 */
function showShop(block, name, toys = [], pointedAt = -1) {
  const hands = toys.map((_, side) =>
    side === pointedAt ? block.library.picture(block.view.character.hand) : element("span"),
  );
  const shelves = [
    element("div", { class: "shelf hands" }, ...hands),
    element("div", { class: "shelf" }, ...toys),
  ];
  const pause = new PauseButton(say("child_pause"));
  const shop = new CharacterScreen(block, name, pause, toys.length > 0 ? shelves : []);
  shop.character.classList.toggle("facing-left", pointedAt === 0);
  return shop;
}

/**
 * @param {Block} block
 * @param {number} step
 * @param {number} pauses
 * @param {number} firstShownAt
 */
async function trial(block, step, pauses, firstShownAt) {
  const toys = block.view.trials[step];
  const named = toys.naming.map((layers) => draw(block, layers, element("div")));
  const naming = showShop(block, "naming", named, toys.naming_side);
  const onBegun = () => block.record(step, { begun: true }, false);
  await naming.speak(toys.naming_sound, { pose: "point", onBegun });
  await naming.unlessPaused(sleep((LOOKING_SECONDS * 1000) / block.speed));

  const offered = toys.test.map((layers, side) =>
    draw(
      block,
      layers,
      element("button", { disabled: true, "aria-label": say("child_toy", { number: side + 1 }) }),
    ),
  );
  const shop = showShop(block, "pointing", offered);
  await shop.speak(toys.test_sound);
  for (const toy of offered) toy.disabled = false;
  const askedAt = performance.now();
  const { index: side, at } = await shop.unlessPaused(touched(offered));
  block.record(step, { side, pauses, hidden: wasHiddenSince(firstShownAt), rt_ms: tenths(at - askedAt) });
  for (const toy of offered) toy.disabled = true;
  offered[side].classList.add("chosen");
  await shop.speak(block.view.greetings[`thanks-${1 + (step % 3)}`], { delay: 0.2 });
}

/** @param {Block} block */
export async function play(block) {
  const { trials, greetings } = block.view;
  await notice("child-intro", say("child_title"), [say("child_prompt")], [say("start")]);
  await block.sound.started();
  if (block.done.size === 0) await untilWhole(block, () => showShop(block, "hello").speak(greetings.hello));
  for (const step of trials.keys()) {
    const shownAt = performance.now();
    await untilWhole(block, async (pauses) => block.done.has(step) || trial(block, step, pauses, shownAt));
  }
  await untilWhole(block, () => showShop(block, "goodbye").speak(greetings.goodbye, { pose: "cheer" }));
}
