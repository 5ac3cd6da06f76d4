// Tests whether one solution's lead over another is noise, as package rank does for the first two.
/* exported describeNoise */
"use strict";

/** @param {number} counter */
function scramble(counter) {
  let x = counter;
  for (const factor of [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35]) {
    x = Math.imul(x, factor);
    x ^= x >>> 15;
  }
  return x;
}

/**
 * Returns the share of the choices of signs whose sum is as far from 0 as the real one.
 * @param {number[]} gaps none of which is 0
 */
function signFlipTest(gaps) {
  const mostExact = 14, trials = 2 ** Math.min(gaps.length, mostExact);
  const threshold = Math.abs(gaps.reduce((sum, gap) => sum + gap, 0)) - 1e-12 * gaps.reduce((sum, gap) => sum + Math.abs(gap), 0);
  let extreme = 0, drawn = 0;
  for (let trial = 0; trial < trials; trial++) {
    let sum = 0, flips = trial;
    for (let i = 0; i < gaps.length; i++) {
      if (i % 32 === 0 && gaps.length > mostExact && trial > 0) flips = scramble(++drawn);
      sum += gaps[i] * (1 - 2 * ((flips >>> i) & 1));
    }
    if (Math.abs(sum) >= threshold) extreme++;
  }
  return extreme / trials;
}

/**
 * Lists by how much a solution leads on each case. Where lower is better, a failure has no figure, so shares are compared.
 * @param {Measure} measure
 * @param {Pair[]} pairs
 */
function gapsOf(measure, pairs) {
  const hasFailure = pairs.some((pair) => pair.byVerdict);
  const needsShares = hasFailure && measure.lowerWins;
  const isScore = !measure.noise;
  if (isScore && (needsShares || pairs[0].solution.problem.board.relative)) {
    /** @param {Cell} cell */
    const share = (cell) => (cell.score ? cell.score.share : 0);
    return pairs.map(({ own, other }) => share(own) - share(other));
  }
  return pairs.map(({ own, other, lead }) => (needsShares ? lead : (measure.of(own) - measure.of(other)) * (measure.lowerWins ? -1 : 1)));
}

/**
 * @param {Measure} measure
 * @param {Pair[]} pairs of two solutions
 */
function describeNoise(measure, pairs) {
  const gaps = pairs.length > 1 ? gapsOf(measure, pairs).filter((gap) => gap !== 0) : [];
  if (gaps.length === 0) return "";
  const chance = signFlipTest(gaps);
  const leader = gaps.reduce((sum, gap) => sum + gap, 0) >= 0 ? pairs[0].solution : pairs[0].rival;
  const p = chance < 0.001 ? "p < 0.001" : `p = ${chance.toFixed(3)}`;
  return ` In all, the lead of ${leader.label} ${chance < 0.05 ? "is more than noise" : "may be noise"} (${p}).`;
}
