// Shows the score of a case, and how it compares with the best one.
/* global formatScore */
/* exported formatShare, describeCaseScore */
"use strict";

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
