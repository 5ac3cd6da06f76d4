// The dialog that shows one solution, or one of its cases.
/* global el, fill, button, badge, facts, failed, count, VERDICTS, formatTime, formatMemory */
/* global caseDetail, compilerOutput, unpackCase, describeScore, groupScores, expectation */
/* exported startDialog, openSolution, openCase, solutionLink, caseLink */
"use strict";

const dialog = el("dialog", { "aria-labelledby": "dialog-title" });
let dialogShowsExpectations = false;

/** @param {boolean} withExpectations */
function startDialog(withExpectations) {
  dialogShowsExpectations = withExpectations;
  // Its content covers it, so only a press on the backdrop lands on the dialog itself.
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
}

/**
 * @param {Child[]} title
 * @param {HTMLButtonElement[]} actions
 * @param {Child[]} content
 */
function showDialog(title, actions, content) {
  const pressed = dialog.open && document.activeElement && document.activeElement.textContent;
  const close = button("control", () => dialog.close(), "Close");
  const body = el("div", { class: "content", tabindex: "-1" }, ...content);
  fill(dialog, [el("header", "", el("h2", { id: "dialog-title" }, ...title), el("div", "controls", ...actions, close)), body]);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  // Enter can then step through the failures, and one press too many does nothing.
  (actions.find((action) => action.textContent === pressed && !action.disabled) || body).focus({ preventScroll: true });
}

/** @param {Solution} solution */
function solutionLink(solution) {
  const link = button("link", () => openSolution(solution), solution.label);
  link.title = link.textContent || "";
  return link;
}

/**
 * @param {Solution} solution
 * @param {Cell} cell
 */
function caseLink(solution, cell) {
  return button("link", () => openCase(solution, cell), solution.problem.info.cases[cell.position].name);
}

/** @param {Solution} solution */
function openSolution(solution) {
  const { result } = solution;
  const failures = solution.ran.filter((cell) => failed(cell.verdict));
  showDialog([result.solution], [], [
    el("div", "message", badge(result.verdict), el("pre", "", result.message || VERDICTS[result.verdict].meaning)),
    result.compiler_output && compilerOutput(result.compiler_output),
    facts([
      ["problem", result.problem],
      ["expected", dialogShowsExpectations && expectation(solution)],
      ["passed", result.cases.length > 0 && `${solution.row.passed} of ${count(result.cases.length, "case")}`],
      ["score", describeScore(result, solution.problem.info.scoring)],
      ["groups", groupScores(result, solution.problem.info.scoring)],
      ["limits", `${formatTime(result.limits.time_ms)}, ${formatMemory(result.limits.memory_kib)}`],
      ["language", result.language],
      ["tools", (result.tools || []).join(", ")],
      ["notes", result.notes && el("ul", "plain", ...result.notes.map((note) => el("li", "", note)))],
    ]),
    failures.length > 0 && el("h3", "", count(failures.length, "failed case")),
    el("ul", "plain failures", ...failures.map((cell) =>
      el("li", "", badge(cell.verdict), caseLink(solution, cell), el("span", "dim", unpackCase(solution.problem, cell).message)))),
  ]);
}

/**
 * @param {Solution} solution
 * @param {Cell} cell
 */
function openCase(solution, cell) {
  const { info } = solution.problem;
  const { name, origin, group } = info.cases[cell.position];
  const failures = solution.ran.filter((other) => failed(other.verdict));
  /** @type {(label: string, target: Cell | undefined) => HTMLButtonElement} */
  const step = (label, target) => Object.assign(button("control", () => target && openCase(solution, target), label), { disabled: !target });
  showDialog([solutionLink(solution), ` on case ${name}`], [
    step("Previous failure", failures.filter((other) => other.position < cell.position).pop()),
    step("Next failure", failures.find((other) => other.position > cell.position)),
  ], [
    caseDetail(unpackCase(solution.problem, cell), solution.result.limits, Boolean(info.signature)),
    el("p", "dim small", [`problem: ${info.name}`, group && `group: ${group}`, origin && `origin: ${origin}`].filter(Boolean).join(" · ")),
  ]);
}
