// While a page has a [data-refresh] element, its [data-live] regions follow the server's.

const LOCAL_TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {Document} page */
export function showLocalTimes(page) {
  for (const time of page.querySelectorAll("time"))
    time.textContent = LOCAL_TIME.format(new Date(time.dateTime));
}

/**
 * Changes only what differs, so that focus, selection, scrolling and anything typed or opened stay.
 * @param {Node} old
 * @param {Node} fresh
 */
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element) || !sameThing(old, fresh)) {
    old.parentNode?.replaceChild(fresh, old);
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  for (const [place, child] of after.entries()) {
    if (before[place]) patch(before[place], child);
    else old.append(child);
  }
  for (const child of before.slice(after.length)) child.remove();
}

/**
 * A control never turns into another under someone's finger.
 * @param {Element} old
 * @param {Element} fresh
 */
function sameThing(old, fresh) {
  if (old.tagName !== fresh.tagName) return false;
  return old.tagName !== "BUTTON" || old.isEqualNode(fresh);
}

async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Refresh": "1" }, redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  showLocalTimes(page);
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (fresh) patch(region, fresh);
  }
}

export async function keepUpToDate() {
  /** @returns {HTMLElement | null} */
  const control = () => document.querySelector("[data-refresh]");
  for (let wanted = control(); wanted; wanted = control()) {
    const seconds = Number(wanted.dataset.refresh);
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    if (document.hidden || (wanted instanceof HTMLInputElement && !wanted.checked)) continue;
    const reached = await refresh().then(
      () => true,
      () => false,
    );
    document.getElementById("stale")?.toggleAttribute("hidden", reached);
  }
}
