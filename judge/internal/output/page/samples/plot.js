// Plots pass@k of each file, with its interval.
/* global el, svg */
/* exported passPlot */
"use strict";

/** @param {number} share */
function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/**
 * @param {FileScore} score
 * @param {string} k
 * @param {HTMLElement} name
 */
function passRow(score, k, name) {
  const chance = score.pass_at_k[k];
  const ends = score.interval_95[k] || (score.pass_at_k_range || {})[k];
  if (!ends) return null;
  const span = `${percent(ends[0])} to ${percent(ends[1])}`;
  const isRange = chance === undefined;
  return el("div", "pass-row", name,
    svg("svg", { role: "img", "aria-label": span },
      ...[0, 25, 50, 75, 100].map((x) => svg("line", { class: "rule", x1: `${x}%`, x2: `${x}%`, y1: 0, y2: 24 })),
      svg("line", { class: isRange ? "range" : "interval", x1: percent(ends[0]), x2: percent(ends[1]), y1: 12, y2: 12 }),
      !isRange && svg("circle", { cx: percent(chance), cy: 12, r: 5 })),
    el("span", "figure", !isRange && el("b", "", percent(chance)), el("span", isRange ? "caution" : "dim", ` ${span}`)));
}

/**
 * @param {FileScore[]} scores
 * @param {(name: string) => HTMLElement} fit
 */
function passPlot(scores, fit) {
  const ks = [...new Set(scores.flatMap((score) => Object.keys({ ...score.pass_at_k, ...score.pass_at_k_range })))];
  const axis = svg("svg", { "aria-hidden": "true" },
    ...[0, 50, 100].map((x, i) => svg("text", { x: `${x}%`, y: 14, "text-anchor": ["start", "middle", "end"][i] }, `${x}%`)));
  return el("section", { id: "plot" },
    ...ks.flatMap((k) => [el("h3", "", `pass@${k}`), ...scores.map((score) => passRow(score, k, fit(score.samples)))]),
    el("div", "pass-row", el("span", ""), axis),
    el("p", "dim small", "A line is the 95% interval: how the score might differ on other tasks like these."));
}
