// The key with which this browser consented. It alone leads back to the run's secret address.
// Only the latest person's is kept, so that on a shared device nobody can reach those before.

/** @typedef {{person: string, visit: string}} Visit `person` is empty if the link had no id. */
/** @typedef {{mode: string, person: string, asks: boolean}} Memory What the server says of this link. */

export const STORAGE_PREFIX = "daxlab visit ";

/** @param {HTMLFormElement} form */
export function memoryOf(form) {
  return /** @type {Memory} */ (JSON.parse(form.dataset.memory ?? ""));
}

/** @param {HTMLFormElement} form */
function storageKey(form) {
  return `${STORAGE_PREFIX}${location.pathname} ${memoryOf(form).mode}`;
}

/** @param {HTMLFormElement} form */
function visitField(form) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem("visit"));
}

/**
 * The visit that may be this person's: on a link with an id, only one that was made with that id.
 * @param {HTMLFormElement} form
 */
export function earlierVisit(form) {
  /** @type {Visit | null} */
  let earlier;
  try {
    earlier = JSON.parse(localStorage.getItem(storageKey(form)) ?? "null");
  } catch {
    // Where storage is blocked, the tab's history still covers Back and a reload.
    earlier = history.state;
  }
  const { person } = memoryOf(form);
  return earlier && (!person || earlier.person === person) ? earlier.visit : null;
}

/** @param {HTMLFormElement} form Will post the earlier visit's key, if there is one, in place of a new one. */
export function useEarlierVisit(form) {
  visitField(form).value = earlierVisit(form) ?? visitField(form).value;
}

/** @param {HTMLFormElement} form */
export function rememberVisit(form) {
  const visit = { person: memoryOf(form).person, visit: visitField(form).value };
  try {
    localStorage.setItem(storageKey(form), JSON.stringify(visit));
  } catch {
    history.replaceState(visit, "");
  }
}
