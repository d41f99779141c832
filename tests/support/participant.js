// Injected ahead of a page's own scripts: a participant's eyes, ears and hands. Files are known by their hashes.

// Each participant in a browser adds it.
if (!window.participant) {
  const hash = async (bytes) =>
    [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))]
      .map((byte) => byte.toString(16).padStart(2, "0"))
      .join("")
      .slice(0, 32);

  // What has happened since Python last asked. It outlives a reload, where the browser allows.
  let notes = { shown: [], heard: [], answers: [] };
  try {
    notes = JSON.parse(sessionStorage.participant);
    delete sessionStorage.participant;
  } catch {}
  addEventListener("pagehide", () => {
    try {
      sessionStorage.participant = JSON.stringify(notes);
    } catch {}
  });

  // Ears.

  const [sounds, decode] = [new WeakMap(), BaseAudioContext.prototype.decodeAudioData];
  BaseAudioContext.prototype.decodeAudioData = async function (bytes) {
    const name = await hash(bytes);
    const buffer = await decode.call(this, bytes);
    sounds.set(buffer, name);
    return buffer;
  };
  const start = AudioBufferSourceNode.prototype.start;
  window.played = [];
  AudioBufferSourceNode.prototype.start = function (...when) {
    played.push(sounds.get(this.buffer));
    notes.heard.push(sounds.get(this.buffer));
    start.apply(this, when);
  };

  // Eyes.

  const [blobs, hashes, address] = [new Map(), new WeakMap(), URL.createObjectURL];
  URL.createObjectURL = (blob) => {
    const url = address(blob);
    blobs.set(url, blob);
    if (!hashes.has(blob)) blob.arrayBuffer().then(async (bytes) => hashes.set(blob, await hash(bytes)));
    return url;
  };
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const fileOf = (picture) => hashes.get(blobs.get(picture.src));
  window.seen = (selector) => all(selector).map(fileOf);

  // A trial may be replaced within the task that shows it, so it is read from the change and not the page.
  let written = [];
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      const added = [...addedNodes].filter((node) => node instanceof Element);
      const within = (selector) =>
        added.flatMap((node) => (node.matches(selector) ? [node] : all(selector, node)));
      const [grid] = within("[data-trial]");
      if (grid && !grid.closest("[data-screen=pick]")) {
        written = within(".word").flatMap((option) => option.textContent || []);
        notes.shown.push({
          trial: Number(grid.dataset.trial),
          objects: all("img, video", grid).map(fileOf),
          above: within(".above").flatMap((above) => all("img, video", above).map(fileOf)),
          written,
        });
      }
      if (target.className === "written" && addedNodes.length > 0) written.push(addedNodes[0].textContent);
    }
  }).observe(document, { childList: true, subtree: true });

  // Hands. They know no response format: they fill in fields and press options until the question is over.

  const GUESSES = ["ball", "Cup!", "dog", "犬", "כדור"];
  const MOST_PRESSES = 200;
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return Math.floor(seed / 16) % limit;
  };
  const shuffled = (list) =>
    list
      .map((each) => [below(1e6), each])
      .sort(([a], [b]) => a - b)
      .map(([, each]) => each);

  const press = (button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    if (!button.contains(document.elementFromPoint(x + width / 2, y + height / 2))) {
      throw new Error(`This is covered or off the screen: ${button.outerHTML}`);
    }
    button.click();
  };

  const respond = (screen) => {
    const [options, fields] = [all("button:is(.tile, .word)", screen), all("input", screen)];
    const [done] = all(".controls .primary", screen);
    const [unknown] = all(".controls button:not(.tile, .word, .primary, .again)", screen);
    const answer = {
      screen: screen.dataset.screen,
      last_heard: played.at(-1) ?? null,
      options: options.map((option) => all("img, video", option).map(fileOf)[0] ?? option.textContent),
      clicked: [],
      typed: [],
      unknown: Boolean(unknown) && below(options.length + 1) === 0,
    };
    const pressOption = (option) => {
      answer.clicked.push(options.indexOf(option) + 1);
      press(option);
    };
    for (const field of shuffled(fields).slice(0, 1)) {
      field.value = field.inputMode === "numeric" ? below(100) : GUESSES[below(GUESSES.length)];
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const inTurn = shuffled(options);
    if (answer.unknown) press(unknown);
    else if (!done) pressOption(inTurn[0]);
    else {
      if (!done.disabled) inTurn.slice(0, below(options.length + 1)).forEach(pressOption);
      while (done.disabled && answer.clicked.length < MOST_PRESSES) {
        pressOption(inTurn[answer.clicked.length % options.length]);
      }
      answer.typed = fields.map((field) => field.value);
      press(done);
    }
    notes.answers.push(answer);
  };

  const HANDS = {
    test: respond,
    pick: respond,
    attention: (screen) => press(screen.querySelector(".star")),
    confidence: (screen) => press(all("button", screen).at(-1)),
  };
  const PASSING = ["loading", "saving", "training", "blank", "wait", "naming", "hello", "goodbye"];
  const NOT_YET = `
    :has(fieldset:disabled),
    [data-screen=pointing]:not(:has(.drawing:enabled)),
    [data-screen$=intro]:has(.primary:disabled)`;

  window.participant = {
    answer() {
      const screen = document.querySelector("[data-screen]");
      screen.dataset.answered = "";
      HANDS[screen.dataset.screen](screen);
      return participant.takeNotes();
    },

    // The next screen that is `wanted` or needs Python. With `byItself`, the hands answer what they can.
    next({ wanted, byItself }) {
      const screen = document.querySelector("[data-screen]:not([data-answered]), [data-outcome]");
      const name = screen?.dataset.screen ?? (screen && "exit");
      if (!name || screen.matches(NOT_YET) || (PASSING.includes(name) && name !== wanted)) return false;
      if (!byItself || name === wanted || !HANDS[name]) return { name, notes: participant.takeNotes() };
      screen.dataset.answered = "";
      HANDS[name](screen);
      return false;
    },

    takeNotes() {
      const taken = notes;
      notes = { shown: [], heard: [], answers: [] };
      return taken;
    },
  };
}
