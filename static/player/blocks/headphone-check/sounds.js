// The three sounds of a headphone trial. Each lasts a second, and is a pair of channels.

const TONE_HZ = 200;
const TONE_AMPLITUDE = 0.3;
const SIX_DB_SOFTER = 10 ** (-6 / 20);
const NOISE_SD = 0.08;
const HIDDEN_BAND_HZ = [564, 636];

/** @typedef {"answer" | "decoy" | "plain"} Role */
/** @typedef {{gapSeconds: number, rampSeconds: number, sound(role: Role, rate: number): Float32Array[]}} Method */

/** @type {Record<string, Method>} */
const METHODS = {
  // Loudspeakers cancel the decoy, whose channels are opposite, so that it seems the quietest.
  antiphase: {
    gapSeconds: 0.5,
    rampSeconds: 0.1,
    sound(role, rate) {
      const amplitude = TONE_AMPLITUDE * (role === "answer" ? SIX_DB_SOFTER : 1);
      const left = new Float32Array(rate).map((_, at) => amplitude * Math.sin(angle(TONE_HZ, at, rate)));
      return [left, role === "decoy" ? left.map((sample) => -sample) : left];
    },
  },
  // Each ear alone gets white noise. A tone is heard only when the two are compared.
  huggins: {
    gapSeconds: 1,
    rampSeconds: 0.01,
    sound(role, rate) {
      const left = new Float32Array(rate).map(() => NOISE_SD * standardNormal());
      return [left, role === "answer" ? withBandInverted(left) : left];
    },
  },
};

/**
 * @param {number} hertz
 * @param {number} sample
 * @param {number} rate
 */
function angle(hertz, sample, rate) {
  return (2 * Math.PI * hertz * sample) / rate;
}

/** By the Box-Muller transform. */
function standardNormal() {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
}

/**
 * A second of sound has a Fourier component at each whole frequency. Taking one away twice inverts it.
 * @param {Float32Array} noise
 */
function withBandInverted(noise) {
  const rate = noise.length;
  const [cosines, sines] = [Math.cos, Math.sin].map((wave) => noise.map((_, at) => wave(angle(1, at, rate))));
  const inverted = noise.slice();
  for (let hertz = HIDDEN_BAND_HZ[0]; hertz <= HIDDEN_BAND_HZ[1]; hertz++) {
    for (const wave of [cosines, sines]) {
      let amplitude = 0;
      for (let at = 0; at < rate; at++) amplitude += (2 / rate) * noise[at] * wave[(hertz * at) % rate];
      for (let at = 0; at < rate; at++) inverted[at] -= 2 * amplitude * wave[(hertz * at) % rate];
    }
  }
  return inverted;
}

/**
 * @param {string} method
 * @param {number[]} intervals Which of the three, from 1, is the answer and which is the decoy.
 * @param {number} sampleRate
 * @returns {{buffer: AudioBuffer, onsets: number[]}} The whole trial, and the second at which each sound begins.
 */
export function trialSounds(method, [answer, decoy], sampleRate) {
  const { gapSeconds, rampSeconds, sound } = METHODS[method];
  const onsets = [0, 1, 2].map((place) => place * (1 + gapSeconds));
  const buffer = new AudioBuffer({ numberOfChannels: 2, sampleRate, length: (onsets[2] + 1) * sampleRate });
  const ramped = (/** @type {number} */ sample, /** @type {number} */ at) => {
    const way = Math.min(1, Math.min(at, sampleRate - 1 - at) / (rampSeconds * sampleRate));
    return sample * Math.sin((way * Math.PI) / 2) ** 2;
  };
  for (const [place, onset] of onsets.entries()) {
    const role = place + 1 === answer ? "answer" : place + 1 === decoy ? "decoy" : "plain";
    for (const [channel, samples] of sound(role, sampleRate).entries()) {
      buffer.copyToChannel(samples.map(ramped), channel, onset * sampleRate);
    }
  }
  return { buffer, onsets };
}
