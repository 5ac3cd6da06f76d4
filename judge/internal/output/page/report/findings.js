// What the verdicts say about a problem's cases: the hardest, the divisive and the indispensable.
/* global el, button, badge, count, failed, shortList, cutList, solutionLink, caseLink, openCase */
/* exported findings */
"use strict";

/**
 * Lists the cases that some solution failed. A board's own lists stop at ten, so they are not used.
 * @param {Problem} problem
 */
function failedCases({ cases, solutions }) {
  return cases.filter((c) => c.failures > 0).map(({ name, position }) => {
    const ran = solutions.flatMap((solution, row) => {
      const cell = solution.cells[position];
      return cell && cell.verdict !== "SKIP" ? [{ solution, row, cell }] : [];
    });
    return { name, ran: ran.length, failing: ran.filter(({ cell }) => failed(cell.verdict)) };
  });
}

/**
 * Groups the cases that the same solutions fail while others pass, the largest group first.
 * @param {ReturnType<typeof failedCases>} cases
 */
function splitsOf(cases) {
  /** @type {Map<string, typeof cases>} */
  const splits = new Map();
  for (const c of cases.filter(({ failing, ran }) => failing.length < ran)) {
    const key = c.failing.map(({ row }) => row).join();
    const split = splits.get(key) || [];
    split.push(c);
    splits.set(key, split);
  }
  return [...splits.values()].sort((a, b) => b.length - a.length);
}

/** @param {Problem} problem */
function findings(problem) {
  const cases = failedCases(problem);
  /** @type {<T>(id: string, title: string, noun: string, items: T[], show: (item: T) => Child[]) => Child} */
  const section = (id, title, noun, items, show) => items.length > 0 && el("section", { id }, el("h3", "", title), cutList(items, noun, show));

  return el("div", "columns thirds",
    section("hardest", "Hardest cases", "case", [...cases].sort((a, b) => b.failing.length - a.failing.length),
      (c) => ["Case ", el("strong", "", c.name), `: failed by ${c.failing.length} of ${count(c.ran, "solution")}`]),
    section("splits", "Where solutions disagree", "disagreement", splitsOf(cases), (split) => [
      split.length === 1 ? "Case " : "Cases ", shortList(split, (c) => el("strong", "", c.name)), ": failed by ",
      shortList(split[0].failing, ({ solution, cell }) => button("link", () => openCase(solution, cell), solution.label)),
    ]),
    section("catches", "Caught by one case", "solution", problem.board.catches || [], (c) => {
      const solution = /** @type {Solution} */ (problem.solutionsByName.get(c.solution));
      const cell = /** @type {Cell} */ (solution.cells[Number(problem.positions.get(c.case))]);
      return [badge(c.verdict), " ", solutionLink(solution), " on case ", caseLink(solution, cell)];
    }));
}
