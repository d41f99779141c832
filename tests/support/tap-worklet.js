// Runs on the audio thread, and reports the first sample of each sound that follows a silence.

const SILENCE_SECONDS = 0.2;

registerProcessor(
  "tap",
  class extends AudioWorkletProcessor {
    lastSound = Number.NEGATIVE_INFINITY;

    process([[samples = []]]) {
      for (let place = 0; place < samples.length; place++) {
        if (samples[place] === 0) continue;
        const seconds = (currentFrame + place) / sampleRate;
        if (seconds - this.lastSound > SILENCE_SECONDS) this.port.postMessage(seconds * 1000);
        this.lastSound = seconds;
      }
      return true;
    }
  },
);
