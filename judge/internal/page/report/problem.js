// One problem's view: the filters, and the leaderboard whose order the grid and the plots follow.
/* global el, fill, count, failed, VERDICTS, formatTime, formatMemory */
/* global sortableTable, boardColumns, verdictGrid, limitPlots, cactusPlot, findings */
/* exported showProblem */
"use strict";

/** @type {Record<string, (a: Case, b: Case) => number>} */
const CASE_ORDERS = {
  "Cases in order": (a, b) => a.position - b.position,
  "Most failed first": (a, b) => b.failures - a.failures,
  "Slowest first": (a, b) => b.slowest - a.slowest,
};

/**
 * @param {string} id
 * @param {string} label
 */
function searchBox(id, label) {
  return el("input", { id, type: "search", class: "control", placeholder: label, "aria-label": label, size: "11" });
}

/**
 * @param {string} id
 * @param {string} label
 * @param {string[]} options
 */
function menu(id, label, options) {
  return el("select", { id, class: "control", "aria-label": label }, ...options.map((option) => el("option", "", option)));
}

/** @param {Problem} problem */
function problemFilters(problem) {
  const verdictsOf = new Map(problem.solutions.map((s) => [s, new Set([s.result.verdict, ...s.ran.map((c) => c.verdict).filter((v) => v !== "AC")])]));
  const verdicts = /** @type {Verdict[]} */ (Object.keys(VERDICTS)).filter((v) => [...verdictsOf.values()].some((own) => own.has(v)));
  const languages = [...new Set(problem.solutions.map((s) => s.result.language))].sort();
  const controls = {
    solution: searchBox("find-solution", "Find solutions"),
    verdict: menu("verdict", "Verdict", ["Any verdict", ...verdicts]),
    language: menu("language", "Language", ["Any language", ...languages]),
    unexpected: el("input", { id: "only-unexpected", type: "checkbox" }),
    caseName: searchBox("find-case", "Find cases"),
    order: menu("case-order", "Order of cases", Object.keys(CASE_ORDERS)),
    failing: el("input", { id: "only-failing", type: "checkbox" }),
  };
  /** @type {(text: string, box: HTMLInputElement) => boolean} */
  const matches = (text, box) => text.toLowerCase().includes(box.value.trim().toLowerCase());
  return {
    controls,
    /** @param {Solution} s */
    wants: (s) => matches(s.label, controls.solution) &&
      (controls.verdict.selectedIndex === 0 || /** @type {Set<Verdict>} */ (verdictsOf.get(s)).has(verdicts[controls.verdict.selectedIndex - 1])) &&
      (controls.language.selectedIndex === 0 || s.result.language === languages[controls.language.selectedIndex - 1]) &&
      !(controls.unexpected.checked && s.result.as_expected && !s.result.fails_run),
    /** @param {Solution[]} solutions */
    cases: (solutions) => problem.cases
      .filter((c) => matches(c.name, controls.caseName) || matches(problem.info.cases[c.position].group || "", controls.caseName))
      .filter((c) => !controls.failing.checked || solutions.some(({ cells: { [c.position]: cell } }) => cell && failed(cell.verdict)))
      .sort(CASE_ORDERS[controls.order.value]),
  };
}

/**
 * @param {number} some
 * @param {number} all
 * @param {string} noun
 */
function countOf(some, all, noun) {
  return some < all ? `${some} of ${count(all, noun)}` : count(some, noun);
}

/** @param {Problem} problem */
function describeProblem({ info, cases }) {
  const counted = countOf(cases.length || info.cases.length, info.total_cases, "case");
  return el("p", "dim", `${counted} · ${formatTime(info.limits.time_ms)} · ${formatMemory(info.limits.memory_kib)}`,
    info.signature && " · ", info.signature && el("code", "", info.signature));
}

/**
 * Fills a part of the page with a problem, and returns what draws it again.
 * @param {HTMLElement} parent
 * @param {Problem} problem
 * @param {boolean} withExpectations
 */
function showProblem(parent, problem, withExpectations) {
  fill(parent, [el("h2", "", problem.info.name), describeProblem(problem)]);
  if (problem.solutions.length === 0) {
    parent.append(el("p", "", "No solution was judged."));
    return () => {};
  }
  const filters = problemFilters(problem);
  const { controls } = filters;
  const tally = el("span", { id: "tally", class: "dim", role: "status" });
  const toolbar = el("div", "controls filters", controls.solution, controls.verdict, controls.language,
    withExpectations && el("label", "", controls.unexpected, "Unexpected only"),
    controls.caseName, controls.order, el("label", "", controls.failing, "Failed cases only"), tally);
  const panels = problem.cases.length > 0 ? [verdictGrid(problem), limitPlots(problem), cactusPlot()] : [];
  const board = el("section", "", el("h3", "", "Leaderboard"),
    el("p", "dim", `Ordered by ${problem.board.order}.`, problem.board.rows.some((row) => row.tied) && " “=” marks a tie: the noise of timing cannot separate them.",
      problem.board.advice && ` Note: ${problem.board.advice}.`));
  // The panels size themselves to the page, so they go in before the table first draws them.
  parent.append(toolbar, board, ...panels.map((panel) => panel.element), findings(problem));

  const table = sortableTable("leaderboard", boardColumns(problem, withExpectations), problem.solutions, (solutions) => {
    const cases = filters.cases(solutions);
    fill(tally, [countOf(solutions.length, problem.solutions.length, "solution"), ", ", countOf(cases.length, problem.cases.length, "case")]);
    panels.forEach((panel) => panel.show(solutions, cases));
  });
  board.append(table.element);
  const redraw = () => table.filter(filters.wants);
  toolbar.addEventListener("input", redraw);
  return redraw;
}
