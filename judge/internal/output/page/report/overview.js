// What concerns the whole run: its outcome, notices, failing solutions and settings.
/* global el, badge, facts, count, formatTime, expectation, solutionColumn, sortableTable */
/* exported outcome, notices, troubles, settings */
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
  const words = report.gate_summary || (passed ? `${all} as expected` : `${unexpected} of ${all} not as expected`);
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
 * Gathers, from every problem, the solutions for which the run failed.
 * @param {Solution[]} solutions
 * @param {boolean} withExpectations
 */
function troubles(solutions, withExpectations) {
  /** @param {Result} result */
  const ranAndFailed = (result) => result.fails_run && result.verdict !== "SKIP";
  const failing = solutions.filter(({ result }) => result.broken || ranAndFailed(result));
  /** @type {Column<Solution>[]} */
  const columns = [
    { title: "Problem", key: (s) => s.result.problem, show: (s) => s.result.problem },
    solutionColumn(),
    { title: "Verdict", key: (s) => s.result.verdict, show: (s) => badge(s.result.broken ? "JE" : s.result.verdict) },
  ];
  if (withExpectations) columns.push({ title: "Expected", key: (s) => String(s.result.expect), show: expectation });
  return failing.length > 0 &&
    el("section", "", el("h2", "", "Needs attention"), sortableTable("troubles", "solution", columns, failing).element);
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
