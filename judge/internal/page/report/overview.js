// What concerns the whole run: its outcome, notices, gate, standings and settings.
/* global el, badge, facts, count, formatTime, formatScore, formatPlace, expectation, findSolution, solutionLink, sortableTable */
/* exported outcome, notices, gateChanges, troubles, standings, settings */
"use strict";

/**
 * @param {PackedReport} report
 * @param {Solution[]} solutions
 * @returns {{tone: string, text: string}}
 */
function outcome(report, solutions) {
  const judged = solutions.filter((s) => s.result.verdict !== "SKIP" || s.result.broken);
  const all = count(judged.length, "solution");
  const broken = judged.filter((s) => s.result.broken).length;
  const unexpected = judged.filter((s) => !s.result.as_expected).length;
  if (report.interrupted) return { tone: "caution", text: `! Interrupted: ${all} judged, and cases that were not are SKIP` };
  if (judged.length === 0 || report.error) return { tone: "bad", text: "✗ Nothing was judged" };
  if (broken > 0) return { tone: "bad", text: `✗ ${broken} of ${all} could not be judged` };
  // All that is left to give status 2 is an input without an answer.
  if (report.status === 2) return { tone: "caution", text: `! Not a full pass: ${all} judged, but some inputs have no answer` };
  if (report.from_rank) return { tone: "good", text: `${all} ranked on ${count(report.problems.length, "problem")}` };
  const passed = report.status === 0;
  let words = passed ? `${all} as expected` : `${unexpected} of ${all} not as expected`;
  if (report.gate) {
    const changes = report.gate.changes || [];
    const known = judged.filter((s) => s.result.known).length;
    const unchecked = changes.filter((change) => change.kind === "unchecked").length;
    words = `${passed ? "no regressions" : count(changes.filter((change) => change.regression).length, "regression")} among ${all}`;
    if (known > 0) words += `, with ${count(known, "known failure")}`;
    if (unchecked > 0) words += `; ${count(unchecked, "comparison")} could not be made`;
  }
  return passed ? { tone: "good", text: `✓ OK: ${words}` } : { tone: "bad", text: `✗ Failed: ${words}` };
}

/**
 * @param {PackedReport} report
 * @param {Solution[]} solutions
 */
function notices(report, solutions) {
  const { shard, sandbox } = report;
  const skipped = solutions.filter(({ result }) => result.verdict === "SKIP" && result.as_expected);
  const unguarded = sandbox.not_enforced || [];
  const notes = [
    shard && `This is shard ${shard.index} of ${shard.count}: it has only its share of the cases.`,
    skipped.length > 0 && `${count(skipped.length, "solution")} skipped: ${[...new Set(skipped.map((s) => s.result.message))].join(", ")}`,
    sandbox.mode === "off" ? "The sandbox was off: solutions were limited, but not confined." : unguarded.length > 0 && `The sandbox guarded none of: ${unguarded.join(", ")}`,
    ...(report.warnings || []),
  ];
  return [report.error && el("pre", "notice bad", report.error), ...notes.map((note) => note && el("p", "notice caution", note))];
}

/**
 * @param {Gate} gate
 * @param {Problem[]} problems
 */
function gateChanges(gate, problems) {
  const changes = gate.changes || [];
  /** @type {(what: string, share: number | undefined) => string} */
  const allowance = (what, share) => (share === undefined ? "" : ` ${what} may grow by ${formatScore(100 * share)}%.`);
  /** @type {Column<Change>[]} */
  const columns = [
    { title: "Effect", key: (c) => Number(!c.regression), show: (c) => (c.regression ? el("strong", "bad", "✗ regression") : el("span", "dim", "none")) },
    { title: "Change", key: (c) => c.kind, show: (c) => c.kind },
    { title: "Problem", key: (c) => c.problem, show: (c) => c.problem },
    {
      title: "Solution", key: (c) => c.solution,
      show(c) {
        const solution = findSolution(problems.find((p) => p.info.name === c.problem), c.solution);
        return solution ? solutionLink(solution) : c.solution;
      },
    },
    { title: "What happened", key: (c) => c.message, show: (c) => el("div", "prose", c.message) },
  ];
  return el("section", { id: "gate" }, el("h2", "", "Against the baseline"),
    el("p", "dim", `${count(changes.length, "change")} since ${gate.baseline}. Only regressions fail the run.`,
      allowance("Time", gate.max_slowdown), allowance("Memory", gate.max_memory_growth)),
    changes.length > 0 && sortableTable("changes", columns, changes).element);
}

/**
 * Gathers, from every problem, the solutions for which the run failed.
 * @param {Solution[]} solutions
 * @param {boolean} withExpectations
 */
function troubles(solutions, withExpectations) {
  const failing = solutions.filter(({ result }) => result.broken || (result.fails_run && result.verdict !== "SKIP"));
  /** @type {Column<Solution>[]} */
  const columns = [
    { title: "Problem", key: (s) => s.result.problem, show: (s) => s.result.problem },
    { title: "Solution", key: (s) => s.label, show: (s) => solutionLink(s) },
    { title: "Verdict", key: (s) => s.result.verdict, show: (s) => badge(s.result.broken ? "JE" : s.result.verdict) },
  ];
  if (withExpectations) columns.push({ title: "Expected", key: (s) => String(s.result.expect), show: expectation });
  return failing.length > 0 && el("section", "", el("h2", "", "Needs attention"), sortableTable("troubles", columns, failing).element);
}

/** @param {PackedReport} report */
function standings({ ranking, standings_order }) {
  if (!ranking.standings) return null;
  /** @type {Column<Standing>[]} */
  const columns = [
    { title: "Place", numeric: true, key: (s) => s.place, show: formatPlace },
    { title: "Solver", key: (s) => s.solver, show: (s) => s.solver },
    { title: "Solved", numeric: true, largestFirst: true, key: (s) => s.solved, show: (s) => String(s.solved) },
    { title: "Points", numeric: true, largestFirst: true, key: (s) => s.points, show: (s) => s.points.toFixed(3) },
  ];
  ranking.boards.forEach((board, i) => {
    columns.push({ title: board.problem, numeric: true, key: (s) => s.places[i] || undefined, show: (s) => String(s.places[i] || "–") });
  });
  return el("section", "", el("h2", "", "Standings"), el("p", "dim", `Ordered by ${standings_order}. Under each problem is the solver's place on it.`),
    sortableTable("standings", columns, ranking.standings).element);
}

/** @param {PackedReport} report */
function settings(report) {
  const { machine, sandbox, selection = {} } = report;
  const stops = { timeouts: "after repeated time-outs", failure: "at its first failure", never: "never" };
  /** @param {(string | false | undefined)[]} parts */
  const list = (parts) => parts.filter(Boolean).join(" · ");
  return el("section", { id: "settings" }, el("h2", "", "Machine and settings"), facts([
    ["machine", list([machine.cpu, machine.cores > 0 && count(machine.cores, "core"), machine.os && `${machine.os}/${machine.arch}`, machine.kernel])],
    ["sandbox", list([sandbox.mode, (sandbox.enforced || []).join(", ")])],
    ["settings", report.jobs > 0 && list([count(report.jobs, "job"), `time limits × ${report.time_factor}`, `${count(report.repeat, "run")} of each case`])],
    ["a solution stops", report.stop && stops[report.stop]],
    ["selection", list([
      selection.problems && `problems ${selection.problems.join(", ")}`, selection.files && "named files only",
      selection.cases && `cases ${selection.cases.join(", ")}`, selection.language && `language ${selection.language}`,
    ])],
    ["took", formatTime(report.wall_ms)],
  ]));
}
