// Compares a solution with another, or with the best of the others, case by case.
/* global el, fill, button, badge, count, menu, sortableTable, solutionLink, caseLink, openCase */
/* global measuresOf, pairUp, leadPlot, formatLead, describeNoise */
/* exported comparison */
"use strict";

/**
 * @param {Measure} measure
 * @param {Cell} cell
 */
function figureOrVerdict(measure, cell) {
  return cell.verdict === "AC" ? measure.format(measure.of(cell)) : cell.verdict;
}

/**
 * @param {() => Measure} measure gives the one that is chosen
 * @returns {Column<Pair>[]}
 */
function pairColumns(measure) {
  /** @type {(title: string, side: (pair: Pair) => [Solution, Cell]) => Column<Pair>} */
  const figures = (title, side) => ({
    title, numeric: true,
    key: (pair) => (side(pair)[1].verdict === "AC" ? measure().of(side(pair)[1]) : undefined),
    show(pair) {
      const [solution, cell] = side(pair);
      return button("link", () => openCase(solution, cell), cell.verdict === "AC" ? figureOrVerdict(measure(), cell) : badge(cell.verdict));
    },
  });
  const outcomes = [["bad", "▼ loses"], ["dim", "level"], ["good", "▲ wins"]];
  return [
    { title: "Result", key: (p) => 2 * p.outcome + p.lead, show: (p) => el("span", outcomes[p.outcome + 1][0], outcomes[p.outcome + 1][1]) },
    { title: "Case", isName: true, key: (p) => p.own.position, show: (p) => caseLink(p.solution, p.own) },
    figures("Its own", (p) => [p.solution, p.own]),
    figures("The rival's", (p) => [p.rival, p.other]),
    { title: "Lead", numeric: true, key: (p) => p.lead, show: (p) => (p.byVerdict ? "–" : formatLead(p.lead)) },
    { title: "Rival", key: (p) => p.rival.label, show: (p) => solutionLink(p.rival) },
  ];
}

/** @param {Measure} measure */
function explainLeads({ title, lowerWins, noise, format }) {
  return `${title}: ${lowerWins ? "lower" : "higher"} wins. A lead is the gap as a share of the larger figure, and “×” marks a failure.` +
    (noise ? ` A gap under ${100 * noise.share}% or ${format(noise.least)} may be noise, and counts as level.` : "");
}

/**
 * @param {Problem} problem
 * @returns {Panel[]} none, unless two solutions ran
 */
function comparison(problem) {
  const solutions = problem.solutions.filter((s) => s.ran.length > 0);
  if (solutions.length < 2) return [];
  const labels = solutions.map((s) => s.label);
  const measures = measuresOf(problem);
  const ownMenu = menu("compare-solution", "Solution to compare", labels);
  const rivalMenu = menu("compare-rival", "Its rival", ["the best of the others", ...labels]);
  const measureMenu = menu("compare-by", "Figure to compare", measures.map((m) => m.title));
  const controls = el("div", "controls", ownMenu, "against", rivalMenu, "by", measureMenu);
  const summary = el("p", { id: "compare-summary", role: "status" });
  const note = el("p", "dim small");
  const plot = el("div", { id: "leads" });
  const chosenMeasure = () => measures[measureMenu.selectedIndex];
  const table = sortableTable("pairs", "case", pairColumns(chosenMeasure), []);
  /** @type {Case[]} */
  let cases = [];

  function draw() {
    const measure = chosenMeasure();
    const solution = solutions[ownMenu.selectedIndex];
    const rivals = rivalMenu.selectedIndex === 0 ? solutions.filter((s) => s !== solution) : [solutions[rivalMenu.selectedIndex - 1]];
    const pairs = pairUp(measure, solution, rivals, cases);
    const [losses, levels, wins] = [-1, 0, 1].map((outcome) => pairs.filter((pair) => pair.outcome === outcome).length);
    fill(summary, [el("strong", "", solution.label), ` loses on ${count(losses, "case")}, wins on ${wins} and is level on ${levels}.`,
      pairs.length < cases.length && ` Left out: ${count(cases.length - pairs.length, "case")} that one side did not run.`,
      rivals.length === 1 && describeNoise(measure, pairs)]);
    fill(note, [explainLeads(measure)]);
    /** @param {Pair} p */
    const describe = (p) => `${p.name}: ${figureOrVerdict(measure, p.own)} against ${figureOrVerdict(measure, p.other)} of ${p.rival.label}`;
    fill(plot, [pairs.length > 0 && leadPlot(pairs, plot.clientWidth, describe)]);
    table.show(pairs);
  }

  controls.addEventListener("input", draw);
  return [{
    element: el("section", { id: "compare" }, el("h3", "", "Case by case"), controls, summary, plot, note, table.element),
    show(_, shownCases) {
      cases = shownCases;
      draw();
    },
  }];
}
