// The plots of time and memory against the limits: a strip for each solution, a mark for each case.
/* global el, fill, svg, logScale, TIME_AXIS, MEMORY_AXIS, formatTime, formatMemory, openCase, listCutter */
/* exported limitPlots */
"use strict";

const STRIP_HEIGHT = 22;
// Passes lie above failures, so that a crowd of one does not hide the other.
const PASS_Y = 7, FAILURE_Y = 16;

/**
 * @typedef {object} Resource
 * @property {string} id
 * @property {string} title
 * @property {Axis} axis
 * @property {(cell: Cell) => number} used
 * @property {(limits: Limits) => number} limit
 * @property {(figure: number) => string} format
 */

/** @param {number} x */
const passMark = (x) => `M${x} ${PASS_Y - 4}v8`;
/** @param {number} x */
const failureMark = (x) => `M${x - 3} ${FAILURE_Y - 3}l6 6m0 -6l-6 6`;
/** @param {number} x */
const limitMark = (x) => `M${x} 0v${STRIP_HEIGHT}`;

/**
 * @param {Resource} resource
 * @param {Solution} solution
 * @param {Cell[]} cells
 * @param {ReturnType<typeof logScale>} scale
 * @param {number} width
 */
function strip(resource, solution, cells, scale, width) {
  const limit = resource.limit(solution.result.limits);
  /** @param {Cell} cell */
  const x = (cell) => scale.at(resource.used(cell));
  /** @type {(some: Cell[], mark: (x: number) => string) => string} */
  const marks = (some, mark) => [...new Set(some.map(x))].map(mark).join("");
  const worst = cells.reduce((most, cell) => Math.max(most, resource.used(cell)), 0);
  const share = (100 * worst) / limit;
  const picture = svg("svg", { width, height: STRIP_HEIGHT, role: "img" },
    svg("title", {}, `${solution.label}: at most ${resource.format(worst)} of ${resource.format(limit)}`),
    svg("path", { class: "rule", d: scale.ticks.map((tick) => limitMark(tick.at)).join("") }),
    svg("path", { class: "pass", d: marks(cells.filter((cell) => cell.verdict === "AC"), passMark) }),
    svg("path", { class: "failure", d: marks(cells.filter((cell) => cell.verdict !== "AC"), failureMark) }),
    svg("path", { class: "limit", d: limitMark(scale.at(limit)) }));
  picture.addEventListener("click", (event) => {
    const { clientX, clientY } = /** @type {MouseEvent} */ (event);
    const { left, top } = picture.getBoundingClientRect();
    /** @param {Cell} cell */
    const distance = (cell) => Math.hypot(left + x(cell) - clientX, top + (cell.verdict === "AC" ? PASS_Y : FAILURE_Y) - clientY);
    openCase(solution, cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best)));
  });
  return el("div", "strip", el("span", { class: "name", title: solution.label }, solution.problem.fitLabel(solution.label)), picture,
    el(share >= 100 ? "strong" : "span", "share", share < 1 ? "<1%" : `${share.toFixed(0)}%`));
}

/**
 * @param {Problem} problem
 * @param {Resource} resource
 * @returns {Panel}
 */
function limitPlot(problem, resource) {
  // The scale is the whole problem's, so that it stays put under a filter.
  let lowest = Infinity, highest = 0;
  for (const solution of problem.solutions) {
    highest = Math.max(highest, resource.limit(solution.result.limits));
    for (const cell of solution.ran) {
      lowest = Math.min(lowest, resource.used(cell));
      highest = Math.max(highest, resource.used(cell));
    }
  }
  const frame = el("div", { id: resource.id, class: "frame" });
  const cutter = listCutter(15, "solution", draw);
  /** @type {{solution: Solution, cells: Cell[]}[]} */
  let rows = [];

  function draw() {
    const width = Math.max(80, Math.floor(0.72 * frame.offsetWidth) - 72);
    const scale = logScale(resource.axis, lowest, highest, 22, width - 16, 48);
    const labels = scale.ticks.map((tick) => svg("text", { x: tick.at, y: 15, "text-anchor": "middle" }, tick.label));
    const head = el("div", "strip head", el("span", "name"), svg("svg", { width, height: STRIP_HEIGHT }, ...labels), el("span", "share", "worst"));
    fill(frame, [head, ...cutter.cut(rows).map(({ solution, cells }) => strip(resource, solution, cells, scale, width))]);
  }

  return {
    element: el("section", "", el("h3", "", resource.title), frame, cutter.element),
    show(solutions, cases) {
      const wanted = new Set(cases.map((c) => c.position));
      rows = solutions.map((solution) => ({ solution, cells: solution.ran.filter((cell) => wanted.has(cell.position)) }))
        .filter((row) => row.cells.length > 0);
      draw();
    },
  };
}

/**
 * @param {Problem} problem
 * @returns {Panel}
 */
function limitPlots(problem) {
  const plots = [
    limitPlot(problem, { id: "time", title: "CPU time against the limit", axis: TIME_AXIS, used: (c) => c.time, limit: (l) => l.time_ms, format: formatTime }),
    limitPlot(problem, { id: "memory", title: "Memory against the limit", axis: MEMORY_AXIS, used: (c) => c.memory, limit: (l) => l.memory_kib, format: formatMemory }),
  ];
  /** @type {(kind: string, d: string, meaning: string) => HTMLElement} */
  const key = (kind, d, meaning) => el("li", "", svg("svg", { width: 10, height: STRIP_HEIGHT }, svg("path", { class: kind, d })), meaning);
  return {
    element: el("div", "", el("div", "columns", ...plots.map((plot) => plot.element)),
      el("ul", "legend", key("pass", passMark(5), "a case passed"), key("failure", failureMark(5), "a case failed"), key("limit", limitMark(5), "the solution's limit"))),
    show: (solutions, cases) => plots.forEach((plot) => plot.show(solutions, cases)),
  };
}
