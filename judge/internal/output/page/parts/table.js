// A table that sorts by any column. The column of names stays in view while the others scroll.
/* global el, fill, button, listCutter, savedChoice, saveChoice */
/* exported sortableTable */
"use strict";

const naturalOrder = new Intl.Collator("en", { numeric: true });
const FIRST_ROWS = 15;

/**
 * @template T
 * @param {string} id
 * @param {string} noun what a row is
 * @param {Column<T>[]} columns
 * @param {T[]} items in the first column's order, which also settles ties
 * @param {(shown: T[]) => void} [onChange] hears of each new order or set of items
 */
function sortableTable(id, noun, columns, items, onChange) {
  const classes = columns.map((column) => (column.numeric ? "number" : column.isName ? "names" : ""));
  const headings = columns.map((column, i) => el("th", { scope: "col", class: classes[i], title: column.heading ? column.title : "" },
    button("sort", () => sortBy(column), column.heading || column.title)));
  const body = el("tbody", "");
  const cutter = listCutter(FIRST_ROWS, noun, draw);
  const saved = savedChoice(id) || "";
  let sorted = columns.find((column) => column.title === saved.replace(/^(up|down)\./, "")) || columns[0];
  let descending = saved === `down.${sorted.title}`;

  /** @param {Column<T>} column */
  function sortBy(column) {
    descending = column === sorted ? !descending : Boolean(column.largestFirst);
    sorted = column;
    saveChoice(id, `${descending ? "down" : "up"}.${column.title}`);
    draw();
  }

  /** @type {(a: T, b: T) => number} */
  const compare = (a, b) => {
    const x = sorted.key(a), y = sorted.key(b);
    if (x === undefined || y === undefined) return Number(x === undefined) - Number(y === undefined);
    const order = typeof x === "number" ? x - Number(y) : naturalOrder.compare(x, String(y));
    return descending ? -order : order;
  };

  function draw() {
    const shown = [...items].sort(compare);
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[columns.indexOf(sorted)].setAttribute("aria-sort", descending ? "descending" : "ascending");
    fill(body, cutter.cut(shown).map((item) => el("tr", "", ...columns.map((column, i) => el("td", classes[i], column.show(item))))));
    if (onChange) onChange(shown);
  }

  draw();
  return {
    element: el("div", "", el("div", "frame", el("table", { id }, el("thead", "", el("tr", "", ...headings)), body)), cutter.element),
    /** @param {T[]} replacements */
    show(replacements) {
      items = replacements;
      draw();
    },
  };
}
