// The grid of verdicts. Only the cells in view exist, so its size costs nothing.
/* global el, fill, VERDICTS, textWidth, cellLook, describeCell, gridLegend, openCase, openSolution */
/* exported verdictGrid */
"use strict";

const CELL_SIZE = 20;
const GROUP_BAND_HEIGHT = 18;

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
  const longestCase = problem.cases.reduce((most, c) => Math.max(most, textWidth(c.name)), 2);
  const longestLabel = problem.solutions.reduce((most, s) => Math.max(most, textWidth(s.label)), 8);
  const hasGroups = problem.cases.some((c) => c.group !== problem.cases[0].group);
  const headHeight = 12 + 7 * Math.min(longestCase, 18) + (hasGroups ? GROUP_BAND_HEIGHT : 0);
  const sheet = el("div", { class: "sheet", role: "rowgroup" });
  const frame = el("div", { id: "grid", class: "frame", role: "grid", tabindex: "0", "aria-label": "Verdicts by solution and case" }, sheet);
  const readout = el("p", "readout dim small", "Click a cell, or move with the arrow keys and press Enter.");
  const extent = el("p", { id: "grid-extent", class: "dim small" });
  const nameWidth = () => Math.round(Math.min(20 + 7.5 * longestLabel, 280, 0.5 * window.innerWidth));
  /** @param {number} column */
  const startsGroup = (column) => column > 0 && cases[column].group !== cases[column - 1].group;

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
      place(row, -1, el("div", { class: "name", role: "rowheader", title: label }, problem.fitLabel(label))));
    line.style.top = `${headHeight + row * CELL_SIZE}px`;
    if (cells.length === 0) {
      line.append(place(row, 0, el("div", { class: "unrun", role: "gridcell" }, `${result.verdict}: ${result.message || VERDICTS[result.verdict].meaning}`)));
      return line;
    }
    for (const column of columns) {
      const cell = cells[cases[column].position];
      const { classes, sign } = cellLook(cell);
      const attributes = { class: startsGroup(column) ? `${classes} boundary` : classes, role: "gridcell", "aria-label": cell ? cell.verdict : "SKIP" };
      line.append(place(row, column, el("div", attributes, sign)));
    }
    return line;
  }

  /**
   * Names the group above each run of its cases.
   * @param {number[]} columns
   */
  function drawGroupBand(columns) {
    const starts = columns.filter((column) => column === columns[0] || startsGroup(column));
    return el("div", "band", ...starts.map((start, i) => {
      const label = el("div", { class: startsGroup(start) ? "boundary" : "", title: cases[start].group }, el("span", "", cases[start].group));
      label.style.width = `${((starts[i + 1] || columns[0] + columns.length) - start) * CELL_SIZE}px`;
      return label;
    }));
  }

  /** @param {number[]} columns */
  function drawHead(columns) {
    const headings = columns.map((i) => el("div", {
      class: startsGroup(i) ? "heading boundary" : "heading", role: "columnheader", title: cases[i].name, "aria-colindex": String(i + 2),
    }, problem.fitCase(cases[i].name)));
    const head = el("div", { class: hasGroups ? "row head grouped" : "row head", role: "row", "aria-rowindex": "1" },
      el("div", { class: "name", role: "columnheader" }), ...headings, hasGroups && drawGroupBand(columns));
    head.style.height = `${headHeight}px`;
    return head;
  }

  /**
   * Says which rows or columns are in view, unless all are.
   * @type {(plural: string, offset: number, length: number, total: number) => string}
   */
  const rangeInView = (plural, offset, length, total) => {
    const first = Math.round(offset / CELL_SIZE) + 1, last = Math.min(total, Math.round((offset + length) / CELL_SIZE));
    return first > 1 || last < total ? `${plural} ${first}–${last} of ${total}` : "";
  };

  /** @type {(offset: number, length: number, total: number) => number[]} */
  const inView = (offset, length, total) => {
    const first = Math.max(0, Math.floor(offset / CELL_SIZE) - 2);
    return Array.from({ length: Math.min(total - first, Math.ceil(length / CELL_SIZE) + 4) }, (_, i) => first + i);
  };

  function draw() {
    sheet.style.width = `${nameWidth() + cases.length * CELL_SIZE}px`;
    sheet.style.height = `${headHeight + solutions.length * CELL_SIZE + 2}px`;
    const width = frame.clientWidth - nameWidth(), height = frame.clientHeight - headHeight;
    const columns = inView(frame.scrollLeft, width, cases.length);
    const rows = inView(frame.scrollTop, height, solutions.length);
    const ranges = [
      rangeInView("solutions", frame.scrollTop, height, solutions.length), rangeInView("cases", frame.scrollLeft, width, cases.length),
    ].filter(Boolean);
    fill(extent, [ranges.length > 0 && `Showing ${ranges.join(" and ")}. Scroll for the rest.`]);
    sheet.style.setProperty("--name", `${nameWidth()}px`);
    sheet.style.setProperty("--skipped", `${(columns[0] || 0) * CELL_SIZE}px`);
    fill(sheet, [drawHead(columns), ...rows.map((row) => drawRow(row, columns))]);
  }

  /** @param {typeof cursor} spot */
  function cellAt({ row, column }) {
    return cases[column] && solutions[row].cells[cases[column].position];
  }

  /** @param {typeof cursor} spot */
  function describe(spot) {
    const cell = cellAt(spot);
    fill(readout, [solutions[spot.row].label, cell && ` on case ${cases[spot.column].name}: ${describeCell(cell)}`]);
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
    if (!spot) return;
    describe(spot);
    /** @type {HTMLElement} */ (event.target).title = readout.textContent || "";
  });
  frame.addEventListener("scroll", draw);
  frame.setAttribute("aria-activedescendant", "grid-cursor");
  sheet.style.setProperty("--cell", `${CELL_SIZE}px`);
  sheet.style.setProperty("--band", `${GROUP_BAND_HEIGHT}px`);

  return {
    element: el("section", "", el("h3", "", problem.hasMarks ? "Scores against the best" : "Verdicts"), gridLegend(problem), frame, extent, readout),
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
