// Runs first in each page of a lab's own task, and tells the player what the task saves.

(() => {
  const page = /** @type {any} */ (window);
  /** @type {string[]} The JSON of each trial, as the player last heard it. */
  const saved = [];

  // A channel delivers what was sent just before this page went away, which its window may not.
  const { port1: toPlayer, port2: playersEnd } = new MessageChannel();
  /** @param {object} message */
  const tell = (message) => toPlayer.postMessage(message);

  /** A function or a page's element cannot be saved, and an object may contain itself. */
  function asJson(/** @type {unknown} */ value) {
    /** @type {unknown[]} */
    const ancestors = [];
    const json = JSON.stringify(value, function (_, each) {
      if (typeof each === "bigint") return String(each);
      if (typeof each !== "object" || each === null) return each;
      ancestors.length = ancestors.indexOf(this) + 1;
      if (ancestors.includes(each)) return "[circular]";
      ancestors.push(each);
      return each;
    });
    return json ?? "null";
  }

  /**
   * Save a trial, or change an earlier one.
   * @param {unknown} trial Undefined removes it.
   * @param {number} [place]
   * @returns {number} Its place.
   */
  function save(trial, place = saved.length) {
    const json = trial === undefined ? "" : asJson(trial);
    if (saved[place] !== json) tell({ type: "trial", place, json });
    saved[place] = json;
    return place;
  }

  page.daxlab = {
    // The frame's name outlasts a move to another of the task's pages.
    ...JSON.parse(window.name || "{}"),
    save: (/** @type {unknown} */ trial) => void save(trial),
    finish: () => tell({ type: "finished" }),
    // For jatos.js.
    internal: { save, usesJsPsych: false },
  };

  /**
   * @param {(options: any) => any} initJsPsych
   * @param {any} options
   */
  function savingJsPsych(initJsPsych, options = {}) {
    page.daxlab.internal.usesJsPsych = true;
    /** @type {Map<unknown, number>} */
    const places = new Map();
    const saveRow = (/** @type {any} */ row) => {
      const key = row.trial_index ?? row;
      places.set(key, save(row, places.get(key)));
    };
    // Rows change after their trials, as by addProperties.
    const saveAll = () => jsPsych.data.get().values().forEach(saveRow);
    const jsPsych = initJsPsych({
      ...options,
      on_data_update(/** @type {object} */ row) {
        saveRow(row);
        options.on_data_update?.(row);
      },
      async on_finish(/** @type {unknown} */ data) {
        saveAll();
        // The task's own ending may wait for a server that it cannot reach.
        tell({ type: "finishing" });
        try {
          await options.on_finish?.(data);
        } finally {
          saveAll();
          page.daxlab.finish();
        }
      },
    });
    // A task may also end from inside a trial.
    const { finish } = page.daxlab;
    page.daxlab.finish = () => {
      saveAll();
      finish();
    };
    return jsPsych;
  }

  // jsPsych's bundle declares this global, and so calls the setter.
  /** @type {unknown} */
  let wrapped;
  Object.defineProperty(window, "initJsPsych", {
    configurable: true,
    get: () => wrapped,
    set(original) {
      wrapped = (/** @type {unknown} */ options) => savingJsPsych(original, options);
    },
  });

  // Following a link to another site would leave the frame empty.
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest?.("a[href]");
    if (!(link instanceof HTMLAnchorElement) || !link.host || link.host === location.host) return;
    event.preventDefault();
    tell({ type: "link", address: link.href });
  });

  // A browser's content policy does not cover these connections.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) delete page[name];

  parent.postMessage({ type: "opened" }, "*", [playersEnd]);
})();
