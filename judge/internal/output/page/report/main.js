// Puts the page together.
/* global el, fill, inert, readReport, markRegressions, startDialog, showProblem, problemPicker, troubleCount */
/* global outcome, notices, gateSection, troubles, standingsSection, settings, savedChoice, saveChoice */
"use strict";

function showReport() {
  const { report, problems } = readReport();
  const regressions = report.gate ? markRegressions(report.gate, problems) : [];
  const solutions = problems.flatMap((problem) => problem.solutions);
  const withExpectations = !report.from_rank;
  const title = report.from_rank ? "Gavel ranking" : "Gavel report";
  const { tone, text } = outcome(report, solutions);
  document.title = inert(`${title}: ${text}`);

  const view = el("section", { id: "problem" });
  let redraw = () => {};
  /** @param {number} index */
  const show = (index) => {
    picker.mark(index);
    redraw = showProblem(view, problems[index], withExpectations);
  };
  /** @param {number} index */
  const choose = (index) => {
    saveChoice(view.id, problems[index].info.name);
    show(index);
  };
  /** @param {number} index */
  const goTo = (index) => {
    choose(index);
    picker.element.scrollIntoView();
  };
  const picker = problemPicker(problems, choose);

  startDialog(withExpectations);
  fill(/** @type {HTMLElement} */ (document.querySelector("main")), [
    el("header", "", el("h1", "", title), el("p", { id: "outcome", class: `notice ${tone}` }, text), ...notices(report, solutions)),
    // A gate's changes already name the solutions that fail it.
    report.gate && gateSection(report.gate, problems, regressions),
    troubles(report.gate ? solutions.filter((s) => s.result.broken) : solutions, withExpectations),
    report.from_rank && standingsSection(report, goTo),
    problems.length > 1 && picker.element,
    view,
    settings(report),
  ]);
  const first = problems.find((p) => p.info.name === savedChoice(view.id)) || problems.find(troubleCount) || problems[0];
  if (first) show(problems.indexOf(first));
  window.addEventListener("resize", () => redraw());
}

// Scripts after this one in the bundle have not yet set their constants.
document.addEventListener("DOMContentLoaded", showReport);
