// The columns of a problem's leaderboard.
/* global el, badge, VERDICTS, FLAGS, formatTime, formatMemory, formatScore, formatShare, describeScore, solutionLink, nameFitter */
/* exported boardColumns, solutionColumn, formatPlace, expectation */
"use strict";

/** @param {{place: number, tied?: boolean}} ranked */
function formatPlace(ranked) {
  return (ranked.tied ? "=" : "") + ranked.place;
}

/** @param {{least?: number, most?: number}} range */
function describeRange({ least, most }) {
  if (least === undefined) return most === undefined ? "a score" : `a score of at most ${formatScore(most)}`;
  if (most === undefined) return `a score of at least ${formatScore(least)}`;
  return `a score of ${formatScore(least)}${least === most ? "" : ` to ${formatScore(most)}`}`;
}

/**
 * Says what was expected of a solution, and whether it did that.
 * @param {Solution} solution
 */
function expectation({ result, ran }) {
  const permitted = result.permit || [];
  let wanted = (result.expect || []).join(" or ");
  if (result.expect_score) {
    // Where only a score is expected, all five ways to fail are permitted.
    wanted = (permitted.length < 5 ? `${wanted} with ` : "") + describeRange(result.expect_score);
  } else if (permitted.length > 0) {
    wanted += `, allowing ${permitted.join(", ")}`;
  } else if (wanted === "AC" && result.verdict === "AC" && result.score !== undefined && !result.as_expected) {
    wanted = "full marks";
  }
  if (result.regressions) return el("strong", "bad", `✗ ${wanted}: regression (${result.regressions.join(", ")})`);
  if (result.known) return el("span", "dim", `– ${wanted}: known failure`);
  if (result.verdict === "SKIP" || result.reason === "interrupted" || result.broken) return el("span", "dim", `– ${wanted}: not judged`);
  if (result.as_expected) return el("span", "", el("span", "good", "✓ "), wanted);
  const varies = ran.some((cell) => cell.flags & FLAGS.unstable);
  return el("strong", "bad", `✗ ${wanted}: not met${varies ? ", a verdict varies" : ""}`);
}

/**
 * A column of measurements, which a solution that never ran does not have.
 * @param {string} title
 * @param {(row: Row) => number | undefined} figure
 * @param {(figure: number, solution: Solution) => Child} format
 * @param {boolean} [largestFirst]
 * @returns {Column<Solution>}
 */
function figureColumn(title, figure, format, largestFirst) {
  /** @param {Solution} s */
  const key = (s) => (s.ran.length > 0 ? figure(s.row) : undefined);
  return {
    title, key, largestFirst, numeric: true,
    show(s) {
      const value = key(s);
      return value === undefined ? el("span", "dim", "–") : format(value, s);
    },
  };
}

/** @returns {Column<Solution>} */
function solutionColumn() {
  return { title: "Solution", isName: true, key: (s) => s.label, show: solutionLink };
}

/**
 * A column for each group, unless the only group's score is the total.
 * @param {Scoring} scoring
 * @returns {Column<Solution>[]}
 */
function groupColumns({ groups, objective }) {
  if (groups.length < 2) return [];
  const fitGroup = nameFitter(groups.map((group) => group.name));
  return groups.map(({ name, points }, i) => ({
    title: `Group ${name}`,
    heading: el("span", "", fitGroup(name), points !== undefined && el("span", "dim", ` /${formatScore(points)}`)),
    numeric: true,
    largestFirst: objective === "max",
    key: ({ result }) => (result.groups && !result.groups[i].unscored ? result.groups[i].score : undefined),
    show({ result }) {
      const group = result.groups && result.groups[i];
      if (!group || group.unscored) return el("span", { class: "dim", title: "no score" }, "–");
      return el("span", group.blocked ? { class: "dim", title: `needs group ${group.blocked}` } : "", formatScore(group.score));
    },
  }));
}

/**
 * @param {Problem} problem
 * @param {boolean} withExpectations
 */
function boardColumns(problem, withExpectations) {
  const { scoring } = problem.info;
  const verdictOrder = Object.keys(VERDICTS);
  /** @type {Column<Solution>[]} */
  const columns = [
    { title: "Place", numeric: true, key: (s) => s.row.place, show: (s) => formatPlace(s.row) },
    solutionColumn(),
    { title: "Verdict", key: (s) => verdictOrder.indexOf(s.result.verdict), show: (s) => badge(s.result.verdict) },
  ];
  if (withExpectations) columns.push({ title: "Expected", key: (s) => (s.result.fails_run ? -1 : Number(s.result.as_expected)), show: expectation });
  columns.push(figureColumn("Passed", (row) => row.passed, (passed, s) => `${passed}/${s.result.cases.length}`, true));
  if (scoring) columns.push(figureColumn("Score", (row) => row.score, (_, s) => describeScore(s.result, scoring), scoring.objective === "max"));
  if (problem.board.rows.some((row) => row.of_best !== undefined)) {
    columns.push(figureColumn("Of best", (row) => row.of_best, formatShare, true));
  }
  if (scoring) columns.push(...groupColumns(scoring));
  columns.push(
    figureColumn("Total CPU", (row) => row.total_cpu_ms,
      (ms, { row }) => el("span", "", formatTime(ms), row.spread_ms ? el("span", "dim", ` ± ${formatTime(row.spread_ms)}`) : null)),
    figureColumn("Ratio", (row) => row.ratio, (ratio) => `${ratio.toFixed(2)}×`),
    figureColumn("Worst CPU", (row) => row.worst_cpu_ms, formatTime),
    figureColumn("Memory", (row) => row.memory_kib,
      (kib, s) => formatMemory(kib, s.ran.some((cell) => cell.memory === kib && cell.flags & FLAGS.memoryIsBound))),
    { title: "Language", key: (s) => s.result.language, show: (s) => s.result.language });
  return columns;
}
