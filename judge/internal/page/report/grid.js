// The grid of verdicts. Only the cells in view exist, so its size costs nothing.
/* global el, fill, VERDICTS, FLAGS, formatTime, formatMemory, openCase, openSolution */
/* exported verdictGrid */
"use strict";

const CELL_SIZE = 20;
const CLOSE_CALL = FLAGS.nearMiss | FLAGS.borderline | FLAGS.unstable;

/** @param {Problem} problem */
function gridLegend(problem) {
  const seen = new Set(problem.solutions.flatMap((s) => [...new Set(s.cells.map((cell) => cell && cell.verdict))]));
  const keys = Object.entries(VERDICTS).filter(([verdict]) => seen.has(/** @type {Verdict} */ (verdict)))
    .map(([verdict, { letter, meaning }]) => el("li", "", el("span", `cell ${verdict}`, letter), meaning));
  const hasCloseCall = problem.solutions.some((s) => s.ran.some((cell) => cell.flags & CLOSE_CALL));
  return el("ul", "legend", ...keys, hasCloseCall && el("li", "", el("span", "cell AC close"), "near a limit, borderline or varying"));
}

/**
 * Keeps a long name's end, which is where names differ.
 * @param {string} name
 */
function shortCaseName(name) {
  const letters = [...name];
  return letters.length > 14 ? "…" + letters.slice(-13).join("") : name;
}

/**
 * @param {Problem} problem
 * @returns {Panel}
 */
