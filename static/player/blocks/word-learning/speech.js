// What word learning adds for children: spoken instructions, and the adult's pause button.

import { CharacterScreen, PauseButton, untilWhole } from "../../children.js";
import { icon } from "../../icons.js";
import { element, say } from "../../screen.js";
import { touched } from "../../touch.js";

/** @import {Block} from "./view.js" */

const BETWEEN_SENTENCES = 0.3;

/** @param {Block} block Adults have none. */
export function pauseButton({ view }) {
  return view.children ? new PauseButton(say("child_pause"), icon("pause")) : undefined;
}

/**
 * @param {Block} block
 * @param {(string | false | undefined)[]} keys Of the study's spoken instructions. Adults have none.
 */
export function speechFiles({ view }, keys) {
  return keys.flatMap((key) => (key && view.speech?.[key]) || []);
}

/**
 * The character says these, from the first again after a pause.
 * @param {Block} block
 * @param {string} name The screen's.
 * @param {string[]} files
 * @param {{pose?: string, thenWait?: boolean}} [manner] With `thenWait`, the child goes on by a button.
 */
export function tell(block, name, files, { pose, thenWait = false } = {}) {
  return untilWhole(block, async () => {
    const screen = new CharacterScreen(block, name, /** @type {PauseButton} */ (pauseButton(block)));
    const go = element("button", { class: "primary go", disabled: true, "aria-label": say("start") });
    go.append(icon("play"));
    if (thenWait) screen.character.after(go);
    for (const file of files) await screen.speak(file, { pose, delay: BETWEEN_SENTENCES });
    go.disabled = false;
    if (thenWait) await screen.unlessPaused(touched([go]));
  });
}
