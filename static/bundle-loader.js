// Runs the modules that app/web/bundles.py has joined into one script.

/** @typedef {(importer: (path: string) => Promise<object>) => Promise<object>} Module */

/**
 * @param {string[]} entries
 * @param {Record<string, Module>} modules By their paths within static/.
 */
export function runBundle(entries, modules) {
  const page = /** @type {{daxlabModules?: Map<string, Promise<object>>}} */ (window);
  // A module runs once on a page, even if it is in two of the page's bundles.
  const started = page.daxlabModules || new Map();
  page.daxlabModules = started;

  /**
   * @param {string} name
   * @returns {Promise<object>}
   */
  async function load(name) {
    if (!started.has(name)) {
      if (!modules[name]) throw new Error(`There is no module static/${name}`);
      const beside = (/** @type {string} */ path) => load(new URL(path, `file:///${name}`).pathname.slice(1));
      started.set(name, modules[name](beside));
    }
    return started.get(name);
  }
  entries.forEach(load);
}
