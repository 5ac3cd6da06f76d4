// Puts the page together.
/* global el, fill, button, inert, readReport, startDialog, showProblem */
/* global outcome, notices, gateChanges, troubles, standings, settings */
"use strict";

/** @param {Problem} problem */
function troubleCount(problem) {
  return problem.solutions.filter(({ result }) => result.fails_run || result.broken).length;
}

function showReport() {
  const { report, problems } = readReport();
  const solutions = problems.flatMap((problem) => problem.solutions);
  const withExpectations = !report.from_rank;
  const title = report.from_rank ? "Gavel ranking" : "Gavel report";
  const { tone, text } = outcome(report, solutions);
  document.title = inert(`${title}: ${text}`);

  const view = el("section", { id: "problem" });
  let redraw = () => {};
  /** @param {Problem} chosen */
  const choose = (chosen) => {
    tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", String(problems[i] === chosen)));
    redraw = showProblem(view, chosen, withExpectations);
  };
  const tabs = problems.map((problem) =>
    button("control", () => choose(problem), problem.info.name, troubleCount(problem) > 0 && el("strong", "bad", ` ✗ ${troubleCount(problem)}`)));

  startDialog(withExpectations);
  fill(/** @type {HTMLElement} */ (document.querySelector("main")), [
    el("header", "", el("h1", "", title), el("p", { id: "outcome", class: `notice ${tone}` }, text), ...notices(report, solutions)),
    // A gate's changes already name the solutions that fail it.
    report.gate && gateChanges(report.gate, problems),
    troubles(report.gate ? solutions.filter((s) => s.result.broken) : solutions, withExpectations),
    report.from_rank && standings(report),
    problems.length > 1 && el("nav", { class: "controls", "aria-label": "Problems" }, ...tabs),
    view,
    settings(report),
  ]);
  if (problems.length > 0) choose(problems.find(troubleCount) || problems[0]);
  window.addEventListener("resize", () => redraw());
}

// Scripts after this one in the bundle have not yet set their constants.
document.addEventListener("DOMContentLoaded", showReport);
