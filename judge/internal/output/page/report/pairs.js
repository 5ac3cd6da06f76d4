// Works out who leads on each case, of one solution and its rival.
/* global formatScore, formatTime, formatMemory, FLAGS */
/* exported measuresOf, pairUp */
"use strict";

/**
 * Lists the figures by which a problem's solutions can be compared, the most telling first.
 * @param {Problem} problem
 */
function measuresOf({ info, hasMarks }) {
  /** @type {Measure[]} */
  const measures = [
    { title: "CPU time", lowerWins: true, of: (cell) => cell.time, format: formatTime, noise: { share: 0.25, least: 0.5 } },
    { title: "Memory", lowerWins: true, of: (cell) => cell.memory, format: formatMemory, noise: { share: 0.05, least: 512 }, unsure: FLAGS.memoryIsBound },
  ];
  if (info.scoring && hasMarks) {
    const lowerWins = info.scoring.objective === "min";
    measures.unshift({ title: "Score", lowerWins, of: (cell) => (cell.score ? cell.score.points : 0), format: formatScore });
  }
  return measures;
}

/**
 * Compares two cells of one case. A pass beats a failure by the whole, whatever their figures.
 * @param {Measure} measure
 * @param {Cell} own
 * @param {Cell} rival
 */
function contest(measure, own, rival) {
  if (own.verdict !== "AC" || rival.verdict !== "AC") {
    const lead = Number(own.verdict === "AC") - Number(rival.verdict === "AC");
    return { lead, outcome: lead, byVerdict: true };
  }
  const x = measure.of(own), y = measure.of(rival);
  const gap = measure.lowerWins ? y - x : x - y;
  const lead = gap === 0 ? 0 : Math.sign(gap) * Math.min(1, Math.abs(gap) / Math.max(Math.abs(x), Math.abs(y)));
  const { noise = { share: 0, least: 0 }, unsure = 0 } = measure;
  const isNoise = Math.abs(lead) < noise.share || Math.abs(gap) < noise.least || (x > y ? own : rival).flags & unsure;
  return { lead, outcome: isNoise ? 0 : Math.sign(lead), byVerdict: false };
}

/**
 * Pairs a solution, on each case that it ran, with the rival that did best there.
 * @param {Measure} measure
 * @param {Solution} solution
 * @param {Solution[]} rivals
 * @param {Case[]} cases
 * @returns {Pair[]}
 */
function pairUp(measure, solution, rivals, cases) {
  return cases.flatMap(({ position, name }) => {
    const own = solution.cells[position];
    /** @type {{rival: Solution, other: Cell} | undefined} */
    let best;
    for (const rival of rivals) {
      const other = rival.cells[position];
      if (!other || other.verdict === "SKIP") continue;
      if (!best || contest(measure, other, best.other).lead > 0) best = { rival, other };
    }
    return own && own.verdict !== "SKIP" && best ? [{ name, solution, own, ...best, ...contest(measure, own, best.other) }] : [];
  });
}
