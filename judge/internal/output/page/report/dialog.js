// The dialog that shows one solution, or one of its cases.
/* global el, fill, button, showDialog, badge, facts, failed, count, VERDICTS, formatTime, formatMemory */
/* global caseDetail, compilerOutput, unpackCase, describeScore, groupScores, expectation, describeCaseScore, baselineNote, hasNewFailure */
/* exported startDialog, nameLink, openSolution, openCase, solutionLink, caseLink */
"use strict";

let dialogShowsExpectations = false;

/** @param {boolean} withExpectations */
function startDialog(withExpectations) {
  dialogShowsExpectations = withExpectations;
}

/**
 * @param {HTMLElement} name which may be cut, so the link shows it whole on hover
 * @param {() => void} action
 */
function nameLink(name, action) {
  const link = button("link", action, name);
  link.title = name.textContent || "";
  link.setAttribute("aria-label", link.title);
  return link;
}

/** @param {Solution} solution */
function solutionLink(solution) {
  return nameLink(solution.problem.fitLabel(solution.label), () => openSolution(solution));
}

/**
 * @param {Solution} solution
 * @param {Cell} cell
 */
function caseLink(solution, cell) {
  const { fitCase, info } = solution.problem;
  return nameLink(fitCase(info.cases[cell.position].name), () => openCase(solution, cell));
}

/**
 * Spells a case's name as a pattern that matches only it, and as one word of a shell.
 * @param {string} name
 */
function caseWord(name) {
  return /^[\w./-]+$/.test(name) ? name : `'${name.replace(/[\\*?[{]/g, "\\$&").replace(/'/g, "'\\''")}'`;
}

/**
 * Lists a solution's failed cases, the new failures first.
 * @param {Solution} solution
 */
function failuresOf({ ran }) {
  return [...ran.filter(hasNewFailure), ...ran.filter((cell) => failed(cell.verdict) && !hasNewFailure(cell))];
}

/** @param {Solution} solution */
function openSolution(solution) {
  const { result } = solution;
  const worse = solution.ran.filter((cell) => cell.regressions && !hasNewFailure(cell));
  /** @type {(cells: Cell[], noun: string) => Child} */
  const list = (cells, noun) => cells.length > 0 && el("section", "", el("h3", "", count(cells.length, noun)),
    fill(el("ul", "plain failures"), cells.map((cell) => el("li", "", badge(cell.verdict), caseLink(solution, cell), baselineNote(cell),
      el("span", "dim", unpackCase(solution.problem, cell).message)))));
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
    list(worse, "worsened case"),
    list(failuresOf(solution), "failed case"),
  ]);
}

/**
 * @param {Solution} solution
 * @param {Cell} cell
 */
function openCase(solution, cell) {
  const { info } = solution.problem;
  const { name, origin, group } = info.cases[cell.position];
  const failures = failuresOf(solution);
  // From a pass, the steps lead to the nearest failures. From a failure, they follow the list.
  const at = failures.indexOf(cell);
  const previous = at >= 0 ? failures[at - 1] : failures.filter((other) => other.position < cell.position).pop();
  const next = at >= 0 ? failures[at + 1] : failures.find((other) => other.position > cell.position);
  /** @type {(label: string, target: Cell | undefined) => HTMLButtonElement} */
  const step = (label, target) => Object.assign(button("control", () => target && openCase(solution, target), label), { disabled: !target });
  showDialog([solutionLink(solution), ` on case ${name}`], [
    step("Previous failure", previous),
    step("Next failure", next),
  ], [
    facts([["baseline", baselineNote(cell)], ["score", cell.score && describeCaseScore(cell.score)]]),
    caseDetail(unpackCase(solution.problem, cell), solution.result.limits, Boolean(info.signature), `${solution.result.again} --case=${caseWord(name)}`),
    el("p", "dim small", [`problem: ${info.name}`, group && `group: ${group}`, origin && `origin: ${origin}`].filter(Boolean).join(" · ")),
  ]);
}
