// A trial table as a grid. Its rows come from the server's one reader of tables.

import { addressOf, draft, showTrouble } from "./draft.js";
import { button, helpText, make } from "./page.js";

const ROWS_AT_FIRST = 60;
const HELP = [
  "A row is a trial, such as `a b` under words and `a b c` under objects. A word names the object of the same " +
    "name. Names are not files: each participant is dealt a recording and a picture for each name at random, " +
    "unless the block's Items tie them to files.",
  "To paste from a spreadsheet, click a cell and paste. A table with its header, pasted into the first cell, " +
    "replaces this one.",
];

/**
 * @param {string} path
 * @param {() => HTMLElement} asText For a file that cannot be read as a trial table.
 */
export function tableEditor(path, asText) {
  const holder = make(
    "div",
    { class: "stack close", "data-table": path },
    make("p", { class: "quiet" }, `Reading ${path}…`),
  );
  const fill = async () => {
    const read = () => fetch(addressOf("rows", path)).then((response) => response.json());
    const rows = draft.contents.get(path) ?? (await read()).rows;
    if (!Array.isArray(rows)) return holder.replaceChildren(asText());
    draft.contents.set(path, rows);
    new Grid(holder, path, structuredClone(rows)).draw();
  };
  fill().catch(() => showTrouble(`${path} could not be read. Reload the page.`));
  return holder;
}

/**
 * Cells as a spreadsheet copies them: tabs between them, and quotes around one that has a line break.
 * @param {string} text
 */
function copiedCells(text) {
  const rows = [/** @type {string[]} */ ([])];
  const cells = text.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n");
  for (const [, quoted, plain, end] of cells.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g)) {
    rows[rows.length - 1].push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

class Grid {
  #mostShown = ROWS_AT_FIRST;

  /**
   * @param {HTMLElement} holder
   * @param {string} path
   * @param {string[][]} rows The header first.
   */
  constructor(holder, path, rows) {
    this.holder = holder;
    this.path = path;
    this.rows = rows;
  }

  draw() {
    const { rows } = this;
    const table = make(
      "table",
      { class: "grid" },
      ...rows.slice(0, this.#mostShown).map((_, row) => this.#row(row)),
    );
    const showAll = () => {
      this.#mostShown = Number.POSITIVE_INFINITY;
      this.draw();
    };
    this.holder.replaceChildren(
      make("div", { class: "scroll" }, table),
      make(
        "div",
        { class: "row" },
        rows.length > this.#mostShown && button(`Show all ${rows.length} rows`, showAll),
        button("Add a row", () => this.#put([[""]], rows.length, 0)),
        button("Add a column", () => this.#put([[""]], 0, rows[0].length)),
      ),
      ...HELP.map(helpText),
    );
  }

  /** @param {number} row */
  #row(row) {
    const cells = this.rows[row].map((value, column) => {
      const label = row ? `${this.rows[0][column]}, row ${row + 1}` : `Header of column ${column + 1}`;
      const size = Math.min(32, Math.max(8, value.length + 2));
      const box = make("input", {
        value,
        size,
        dir: "auto",
        "aria-label": label,
        "data-cell": `${row} ${column}`,
      });
      box.oninput = () => {
        this.rows[row][column] = box.value;
        this.#save();
      };
      box.onpaste = (event) => {
        const text = event.clipboardData?.getData("text/plain") ?? "";
        if (!/[\t\n]/.test(text)) return;
        event.preventDefault();
        const pasted = copiedCells(text);
        if (row === 0 && column === 0 && pasted.length > 1 && pasted[0].length > 1) this.rows = [];
        this.#put(pasted, row, column);
      };
      box.onkeydown = ({ key }) =>
        this.#focus(row + ({ ArrowUp: -1, ArrowDown: 1, Enter: 1 }[key] ?? 0), column);
      return make("td", {}, box);
    });
    const remove = () => {
      this.rows.splice(row, 1);
      this.#put([], Math.min(row, this.rows.length - 1), 0);
    };
    const tools = make("td", {}, row > 0 && button("✕", remove, `Remove row ${row + 1}`));
    return make("tr", {}, make("th", { scope: "row" }, String(row + 1)), ...cells, tools);
  }

  /**
   * Write cells from this one on, growing the table to hold them.
   * @param {string[][]} cells
   * @param {number} top
   * @param {number} left
   */
  #put(cells, top, left) {
    for (const [row, values] of cells.entries()) {
      this.rows[top + row] ??= [];
      for (const [column, value] of values.entries()) this.rows[top + row][left + column] = value;
    }
    const length = this.rows.reduce((most, row) => Math.max(most, row.length), 0);
    this.rows = this.rows.map((row) => Array.from({ length }, (_, column) => row[column] ?? ""));
    this.#mostShown = Math.max(this.#mostShown, top + 1);
    this.#save();
    this.draw();
    this.#focus(top, left);
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #focus(row, column) {
    /** @type {HTMLElement | null} */ (this.holder.querySelector(`[data-cell="${row} ${column}"]`))?.focus();
  }

  /** A column that has been emptied, header and all, is dropped. */
  #save() {
    const isUsed = this.rows[0].map((_, column) => this.rows.some((row) => row[column].trim()));
    draft.writeFile(
      this.path,
      this.rows.map((row) => row.filter((_, column) => isUsed[column] || column === 0)),
    );
  }
}