function verdictGrid(problem) {
  /** @type {Solution[]} */
  let solutions = [];
  /** @type {Case[]} */
  let cases = [];
  // Column -1 holds the solutions' names.
  let cursor = { row: 0, column: 0 };
  const longestCase = problem.cases.reduce((most, c) => Math.max(most, shortCaseName(c.name).length), 2);
  const longestLabel = problem.solutions.reduce((most, s) => Math.max(most, s.label.length), 8);
  const headHeight = 12 + 7 * longestCase;
  const sheet = el("div", { class: "sheet", role: "rowgroup" });
  const frame = el("div", { id: "grid", class: "frame", role: "grid", tabindex: "0", "aria-label": "Verdicts by solution and case" }, sheet);
  const readout = el("p", "readout dim small", "Click a cell, or move with the arrow keys and press Enter.");
  const nameWidth = () => Math.round(Math.min(20 + 7.5 * longestLabel, 280, 0.4 * window.innerWidth));

  /**
   * @param {number} row
   * @param {number} column
   * @param {HTMLElement} element
   */
  function place(row, column, element) {
    Object.assign(element.dataset, { row, column });
    element.setAttribute("aria-colindex", String(column + 2));
    if (row === cursor.row && column === cursor.column) element.id = "grid-cursor";
    return element;
  }

  /**
   * @param {number} row
   * @param {number[]} columns
   */
  function drawRow(row, columns) {
    const { label, result, cells } = solutions[row];
    const line = el("div", { class: "row", role: "row", "aria-rowindex": String(row + 2) },
      place(row, -1, el("div", { class: "name", role: "rowheader", title: label }, label)));
    line.style.top = `${headHeight + row * CELL_SIZE}px`;
    if (cells.length === 0) {
      line.append(place(row, 0, el("div", { class: "unrun", role: "gridcell" }, `${result.verdict}: ${result.message || VERDICTS[result.verdict].meaning}`)));
      return line;
    }
    for (const column of columns) {
      const { verdict, flags } = cells[cases[column].position] || { verdict: /** @type {Verdict} */ ("SKIP"), flags: 0 };
      const attributes = { class: `cell ${verdict}${flags & CLOSE_CALL ? " close" : ""}`, role: "gridcell", "aria-label": verdict };
      line.append(place(row, column, el("div", attributes, VERDICTS[verdict].letter)));
    }
    return line;
  }

  /** @type {(offset: number, length: number, total: number) => number[]} */
  const inView = (offset, length, total) => {
    const first = Math.max(0, Math.floor(offset / CELL_SIZE) - 2);
    return Array.from({ length: Math.min(total - first, Math.ceil(length / CELL_SIZE) + 4) }, (_, i) => first + i);
  };

  function draw() {
    sheet.style.width = `${nameWidth() + cases.length * CELL_SIZE}px`;
    sheet.style.height = `${headHeight + solutions.length * CELL_SIZE + 2}px`;
    const columns = inView(frame.scrollLeft, frame.clientWidth - nameWidth(), cases.length);
    const rows = inView(frame.scrollTop, frame.clientHeight - headHeight, solutions.length);
    sheet.style.setProperty("--name", `${nameWidth()}px`);
    sheet.style.setProperty("--skipped", `${(columns[0] || 0) * CELL_SIZE}px`);
    const head = el("div", { class: "row head", role: "row", "aria-rowindex": "1" }, el("div", { class: "name", role: "columnheader" }),
      ...columns.map((i) => el("div", { class: "heading", role: "columnheader", title: cases[i].name, "aria-colindex": String(i + 2) }, shortCaseName(cases[i].name))));
    head.style.height = `${headHeight}px`;
    fill(sheet, [head, ...rows.map((row) => drawRow(row, columns))]);
  }

  /** @param {typeof cursor} spot */
  function cellAt({ row, column }) {
    return cases[column] && solutions[row].cells[cases[column].position];
  }

  /** @param {typeof cursor} spot */
  function describe(spot) {
    const cell = cellAt(spot);
    const figures = cell && cell.verdict !== "SKIP" && `, ${formatTime(cell.time)}, ${formatMemory(cell.memory, Boolean(cell.flags & FLAGS.memoryIsBound))}`;
    fill(readout, [solutions[spot.row].label, cell && ` on case ${cases[spot.column].name}: ${cell.verdict}`, figures]);
  }

  function openCursor() {
    const cell = cellAt(cursor);
    if (cell) openCase(solutions[cursor.row], cell);
    else openSolution(solutions[cursor.row]);
  }

  /** @param {Event} event */
  function spotOf(event) {
    const { row, column } = /** @type {HTMLElement} */ (event.target).dataset;
    return row === undefined ? null : { row: Number(row), column: Number(column) };
  }

  /** @type {(value: number, least: number, most: number) => number} */
  const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

  /** @param {number[]} move in rows and columns */
  function moveCursor([down, right]) {
    cursor = { row: clamp(cursor.row + down, 0, solutions.length - 1), column: clamp(cursor.column + right, -1, cases.length - 1) };
    const x = cursor.column * CELL_SIZE, y = cursor.row * CELL_SIZE;
    frame.scrollLeft = clamp(frame.scrollLeft, x + CELL_SIZE + nameWidth() - frame.clientWidth, x);
    frame.scrollTop = clamp(frame.scrollTop, y + CELL_SIZE + headHeight - frame.clientHeight, y);
    describe(cursor);
    draw();
  }

  frame.addEventListener("keydown", (event) => {
    if (solutions.length === 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    /** @type {Record<string, number[]>} */
    const moves = {
      ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
      PageUp: [-20, 0], PageDown: [20, 0], Home: [0, -cursor.column], End: [0, Infinity],
    };
    if (event.key in moves) moveCursor(moves[event.key]);
    else if (event.key === "Enter" || event.key === " ") openCursor();
    else return;
    event.preventDefault();
  });
  frame.addEventListener("click", (event) => {
    const spot = spotOf(event);
    if (!spot) return;
    cursor = spot;
    draw();
    openCursor();
  });
  frame.addEventListener("mousemove", (event) => {
    const spot = spotOf(event);
    if (spot) describe(spot);
  });
  frame.addEventListener("scroll", draw);
  frame.setAttribute("aria-activedescendant", "grid-cursor");
  sheet.style.setProperty("--cell", `${CELL_SIZE}px`);

  return {
    element: el("section", "", el("h3", "", "Verdicts"), gridLegend(problem), frame, readout),
    show(shownSolutions, shownCases) {
      solutions = shownSolutions;
      cases = shownCases;
      cursor = { row: clamp(cursor.row, 0, solutions.length - 1), column: clamp(cursor.column, -1, cases.length - 1) };
      frame.setAttribute("aria-rowcount", String(solutions.length + 1));
      frame.setAttribute("aria-colcount", String(cases.length + 1));
      draw();
    },
  };
}
