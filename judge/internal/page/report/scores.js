// The score of each case, and how it compares with the best one.
/* global formatScore */
/* exported scoreCases, formatShare, describeCaseScore */
"use strict";

/**
 * Returns the points that a passed case earned, by the rules in docs/judging.md.
 * @param {Mark | undefined} mark
 * @param {Scoring["groups"][number] | undefined} group
 */
function pointsEarned(mark, group) {
  const worth = group && group.points !== undefined ? group.points / (group.rule === "sum" ? group.cases : 1) : 1;
  if (!mark || worth === 0) return worth;
  return mark.unit === "share" ? worth * mark.value : mark.value;
}

/**
 * Returns a score relative to the best one, from 0 to 1, as the leaderboard's "Of best" counts it.
 * @param {number} own
 * @param {number} best
 */
function shareOfBest(own, best) {
  if (own === best) return 1;
  return Math.sign(own) === Math.sign(best) ? Math.min(own / best, best / own) : 0;
}

/**
 * Gives passed cells their scores and shares, and cases their best scores. Where no case has a mark, verdicts say it all.
 * @param {Problem} problem
 */
function scoreCases(problem) {
  const { scoring, cases } = problem.info;
  if (!scoring || !problem.solutions.some((s) => s.ran.some((cell) => cell.extra && cell.extra.k))) return;
  problem.hasMarks = true;
  const groups = new Map(scoring.groups.map((group) => [group.name, group]));
  const better = scoring.objective === "min" ? Math.min : Math.max;
  for (const c of problem.cases) {
    const group = groups.get(cases[c.position].group || "");
    const passes = problem.solutions.flatMap(({ cells: { [c.position]: cell } }) => (cell && cell.verdict === "AC" ? [cell] : []));
    const scores = passes.map((cell) => pointsEarned(cell.extra && cell.extra.k, group));
    const best = better(...scores);
    passes.forEach((cell, i) => {
      cell.score = { points: scores[i], best, share: shareOfBest(scores[i], best) };
    });
  }
}

/**
 * Shows a share as a percentage. One that is short of the whole never reads as 100%.
 * @param {number} share
 */
function formatShare(share) {
  let decimals = 1;
  while (share < 1 && decimals < 12 && Number((100 * share).toFixed(decimals)) === 100) decimals++;
  return `${(100 * share).toFixed(decimals)}%`;
}

/** @param {CaseScore} score */
function describeCaseScore({ points, best, share }) {
  return `${formatScore(points)}, ${share === 1 ? "the best" : `${formatShare(share)} of the best (${formatScore(best)})`}`;
}
