// The cactus plot: how many cases each solution passes in how much time.
/* global el, fill, svg, logScale, TIME_AXIS, count, formatTime, shortList, solutionLink, openSolution */
/* exported cactusPlot */
"use strict";

/** More lines than this cannot be told apart, so the rest are grey. */
const NAMED_LINES = 8;

/**
 * The running total of the times of a solution's passes, quickest first.
 * @param {Solution} solution
 * @param {Set<number>} positions
 */
function runningTotals(solution, positions) {
  const passes = solution.ran.filter((cell) => cell.verdict === "AC" && positions.has(cell.position));
  let total = 0;
  return new Float64Array(passes.map((cell) => cell.time)).sort().map((time) => (total += time));
}

/**
 * Round numbers of cases to label.
 * @param {number} most
 * @param {number} room for how many
 */
function countTicks(most, room) {
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(most / room)));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude * room >= most) || 10);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, i) => i * step);
}

/**
 * Ends a line with a letter, by which it is found without colour.
 * @param {number} index
 * @param {number} x
 * @param {number} y
 */
function lineTag(index, x, y) {
  return svg("g", { class: `tag series-${index}` }, svg("circle", { cx: x, cy: y, r: 8 }),
    svg("text", { x, y: y + 4, "text-anchor": "middle" }, String.fromCharCode(97 + index)));
}

/**
 * Moves each tag right until it is clear of the earlier ones.
 * @param {{x: number, y: number}[]} ends
 */
function spreadTags(ends) {
  /** @type {typeof ends} */
  const spots = [];
  for (const { x, y } of ends) {
    const spot = { x: x + 10, y };
    while (spots.some((other) => Math.hypot(other.x - spot.x, other.y - y) < 16)) spot.x += 2;
    spots.push(spot);
  }
  return spots;
}

/** @returns {Panel} */
function cactusPlot() {
  const canvas = el("div", { id: "cactus" });
  const legend = el("ul", "legend");
  const height = 340, left = 56, bottom = height - 40;
  return {
    element: el("section", "", el("h3", "", "Cactus plot"),
      el("p", "dim", "The total CPU time of the cases that a solution passes, quickest first. Lower and further right is better."), legend, canvas),
    show(solutions, cases) {
      const positions = new Set(cases.map((c) => c.position));
      const lines = solutions.map((solution) => ({ solution, totals: runningTotals(solution, positions) })).filter((line) => line.totals.length > 0);
      fill(legend, lines.slice(0, NAMED_LINES).map(({ solution }, i) => el("li", "", svg("svg", { width: 18, height: 18 }, lineTag(i, 9, 9)), solutionLink(solution))));
      if (lines.length > NAMED_LINES) {
        const rest = shortList(lines.slice(NAMED_LINES), ({ solution }) => solutionLink(solution));
        legend.append(el("li", "dim", el("span", "", "In grey, until sorted or filtered into the first eight: ", rest)));
      }
      if (lines.length === 0) {
        fill(canvas, [el("p", "", "No case was passed.")]);
        return;
      }
      const width = canvas.clientWidth, right = width - Math.min(90, width / 6);
      const scale = logScale(TIME_AXIS, Math.min(...lines.map((l) => l.totals[0])), Math.max(...lines.map((l) => l.totals[l.totals.length - 1])), bottom, 12, 24);
      /** @param {number} passed */
      const x = (passed) => Math.round(left + ((right - left) * passed) / cases.length);
      const paths = lines.map(({ solution, totals }, i) => {
        const points = [];
        // The curve flattens, so its points can thin out.
        for (let n = 1; n < totals.length; n = Math.ceil(n * 1.1)) points.push(`${x(n)} ${scale.at(totals[n - 1])}`);
        const total = totals[totals.length - 1], end = { x: x(totals.length), y: scale.at(total) };
        points.push(`${end.x} ${end.y}`);
        const path = svg("path", { class: i < NAMED_LINES ? `curve named series-${i}` : "curve", d: `M${points.join("L")}h0` },
          svg("title", {}, `${solution.label}: ${count(totals.length, "case")} in ${formatTime(total)}`));
        path.addEventListener("click", () => openSolution(solution));
        return { path, end };
      });
      fill(canvas, [svg("svg", { width, height, role: "img", "aria-label": "Total CPU time by number of cases passed" },
        svg("path", { class: "rule", d: scale.ticks.map((tick) => `M${left} ${tick.at}H${right}`).join("") + `M${right} 12V${bottom}` }),
        ...scale.ticks.map((tick) => svg("text", { x: left - 8, y: tick.at + 4, "text-anchor": "end" }, tick.label)),
        ...countTicks(cases.length, Math.max(2, (right - left) / 70)).map((n) => svg("text", { x: x(n), y: bottom + 16, "text-anchor": "middle" }, String(n))),
        svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, `cases passed, of ${cases.length}`),
        ...paths.map(({ path }) => path).reverse(),
        ...spreadTags(paths.slice(0, NAMED_LINES).map(({ end }) => end)).map((spot, i) => lineTag(i, spot.x, spot.y)))]);
    },
  };
}
