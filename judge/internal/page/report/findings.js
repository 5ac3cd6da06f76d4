// What a ranking says about a problem's cases: the hardest, the divisive and the indispensable.
/* global el, button, badge, count, findSolution, solutionLink, caseLink, openCase */
/* exported findings */
"use strict";

/**
 * Lists the first few items, and the rest on request.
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
      const whole = el("span", { tabindex: "-1" }, ...items.flatMap(joined));
      list.replaceWith(whole);
      whole.focus();
    }, `${items.length - most} more`));
  }
  return list;
}

/** @param {Problem} problem */
function findings(problem) {
  const { hardest = [], splits = [], catches = [] } = problem.board;
  const positions = new Map(problem.cases.map((c) => [c.name, c.position]));
  /** @param {string} name */
  const solutionOf = (name) => /** @type {Solution} */ (findSolution(problem, name));
  /** @type {(solution: Solution, caseName: string) => Cell} */
  const cellOf = (solution, caseName) => /** @type {Cell} */ (solution.cells[Number(positions.get(caseName))]);
  /** @type {(id: string, title: string, items: Child[][]) => Child} */
  const section = (id, title, items) => items.length > 0 &&
    el("section", { id }, el("h3", "", title), el("ul", "plain findings", ...items.map((item) => el("li", "", ...item))));

  return el("div", "columns thirds",
    section("hardest", "Hardest cases", hardest.map((c) => ["Case ", el("strong", "", c.name), `: failed by ${c.failed} of ${count(c.ran, "solution")}`])),
    section("splits", "Where solutions disagree", splits.map((split) => [
      split.cases.length === 1 ? "Case " : "Cases ", shortList(split.cases, (name) => el("strong", "", name)), ": failed by ",
      shortList(split.failing.map(solutionOf), (s) => button("link", () => openCase(s, cellOf(s, split.cases[0])), s.label)),
    ])),
    section("catches", "Caught by one case", catches.map((c) => {
      const solution = solutionOf(c.solution);
      return [badge(c.verdict), " ", solutionLink(solution), " on case ", caseLink(solution, cellOf(solution, c.case))];
    })));
}
