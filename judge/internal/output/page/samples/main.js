// Puts the page of scored samples together.
/* global el, fill, button, count, nameFitter, sortableTable, readSamples, passPlot, taskGrid */
"use strict";

/**
 * Counts each kind of failure in each file. The commonest comes first.
 * @param {Sample[]} samples
 * @param {number} files
 */
function countFailures(samples, files) {
  /** @type {Map<string, {failure: string, total: number, counts: number[]}>} */
  const rows = new Map();
  for (const { failure, file } of samples.filter((sample) => !sample.passed)) {
    const row = rows.get(failure) || { failure, total: 0, counts: new Array(files).fill(0) };
    row.total++;
    row.counts[file]++;
    rows.set(failure, row);
  }
  return [...rows.values()].sort((a, b) => b.total - a.total);
}

function showSamples() {
  const { summary, samples, tasks } = readSamples();
  const files = summary.scores.map((score) => score.samples);
  const fit = nameFitter(files);
  const failures = countFailures(samples, files.length);
  const grid = taskGrid(tasks, files, failures.map((row) => row.failure), fit);
  /** @type {Column<(typeof failures)[number]>[]} */
  const columns = [
    { title: "#", numeric: true, show: (row) => String(failures.indexOf(row) + 1), key: (row) => failures.indexOf(row) },
    { title: "Failure", isName: true, show: (row) => button("link", () => grid.showFailure(row.failure), row.failure), key: (row) => row.failure },
  ];
  files.forEach((title, i) => columns.push(
    { title, heading: fit(title), numeric: true, largestFirst: true, show: (row) => String(row.counts[i]), key: (row) => row.counts[i] }));
  document.title = "Gavel scores";
  fill(/** @type {HTMLElement} */ (document.querySelector("main")), [
    el("h1", "", "Gavel scores"),
    el("p", "dim", `${count(samples.length, "sample")} of ${count(tasks.length, "task")}, from ${files.join(", ")}`),
    ...(summary.notes || []).map((note) => el("p", "notice caution", note)),
    passPlot(summary.scores, fit),
    summary.leads && el("section", { id: "leads" }, el("h2", "", "Task by task"),
      ...summary.leads.map((lead) => el("p", "", lead))),
    failures.length > 0 && el("section", "", el("h2", "", "Failures"), sortableTable("failures", "kind", columns, failures).element),
    grid.element,
  ]);
}

// Scripts after this one in the bundle have not yet set their constants.
document.addEventListener("DOMContentLoaded", showSamples);
