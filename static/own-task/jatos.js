// Stands in for JATOS's script of this name, with the calls that most tasks make.

(() => {
  const page = /** @type {any} */ (window);
  const { daxlab } = page;
  /** @type {number[]} Where the results so far were saved. */
  let places = [];

  /** @param {unknown} data An object, a list of them, or the JSON of either. Other text is one trial. */
  function trialsIn(data) {
    let parsed = data;
    if (typeof data === "string") {
      try {
        parsed = JSON.parse(data);
      } catch {}
    }
    const isSavedAlready = (/** @type {any} */ trial) =>
      daxlab.internal.usesJsPsych && trial?.trial_index !== undefined;
    const trials = /** @type {any} */ (parsed)?.trials;
    const all = Array.isArray(trials) && trials.some(isSavedAlready) ? trials : [parsed].flat();
    return all.filter((trial) => !isSavedAlready(trial));
  }

  /** @param {unknown} data */
  function replaceResults(data) {
    const trials = trialsIn(data);
    for (const place of places.slice(trials.length)) daxlab.internal.save(undefined, place);
    places = trials.map((trial, index) => daxlab.internal.save(trial, places[index]));
  }

  /** @param {unknown} [then] */
  function succeeded(then) {
    const promise = Promise.resolve().then(() => typeof then === "function" && then());
    // Older pages expect jQuery's kind of promise.
    const after = (/** @type {() => void} */ callback) => succeeded(callback);
    return Object.assign(promise, { done: after, always: after, fail: () => succeeded() });
  }

  /** @param {unknown} [data] As a callback or a listener, it is given something that is no result. */
  function end(data) {
    const isResult = ["string", "object"].includes(typeof data) && data !== null && !(data instanceof Event);
    if (isResult) replaceResults(data);
    daxlab.finish();
    return succeeded();
  }

  page.jatos = {
    urlQueryParameters: { ...daxlab.cell, seed: String(daxlab.seed) },
    studyJsonInput: daxlab.input,
    componentJsonInput: daxlab.input,
    studySessionData: {},
    onLoad(/** @type {() => void} */ start) {
      if (document.readyState === "complete") setTimeout(start);
      else addEventListener("load", () => start());
    },
    submitResultData(/** @type {unknown} */ data, /** @type {unknown} */ then) {
      replaceResults(data);
      return succeeded(then);
    },
    appendResultData(/** @type {unknown} */ data, /** @type {unknown} */ then) {
      places.push(...trialsIn(data).map((trial) => daxlab.internal.save(trial)));
      return succeeded(then);
    },
    endStudy: end,
    endStudyAjax: end,
    startNextComponent: end,
    endStudyAndRedirect: (/** @type {string} */ _address, /** @type {unknown} */ data) => end(data),
    addJatosIds: (/** @type {object} */ data = {}) => data,
    // The player has its own way to withdraw, and its own messages.
    addAbortButton() {},
    onError() {},
    log() {},
  };
})();
