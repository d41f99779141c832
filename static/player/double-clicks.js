// The second half of a double click would press whatever the first half brought under the pointer.
// A key that is held down would likewise press on.

export const DOUBLE_CLICK_MS = 500;

/** @type {{at: number, on: Element} | undefined} The last click that counted, if it was on this page. */
let last;

/** @param {MouseEvent} event */
function isStray({ detail, timeStamp }) {
  if (detail < 2) return false;
  // A form's button may change the page around it, and stay. Elsewhere, quick answers can share a spot.
  if (!last || last.on.closest("form button")) return true;
  return !last.on.isConnected && timeStamp - last.at < DOUBLE_CLICK_MS;
}

addEventListener(
  "click",
  (event) => {
    if (isStray(event)) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { at: event.timeStamp, on: /** @type {Element} */ (event.target) };
  },
  { capture: true },
);

addEventListener("keydown", (event) => {
  const inText = event.target instanceof HTMLTextAreaElement;
  if (event.repeat && event.key === "Enter" && !inText) event.preventDefault();
});
