// A table that sorts by any column.
/* global el, fill, button */
/* exported sortableTable */
"use strict";

const naturalOrder = new Intl.Collator("en", { numeric: true });

/**
 * @template T
 * @param {string} id
 * @param {Column<T>[]} columns
 * @param {T[]} items in the first column's order, which also settles ties
 * @param {(shown: T[]) => void} [onChange] hears of each new order or filter
 */
function sortableTable(id, columns, items, onChange) {
  const alignment = columns.map((column) => (column.numeric ? "number" : ""));
  const rows = new Map(items.map((item) => [item, el("tr", "", ...columns.map((column, i) => el("td", alignment[i], column.show(item))))]));
  const headings = columns.map((column, i) => el("th", { scope: "col", class: alignment[i] }, button("sort", () => sortBy(column), column.title)));
  const body = el("tbody", "");
  let sorted = columns[0];
  let descending = false;
  /** @type {(item: T) => boolean} */
  let wanted = () => true;

  /** @param {Column<T>} column */
  function sortBy(column) {
    descending = column === sorted ? !descending : Boolean(column.largestFirst);
    sorted = column;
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
    const shown = items.filter(wanted).sort(compare);
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[columns.indexOf(sorted)].setAttribute("aria-sort", descending ? "descending" : "ascending");
    fill(body, shown.map((item) => rows.get(item)));
    if (onChange) onChange(shown);
  }

  draw();
  return {
    element: el("div", "frame", el("table", { id }, el("thead", "", el("tr", "", ...headings)), body)),
    /** @param {(item: T) => boolean} test */
    filter(test) {
      wanted = test;
      draw();
    },
  };
}
