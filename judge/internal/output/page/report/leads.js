// The plot of a comparison: a bar for each case, up where the solution leads and down where it trails.
/* global fill, svg, openCase */
/* exported leadPlot, formatLead */
"use strict";

/** @param {number} lead a share, which is negative for a loss */
function formatLead(lead) {
  return `${lead > 0 ? "+" : lead < 0 ? "−" : ""}${Number(Math.abs(100 * lead).toPrecision(3))}%`;
}

/**
 * Returns the round share at which the axis ends. A failure's bar does not set it, or it would flatten the others.
 * @param {Pair[]} pairs
 */
function leadRange(pairs) {
  const widest = pairs.reduce((most, pair) => (pair.byVerdict ? most : Math.max(most, Math.abs(pair.lead))), 0) || 1;
  const magnitude = 10 ** Math.floor(Math.log10(widest));
  return magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= widest) || 10);
}

/**
 * @param {Pair[]} pairs
 * @param {number} width
 * @param {(pair: Pair) => string} describe
 */
function leadPlot(pairs, width, describe) {
  const height = 220, left = 64, middle = 106, reach = 84;
  const range = leadRange(pairs);
  const step = (width - left - 8) / pairs.length;
  /** @param {number} i */
  const x = (i) => (left + (i + 0.5) * step).toFixed(1);
  /** @param {number} lead */
  const y = (lead) => Math.round(middle - reach * Math.max(-1, Math.min(1, lead / range)));
  /** @type {(wanted: (pair: Pair) => boolean, shape: (pair: Pair) => string) => string} */
  const shapes = (wanted, shape) => pairs.map((pair, i) => (wanted(pair) ? `M${x(i)} ${shape(pair)}` : "")).join("");
  // The smallest lead still has a bar that shows its direction.
  /** @param {Pair} pair */
  const bar = ({ lead }) => (lead === 0 ? `${middle - 1}v2` : `${middle}v${-Math.sign(lead) * Math.max(2, Math.abs(y(lead) - middle))}`);
  const ticks = [-1, -0.5, 0, 0.5, 1].map((part) => part * range);
  const hint = svg("title", {});
  const picture = svg("svg", { width, height, role: "img", "aria-label": "The lead on each case" }, hint,
    svg("path", { class: "rule", d: ticks.map((tick) => `M${left} ${y(tick)}H${width - 8}`).join("") }),
    ...ticks.map((tick) => svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, formatLead(tick))),
    ...["loses", "level", "wins"].map((name, i) =>
      svg("path", { class: name, "stroke-width": Math.max(1, Math.min(24, 0.7 * step)), d: shapes((pair) => pair.outcome === i - 1, bar) })),
    svg("path", {
      class: "failure",
      d: shapes((pair) => pair.byVerdict, ({ lead }) => `${y(lead) - 8 * lead}m-3 -3l6 6m0 -6l-6 6`),
    }),
    svg("text", { x: (left + width) / 2, y: height - 4, "text-anchor": "middle" }, "cases, in the grid's order"));
  /** @param {Event} event */
  const pairAt = (event) => pairs[Math.floor((/** @type {MouseEvent} */ (event).clientX - picture.getBoundingClientRect().left - left) / step)];
  picture.addEventListener("mousemove", (event) => {
    const pair = pairAt(event);
    fill(hint, [pair && describe(pair)]);
  });
  picture.addEventListener("click", (event) => {
    const pair = pairAt(event);
    if (pair) openCase(pair.solution, pair.own);
  });
  return picture;
}
