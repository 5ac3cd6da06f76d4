// Long lists. Each shows its first items, says how many it left out, and shows the rest on request.
/* global el, fill, button, count */
/* exported shortList, listCutter, cutList */
"use strict";

/**
 * Lists items within a sentence.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Child} show
 */
function shortList(items, show) {
  const most = 4;
  /** @type {(item: T, i: number) => Child[]} */
  const joined = (item, i) => [i > 0 && ", ", show(item)];
  const list = el("span", "", ...items.slice(0, most).flatMap(joined));
  if (items.length > most) {
    list.append(" and ", button("link", () => {
      const whole = fill(el("span", { tabindex: "-1" }), items.flatMap(joined));
      list.replaceWith(whole);
      whole.focus();
    }, `${items.length - most} more`));
  }
  return list;
}

/**
 * Cuts a list whose items can change. Its element is the line that goes under the list.
 * @param {number} most
 * @param {string} noun
 * @param {() => void} redraw draws the list, from what cut returns
 */
function listCutter(most, noun, redraw) {
  let expanded = false;
  const tally = el("span", "dim");
  const toggle = button("link", () => {
    expanded = !expanded;
    redraw();
    element.scrollIntoView({ block: "nearest" });
  });
  const element = el("p", "cut small", tally, toggle);
  return {
    element,
    /**
     * @template T
     * @param {T[]} items
     */
    cut(items) {
      element.hidden = items.length <= most;
      fill(tally, [`Showing ${expanded ? "all" : `${most} of`} ${count(items.length, noun)}. `]);
      fill(toggle, [expanded ? "Show fewer" : "Show all"]);
      return expanded ? items : items.slice(0, most);
    },
  };
}

/**
 * Lists items one to a line.
 * @template T
 * @param {T[]} items
 * @param {string} noun
 * @param {(item: T) => Child[]} show
 */
function cutList(items, noun, show) {
  const list = el("ul", "plain");
  const cutter = listCutter(10, noun, draw);
  function draw() {
    fill(list, cutter.cut(items).map((item) => el("li", "", ...show(item))));
  }
  draw();
  return el("div", "", list, cutter.element);
}
