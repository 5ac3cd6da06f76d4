// One problem's view: the filters, and the leaderboard whose order the grid and the plots follow.
/* global el, fill, count, failed, VERDICTS, formatTime, formatMemory */
/* global searchBox, menu, checkbox, hasNewFailure, sortableTable, boardColumns, verdictGrid, comparison, limitPlots, cactusPlot, findings */
/* exported showProblem */
"use strict";

/**
 * Lists the orders in which a problem's cases can be shown. The first is the default.
 * @param {Problem} problem
 */
function caseOrders({ info, solutions, hasMarks }) {
  /** @type {(figure: (cell: Cell) => number) => (c: Case) => number} */
  const largestFirst = (figure) => (c) => -solutions.reduce((most, { cells: { [c.position]: cell } }) => Math.max(most, cell ? figure(cell) : 0), 0);
  const groups = info.scoring ? info.scoring.groups.map((group) => group.name) : [];
  /** @type {Record<string, (c: Case) => number>} */
  const sortKeys = {};
  if (solutions.some((s) => s.ran.some((cell) => cell.regressions))) {
    sortKeys["Regressions first"] = largestFirst((cell) => Number(Boolean(cell.regressions)) + Number(hasNewFailure(cell)));
  }
  sortKeys["Cases in order"] = (c) => groups.indexOf(c.group);
  sortKeys["Most failed first"] = (c) => -c.failures;
  sortKeys["Slowest first"] = (c) => -c.slowest;
  if (hasMarks) sortKeys["Widest scores first"] = largestFirst((cell) => (cell.score ? 1 - cell.score.share : 0));
  return sortKeys;
}

/** @param {Problem} problem */
function problemFilters(problem) {
  const verdictsOf = new Map(problem.solutions.map((s) => [s, new Set([s.result.verdict, ...s.ran.map((c) => c.verdict).filter((v) => v !== "AC")])]));
  const verdicts = /** @type {Verdict[]} */ (Object.keys(VERDICTS)).filter((v) => [...verdictsOf.values()].some((own) => own.has(v)));
  const languages = [...new Set(problem.solutions.map((s) => s.result.language))].sort();
  const orders = caseOrders(problem);
  const controls = {
    solution: searchBox("find-solution", "Find solutions"),
    verdict: menu("verdict", "Verdict", ["Any verdict", ...verdicts]),
    language: menu("language", "Language", ["Any language", ...languages]),
    unexpected: checkbox("only-unexpected"),
    caseName: searchBox("find-case", "Find cases"),
    order: menu("case-order", "Order of cases", Object.keys(orders)),
    failing: checkbox("only-failing"),
  };
  /** @type {(text: string, box: HTMLInputElement) => boolean} */
  const matches = (text, box) => text.toLowerCase().includes(box.value.trim().toLowerCase());
  /** @type {(s: Solution) => boolean} */
  const hasVerdict = (s) => controls.verdict.selectedIndex === 0 ||
    /** @type {Set<Verdict>} */ (verdictsOf.get(s)).has(verdicts[controls.verdict.selectedIndex - 1]);
  /** @type {(s: Solution) => boolean} */
  const hasLanguage = (s) => controls.language.selectedIndex === 0 || s.result.language === languages[controls.language.selectedIndex - 1];
  /** @type {(cell: Cell | undefined) => boolean} */
  const isFailure = (cell) => cell !== undefined && failed(cell.verdict);
  return {
    controls,
    /** @param {Solution} s */
    wants: (s) => matches(s.label, controls.solution) && hasVerdict(s) && hasLanguage(s) &&
      !(controls.unexpected.checked && s.result.as_expected && !s.result.fails_run),
    /** @param {Solution[]} solutions */
    cases: (solutions) => problem.cases
      .filter((c) => matches(c.name, controls.caseName) || matches(c.group, controls.caseName))
      .filter((c) => !controls.failing.checked || solutions.some((s) => isFailure(s.cells[c.position])))
      .map((c) => ({ c, key: orders[controls.order.value](c) }))
      .sort((a, b) => a.key - b.key)
      .map(({ c }) => c),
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
  const panels = problem.cases.length > 0 ? [verdictGrid(problem), ...comparison(problem), limitPlots(problem), cactusPlot()] : [];
  const board = el("section", "", el("h3", "", "Leaderboard"),
    el("p", "dim", `Ordered by ${problem.board.order}.`, problem.board.rows.some((row) => row.tied) && " “=” marks a tie: the noise of timing cannot separate them."));
  const remarks = [...(problem.board.notes || []), problem.board.advice];
  const notes = remarks.map((note) => note && el("li", "", `Note: ${note}.`));
  // The panels size themselves to the page, so they go in before the table first draws them.
  parent.append(toolbar, board, ...panels.map((panel) => panel.element), findings(problem));

  const wanted = () => problem.solutions.filter(filters.wants);
  const table = sortableTable("leaderboard", "solution", boardColumns(problem, withExpectations), wanted(), (solutions) => {
    const cases = filters.cases(solutions);
    fill(tally, [countOf(solutions.length, problem.solutions.length, "solution"), ", ", countOf(cases.length, problem.cases.length, "case")]);
    panels.forEach((panel) => panel.show(solutions, cases));
  });
  board.append(table.element, el("ul", { id: "notes", class: "plain dim" }, ...notes));
  const redraw = () => table.show(wanted());
  toolbar.addEventListener("input", redraw);
  return redraw;
}
