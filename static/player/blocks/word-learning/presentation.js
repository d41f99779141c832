// One playing of a step's sounds and words. Its times are seconds on the audio clock.

/** @import {Block} from "./view.js" */

export class Presentation {
  scheduled = false;
  /** @type {number[]} When each onset that has passed was heard, by the page's clock. */
  heardAt = [];

  /**
   * @param {Block} block
   * @param {number} index
   * @param {number} start When the objects appear.
   * @param {boolean} [isNew] False for a later question about objects that are in view, whose videos have played.
   */
  constructor(block, index, start, isNew = true) {
    const { library, view, branches, speed } = block;
    const { words, objects, above } = branches.shown(index);
    this.block = block;
    this.step = view.steps[index];
    this.stage = view.stages[this.step.stage];
    this.start = start;
    this.isNew = isNew;
    const { spoken, written } = this.stage;
    this.words = words.map((word) => {
      const { file, text = "" } = view.stimuli[word];
      return { sound: spoken && file ? library.sound(file) : undefined, text: written || !file ? text : "" };
    });
    const seen = isNew ? [...objects, ...above].map((each) => view.stimuli[each]) : [];
    this.videoSeconds = Math.max(0, ...seen.map(({ seconds = 0 }) => seconds)) / speed;
    const opening = [this.step.say, ...seen.map(({ file }) => file)].map((file) =>
      file ? library.soundtrack(file) : undefined,
    );
    const spokenWords = this.words.map(({ sound }, place) => ({ sound, ms: this.step.onsets_ms[place] }));
    /** Each starts `after` so many seconds. They are in order. */
    this.sounds = [...opening.map((sound) => ({ sound, ms: 0 })), ...spokenWords].flatMap(({ sound, ms }) =>
      sound ? [{ sound, after: this.seconds(ms), seconds: sound.duration / speed }] : [],
    );
  }

  /** @param {number} ms At real speed. */
  seconds(ms) {
    return ms / 1000 / this.block.speed;
  }

  /** @param {number} place Among the step's onsets. */
  onset(place) {
    return this.start + this.seconds(this.step.onsets_ms[place]);
  }

  /** When its first sound begins, or undefined if it is silent. */
  get firstSound() {
    return this.sounds[0] && this.start + this.sounds[0].after;
  }

  /** When its last sound ends. */
  get silentFrom() {
    return this.start + Math.max(0, ...this.sounds.map(({ after, seconds }) => after + seconds));
  }

  get hasWriting() {
    return this.words.some((word) => word.text);
  }

  schedule() {
    for (const { sound, after, seconds } of this.sounds) {
      this.block.sound.schedule(sound, this.start + after, seconds);
    }
    this.scheduled = true;
  }

  /** @param {number} heard */
  noteWords(heard) {
    while (this.scheduled && this.onset(this.heardAt.length) <= heard) {
      this.heardAt.push(this.block.sound.clock.pageTimeOf(this.onset(this.heardAt.length)));
    }
  }

  /** @param {number} time The place of the word whose slot holds this time, or -1. */
  wordAt(time) {
    const place = this.words.filter((_, each) => this.onset(each) <= time).length - 1;
    return time < this.onset(place) + this.seconds(this.stage.word_ms) ? place : -1;
  }

  /** @param {number} appearedAt The words' observed onsets are counted from this, by the page's clock. */
  wordsMs(appearedAt) {
    return this.heardAt.slice(0, this.words.length).map((at) => Math.round((at - appearedAt) * 10) / 10);
  }
}
