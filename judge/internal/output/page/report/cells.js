// How the grid shows a cell, in signs and in words, and the legend of those signs.
/* global el, VERDICTS, FLAGS, formatTime, formatMemory, describeCaseScore, baselineNote */
/* exported cellLook, describeCell, gridLegend */
"use strict";

/** @param {Cell} cell */
function isCloseCall(cell) {
  return Boolean(cell.flags & (FLAGS.nearMiss | FLAGS.borderline | FLAGS.unstable));
}

/** The least share of the best for each shade. Good solvers are often within 1% of each other, so the steps are uneven. */
const SHADES = [1, 0.999, 0.99, 0.95, 0.8, 0];

/**
 * @param {number} share of the best score
 * @returns {{classes: string, sign: string}}
 */
function shadeLook(share) {
  const percent = Math.min(99, Math.floor(100 * share + 1e-9));
  return { classes: `cell AC shade-${SHADES.findIndex((least) => share >= least)}`, sign: share === 1 ? "★" : String(percent) };
}

/** @param {Cell | undefined} cell */
function cellLook(cell) {
  if (!cell) return { classes: "cell SKIP", sign: VERDICTS.SKIP.letter };
  const look = cell.score ? shadeLook(cell.score.share) : { classes: `cell ${cell.verdict}`, sign: VERDICTS[cell.verdict].letter };
  if (isCloseCall(cell)) look.classes += " close";
  if (cell.known) look.classes += " known";
  if (cell.regressions) look.classes += " regressed";
  return look;
}

/** @param {Cell} cell */
function describeCell(cell) {
  if (cell.verdict === "SKIP") return cell.verdict;
  const note = baselineNote(cell);
  return [
    cell.verdict,
    cell.score && `score ${describeCaseScore(cell.score)}`,
    `${formatTime(cell.time)}, ${formatMemory(cell.memory, Boolean(cell.flags & FLAGS.memoryIsBound))}`,
    note && note.textContent,
  ].filter(Boolean).join(" · ");
}

/** @param {Problem} problem */
function gridLegend(problem) {
  /** @type {(test: (cell: Cell) => unknown) => boolean} */
  const some = (test) => problem.solutions.some((s) => s.cells.some((cell) => cell && test(cell)));
  /** @type {(classes: string, sign: string, meaning: string) => HTMLElement} */
  const key = (classes, sign, meaning) => el("li", "", el("span", classes, sign), meaning);
  const shades = SHADES.map((least, i) => {
    const { classes, sign } = shadeLook(least || 0.5);
    const meaning = ["the best score", `at least ${100 * least}% of it`][i] || (least ? `${100 * least}%` : "less");
    return problem.hasMarks && key(classes, sign, meaning);
  });
  const verdicts = Object.entries(VERDICTS).map(([verdict, { letter, meaning }]) =>
    some((cell) => cell.verdict === verdict && !cell.score) && key(`cell ${verdict}`, letter, meaning));
  return el("ul", "legend", ...shades, ...verdicts,
    some(isCloseCall) && key("cell AC close", "", "near a limit, borderline or varying"),
    some((cell) => cell.regressions) && key("cell AC regressed", "", "framed: a new failure, or worse than the baseline"),
    some((cell) => cell.known) && key("cell WA known", "W", "pale: a known failure"));
}
