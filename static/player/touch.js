// Touches on a trial. A browser makes no click of a finger that slides, or that has another beside it.

// Two buttons that are touched within this time of each other, as by both hands, are no choice of either.
const TOGETHER_MS = 300;
// A click this soon after a finger or pen was lifted is the browser's own report of that.
const ECHO_MS = 400;

/** @typedef {{index: number, at: number}} Press Which button, and when by the page's clock. */

/**
 * Listen to the buttons of a `.stage`, for a mouse, a key or a finger. A finger chooses the button that it
 * came down on as it lifts, unless it has slid onto another.
 * @param {HTMLButtonElement[]} buttons
 * @param {(press: Press) => void} listener
 */
export function onTouch(buttons, listener) {
  /** @type {Map<number, Press>} The fingers that may yet choose. */
  const fingers = new Map();
  for (const [index, button] of buttons.entries()) {
    let liftedAt = Number.NEGATIVE_INFINITY;
    button.addEventListener("click", ({ timeStamp }) => {
      if (timeStamp - liftedAt > ECHO_MS) listener({ index, at: timeStamp });
    });
    button.addEventListener("pointerdown", ({ pointerType, pointerId, timeStamp }) => {
      if (pointerType === "mouse" || button.matches(":disabled")) return;
      button.setPointerCapture(pointerId);
      const rivals = [...fingers].filter(
        ([, other]) => other.index !== index && timeStamp - other.at < TOGETHER_MS,
      );
      for (const [id] of rivals) fingers.delete(id);
      if (rivals.length === 0) fingers.set(pointerId, { index, at: timeStamp });
    });
    button.addEventListener("pointercancel", ({ pointerId }) => fingers.delete(pointerId));
    button.addEventListener("pointerup", ({ pointerId, clientX, clientY, timeStamp }) => {
      const under = document.elementFromPoint(clientX, clientY);
      const onAnother = buttons.some((other) => other !== button && other.contains(under));
      if (!fingers.delete(pointerId) || onAnother || button.matches(":disabled")) return;
      // Two fingers on one button are one press.
      for (const [id, other] of fingers) if (other.index === index) fingers.delete(id);
      liftedAt = timeStamp;
      listener({ index, at: timeStamp });
    });
    // The browser's own click would come second, and could land on the next screen.
    button.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  }
}

/**
 * @param {HTMLButtonElement[]} buttons
 * @returns {Promise<Press>} The first that `onTouch` reports.
 */
export function touched(buttons) {
  return new Promise((resolve) => onTouch(buttons, resolve));
}

/** While a trial is shown, no gesture zooms it or opens a menu over it. player.css does the rest. */
export function holdStageStill() {
  const root = document.documentElement;
  // Someone who zoomed in on an earlier screen must be able to zoom out again.
  visualViewport?.addEventListener("resize", () => {
    root.classList.toggle("zoomed", (visualViewport?.scale ?? 1) > 1.01);
  });
  const refuse = (/** @type {Event} */ event) => {
    if (root.matches(":not(.zoomed):has(.stage)")) event.preventDefault();
  };
  addEventListener("contextmenu", refuse);
  // A pinch on a trackpad is Safari's gesture, and other browsers' wheel.
  addEventListener("gesturestart", refuse);
  addEventListener("wheel", refuse, { passive: false });
}
