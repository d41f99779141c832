// A block's training in jsPsych's own plugins: everything preloaded, Web Audio on, one audio trial a word.

window.train = (files, steps) => {
  const address = (file) => `/media/${files[file]}`;
  const used = (kind) => [...new Set(steps.flatMap((step) => step[kind]))].map(address);
  const trials = steps.flatMap(({ words, objects, onsets_ms, ms }) => {
    const pictures = objects.map((file) => `<span class="tile"><img src="${address(file)}"></span>`).join("");
    return [
      {
        type: jsPsychHtmlKeyboardResponse,
        stimulus: pictures,
        choices: "NO_KEYS",
        trial_duration: onsets_ms[0],
      },
      ...words.map((word, place) => ({
        type: jsPsychAudioKeyboardResponse,
        stimulus: address(word),
        prompt: pictures,
        choices: "NO_KEYS",
        trial_duration: (onsets_ms[place + 1] ?? ms) - onsets_ms[place],
      })),
    ];
  });
  initJsPsych().run([
    { type: jsPsychPreload, audio: used("words"), images: used("objects") },
    // As in daxlab, the first trial does not have to share its frame with the click.
    { type: jsPsychHtmlButtonResponse, stimulus: "Ready?", choices: ["Start"], post_trial_gap: 400 },
    ...trials,
    { type: jsPsychHtmlKeyboardResponse, stimulus: '<p id="trained">Done</p>', choices: "NO_KEYS" },
  ]);
};
