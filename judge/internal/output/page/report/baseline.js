// Ties a gate's changes to the cells that they name.
/* global el, failed, FLAGS, formatTime, formatMemory, formatScore */
/* exported markRegressions, growthOf, hasNewFailure, figureKind, describeFigure, baselineNote */
"use strict";

/**
 * What a change's figures measure, and the words for a figure that got worse.
 * @param {string} kind of the change
 * @returns {{worse: string, format: (figure: number) => string}}
 */
function figureKind(kind) {
  if (kind === "slower") return { worse: "slower", format: formatTime };
  if (kind === "larger") return { worse: "more memory", format: formatMemory };
  return { worse: "worse score", format: formatScore };
}

/**
 * @param {string} kind of the change
 * @param {Figure} figure
 */
function describeFigure(kind, { before, after }) {
  const { format } = figureKind(kind);
  return `${format(before)} → ${format(after)}`;
}

/**
 * Marks the cells that regressed and the known failures, and lists the regressions with the new failures first, and then the largest.
 * @param {Gate} gate
 * @param {Problem[]} problems
 */
function markRegressions(gate, problems) {
  /** @param {Cell} cell */
  const fails = (cell) => failed(cell.verdict) || Boolean(cell.flags & FLAGS.unstable);
  /** @type {Regression[]} */
  const all = [];
  for (const change of (gate.changes || []).filter((c) => c.regression)) {
    const problem = problems.find((p) => p.info.name === change.problem);
    const solutionName = change.solution || "";
    const solution = problem && problem.solutionsByName.get(solutionName);
    if (!solution) continue;
    (change.cases || []).forEach((name, i) => {
      const cell = solution.cells[Number(solution.problem.positions.get(name))];
      if (!cell || cell.verdict === "SKIP") return;
      const isFailure = fails(cell);
      // A failure may break both an expectation and a score.
      if (isFailure && hasNewFailure(cell)) return;
      const what = isFailure ? "new failure" : figureKind(change.kind).worse;
      const regression = { solution, cell, isFailure, what, kind: change.kind, figure: change.figures && change.figures[i] };
      cell.regressions = [...(cell.regressions || []), regression];
      all.push(regression);
    });
  }
  // The failures of a solution that is meant to fail are neither new nor known.
  for (const { result, ran } of problems.flatMap((problem) => problem.solutions)) {
    const expected = [...(result.expect || []), ...(result.permit || [])];
    for (const cell of ran) cell.known = failed(cell.verdict) && !cell.regressions && !expected.includes(cell.verdict);
  }
  /** @param {Regression} r */
  const size = (r) => Math.abs(growthOf(r) || 0);
  return all.sort((a, b) => Number(b.isFailure) - Number(a.isFailure) || size(b) - size(a));
}

/** @param {Regression} regression */
function growthOf({ figure }) {
  return figure && figure.before !== 0 ? (figure.after - figure.before) / Math.abs(figure.before) : undefined;
}

/** @param {Cell} cell */
function hasNewFailure(cell) {
  return (cell.regressions || []).some((regression) => regression.isFailure);
}

/**
 * Says how a cell stands against the baseline, if there is anything to say.
 * @param {Cell} cell
 */
function baselineNote(cell) {
  if (!cell.regressions) return cell.known ? el("span", "dim", "known failure") : null;
  const parts = cell.regressions.map(({ what, kind, figure }) => (figure ? `${what}: ${describeFigure(kind, figure)}` : what));
  return el("strong", "bad", [...new Set(parts)].join("; "));
}
