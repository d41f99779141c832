// What the server sends for a word-learning block. Times are in milliseconds, at real speed.

/**
 * @typedef {object} View
 * @property {string[]} files
 * @property {Stimulus[]} stimuli
 * @property {Stage[]} stages One for each stage in each round.
 * @property {Step[]} steps
 * @property {{steps: number[], least: number}[]} criteria Each is met when so many of its steps were right.
 * @property {number} rounds
 * @property {boolean} children
 * @property {Record<string, string>} speech For children: the file of each spoken instruction.
 * @property {Record<string, string>} character For children: the file of each of its poses.
 */
/**
 * A word, with a sound or a text or both, or an object, which has `seconds` if it is a video.
 * Exemplars of one object have the same `item`.
 * @typedef {{file?: string, text?: string, seconds?: number, item?: number}} Stimulus
 */
/**
 * @typedef {object} Stage
 * @property {"training" | "test"} phase
 * @property {number} round
 * @property {boolean} practice
 * @property {string | null} intro HTML. Null asks for the usual notice, and "" for none.
 * @property {string | null} spoken_intro
 * @property {number} word_ms
 * @property {number} blank_ms
 * @property {number} mark_ms How long a response, or its feedback, stays on the screen.
 * @property {boolean} spoken
 * @property {boolean} written
 * @property {boolean} dont_know
 * @property {number | null} confidence
 * @property {number | null} time_limit_ms
 */
/**
 * A step has only the keys that its type needs. The questions of one trial have the same `trial` and objects,
 * and each has the words that lead up to it.
 * @typedef {object} Step
 * @property {"watch" | "question" | "pick" | "confidence" | "attention" | "wait"} type
 * @property {number} stage
 * @property {number} trial
 * @property {number} [unless] The criterion that skips it.
 * @property {Slot[]} [words]
 * @property {Slot[]} [objects]
 * @property {Slot[]} [above] Pictures above the objects.
 * @property {number[]} onsets_ms Of the words, after the objects appear. A question without words has one too.
 * @property {number} ms
 * @property {string} [prompt]
 * @property {string} [say] A spoken prompt, which starts as the objects appear.
 * @property {string} respond
 * @property {"objects" | "words"} over
 * @property {number} [cue] The position of the object that a question over words is about.
 * @property {"right-or-wrong" | "answer"} [feedback]
 * @property {{options: Slot[], names: string[]}} [right] Sent only with feedback.
 * @property {number} count How many objects to pick.
 * @property {number} place Where an attention check's star is.
 */
/** @typedef {number | Branch} Slot A number is a place in `stimuli`. */
/**
 * Stands for something that an earlier step showed, depending on what was chosen there.
 * @typedef {object} Branch
 * @property {number} step
 * @property {number} nth Which of several chosen positions counts.
 * @property {number[]} positions The position to take, for no choice and then for each chosen position.
 * @property {Slot} [otherwise] Stands in if that step was skipped.
 * @property {number} [spare] Stands in if the object is on this trial already.
 */
/**
 * What earlier pages did: the responses that later steps depend on, and how long each wait has run.
 * @typedef {{responses?: Record<number, unknown>, skipped?: number[], waited_ms?: Record<number, number>}} Progress
 */
/**
 * `answeredAt` is when the last response was given, by the page's clock.
 * @typedef {import("../../block.js").Block<View> & {
 *   formats: Record<string, import("../../format.js").Format>,
 *   branches: import("./branches.js").Branches,
 *   answeredAt: number,
 * }} Block
 */

export {};
