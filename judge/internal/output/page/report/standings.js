// The standings: each solver across the problems.
/* global el, nameLink, formatPlace, sortableTable, nameFitter */
/* exported standingsSection, MANY_PROBLEMS */
"use strict";

/** Above this, problems are too many for a column or a button each. */
const MANY_PROBLEMS = 12;

/**
 * Shows a solver's place on a board. Tied rows passed equally many cases, so the place tells whether it passed them all.
 * @param {Board} board
 * @param {number} place 0 if it has no solution
 */
function placeOn(board, place) {
  const row = board.rows.find((r) => r.place === place);
  if (!row) return el("span", "dim", "–");
  return row.passed < row.cases ? el("span", { class: "bad", title: `passed ${row.passed} of ${row.cases}` }, `✗ ${place}`) : String(place);
}

/**
 * @param {string} title
 * @param {(standing: Standing) => number} figure
 * @param {number} decimals
 * @returns {Column<Standing>}
 */
function standingColumn(title, figure, decimals) {
  return { title, numeric: true, largestFirst: true, key: figure, show: (s) => figure(s).toFixed(decimals) };
}

/**
 * @param {PackedReport} report
 * @param {(index: number) => void} goToProblem
 */
function standingsSection({ ranking: { boards, standings }, standings_order, has_winner, entrants = [] }, goToProblem) {
  if (!standings) return null;
  const fitSolver = nameFitter(standings.map((s) => s.solver));
  const fitProblem = nameFitter(boards.map((board) => board.problem));
  /** @type {Column<Standing>[]} */
  const columns = [
    { title: "Place", numeric: true, key: (s) => s.place, show: formatPlace },
    { title: "Solver", isName: true, key: (s) => s.solver, show: (s) => el("span", { title: s.solver }, fitSolver(s.solver)) },
    standingColumn("Solved", (s) => s.solved, 0),
    standingColumn("Points", (s) => s.points, 3),
  ];
  const key = "“✗” marks a place at which a case was not passed.";
  /** @type {(note: string, ...more: Child[]) => HTMLElement} */
  const section = (note, ...more) => el("section", "", el("h2", "", "Standings"), el("p", "dim", `Ordered by ${standings_order}. ${note}`),
    sortableTable("standings", "solver", columns, standings).element,
    el("ul", { id: "entrant-notes", class: "plain dim" }, ...entrants.map(({ name, notes }) => notes && el("li", "", `${name}: ${notes.join("; ")}.`))),
    ...more);

  if (boards.length <= MANY_PROBLEMS) {
    boards.forEach((board, i) => columns.push({
      title: board.problem, heading: fitProblem(board.problem), numeric: true,
      key: (s) => s.places[i] || undefined, show: (s) => placeOn(board, s.places[i]),
    }));
    return section(`Under each problem is the solver's place on it. ${key}`);
  }

  columns.push(
    standingColumn("Entered", (s) => s.places.filter((place) => place > 0).length, 0),
    standingColumn("First places", (s) => s.places.filter((place, i) => place === 1 && has_winner[i]).length, 0));
  /** @type {Column<number>[]} */
  const byProblem = [{
    title: "Problem", isName: true, key: (i) => i,
    show: (i) => nameLink(fitProblem(boards[i].problem), () => goToProblem(i)),
  }];
  for (const { solver, places } of standings) {
    byProblem.push({
      title: solver, heading: fitSolver(solver), numeric: true, largestFirst: true,
      key: (i) => places[i] || undefined, show: (i) => placeOn(boards[i], places[i]),
    });
  }
  return section(`There are ${boards.length} problems.`,
    el("h3", "", "Places by problem"), el("p", "dim", `Sort by a solver to see its worst places. ${key}`),
    sortableTable("places", "problem", byProblem, [...boards.keys()]).element);
}
