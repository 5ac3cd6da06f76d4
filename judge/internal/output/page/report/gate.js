// The comparison with a baseline: its changes, the cases that regressed, and the failures that it already had.
/* global el, badge, count, formatScore, sortableTable, shortList, solutionColumn, solutionLink, caseLink */
/* global figureKind, describeFigure, growthOf */
/* exported gateSection */
"use strict";

/**
 * Lists a change's cases. Those that this run has for the solution lead to their details.
 * @param {Change} change
 * @param {Solution | undefined} solution
 */
function changedCases({ kind, cases = [], figures, old_names }, solution) {
  return shortList([...cases.entries()], ([i, name]) => {
    const cell = solution && solution.cells[Number(solution.problem.positions.get(name))];
    return el("span", "", old_names && `${old_names[i]} → `, solution && cell ? caseLink(solution, cell) : name,
      figures && ` (${describeFigure(kind, figures[i])})`);
  });
}

/**
 * @param {Change[]} changes
 * @param {Problem[]} problems
 */
function changesTable(changes, problems) {
  const byName = new Map(problems.map((problem) => [problem.info.name, problem]));
  /** @param {Change} change */
  const solutionOf = (change) => {
    const problem = byName.get(change.problem);
    const solutionName = change.solution || "";
    return problem && problem.solutionsByName.get(solutionName);
  };
  /** @type {Column<Change>[]} */
  const columns = [
    {
      title: "Effect", key: (c) => Number(!c.regression),
      show: (c) => (c.regression ? el("strong", "bad", "✗ regression") : el("span", "dim", "none")),
    },
    { title: "Change", key: (c) => c.kind, show: (c) => c.kind },
    { title: "Problem", key: (c) => c.problem, show: (c) => c.problem },
    {
      title: "Solution", isName: true, key: (c) => c.solution,
      show(c) {
        const solution = solutionOf(c);
        return solution ? solutionLink(solution) : c.solution && el("div", "prose", c.solution);
      },
    },
    { title: "What happened", key: (c) => c.message, show: (c) => el("div", "prose", c.message) },
    { title: "Cases", key: (c) => c.cases && c.cases.length, show: (c) => c.cases && el("div", "prose", changedCases(c, solutionOf(c))) },
  ];
  return sortableTable("changes", "change", columns, changes).element;
}

/** @param {Regression[]} regressions */
function regressionsTable(regressions) {
  /** @type {(title: string, side: "before" | "after") => Column<Regression>} */
  const figureOf = (title, side) => ({
    title, numeric: true, largestFirst: true,
    key: (r) => r.figure && r.figure[side],
    show: (r) => r.figure && figureKind(r.kind).format(r.figure[side]),
  });
  /** @type {Column<Regression>[]} */
  const columns = [
    { title: "Regression", key: (r) => Number(!r.isFailure), show: (r) => el("strong", "bad", r.what) },
    { title: "Problem", key: (r) => r.solution.result.problem, show: (r) => r.solution.result.problem },
    { title: "Solution", key: (r) => r.solution.label, show: (r) => solutionLink(r.solution) },
    { title: "Case", isName: true, key: (r) => r.cell.position, show: (r) => caseLink(r.solution, r.cell) },
    { title: "Verdict", key: (r) => r.cell.verdict, show: (r) => badge(r.cell.verdict) },
  ];
  if (regressions.some((r) => r.figure)) {
    columns.push(figureOf("Baseline", "before"), figureOf("Now", "after"), {
      title: "Change", numeric: true, largestFirst: true, key: growthOf,
      show(r) {
        const share = growthOf(r);
        return share !== undefined && `${share > 0 ? "+" : "−"}${Number(Math.abs(100 * share).toPrecision(3))}%`;
      },
    });
  }
  return sortableTable("regressed", "case", columns, regressions).element;
}

/** @param {Solution[]} solutions */
function knownFailuresTable(solutions) {
  /** @param {Solution} s */
  const known = (s) => s.ran.filter((cell) => cell.known);
  /** @type {Column<Solution>[]} */
  const columns = [
    { title: "Problem", key: (s) => s.result.problem, show: (s) => s.result.problem },
    solutionColumn(),
    {
      title: "Cases", largestFirst: true, key: (s) => known(s).length,
      show: (s) => el("div", "prose", known(s).length > 0 ? shortList(known(s), (cell) => caseLink(s, cell)) : badge(s.result.verdict)),
    },
  ];
  return sortableTable("known", "solution", columns, solutions).element;
}

/**
 * @param {Gate} gate
 * @param {Problem[]} problems
 * @param {Regression[]} regressions
 */
function gateSection(gate, problems, regressions) {
  const changes = gate.changes || [];
  const failing = problems.flatMap((problem) => problem.solutions).filter((s) => s.result.known || s.ran.some((cell) => cell.known));
  /** @type {(what: string, share: number | undefined) => string} */
  const allowance = (what, share) => (share === undefined ? "" : ` ${what} may grow by ${formatScore(100 * share)}%.`);
  return el("section", { id: "gate" }, el("h2", "", "Against the baseline"),
    el("p", "dim", `${count(changes.length, "change")} since ${gate.baseline}. Only regressions fail the run.`,
      allowance("Time", gate.max_slowdown), allowance("Memory", gate.max_memory_growth)),
    regressions.length > 0 && el("section", "", el("h3", "", "Cases that regressed"), regressionsTable(regressions)),
    changes.length > 0 && el("section", "", el("h3", "", "All changes"), changesTable(changes, problems)),
    failing.length > 0 && el("section", "", el("h3", "", "Known failures"), knownFailuresTable(failing)));
}
