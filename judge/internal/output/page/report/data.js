// Reads the blocks that data.go writes.
/* global failed, nameFitter */
/* exported FLAGS, readReport, unpackCase */
"use strict";

const FLAGS = { cached: 1, memoryIsBound: 2, nearMiss: 4, borderline: 8, unstable: 16 };

/** @param {string} name */
function readBlock(name) {
  return JSON.parse(String(/** @type {HTMLElement} */ (document.getElementById(`data-${name}`)).textContent));
}

/**
 * The bulk of a large report, so it is not parsed until a case is opened.
 * @type {string[] | undefined}
 */
let texts;

/** @param {number} [number] */
function textAt(number) {
  return (texts = texts || /** @type {string[]} */ (readBlock("texts")))[number || 0];
}

function readReport() {
  /** @type {PackedReport} */
  const report = readBlock("report")[0];
  /** @type {Result[]} */
  const results = readBlock("results");
  const problems = report.problems.map((info, i) => arrangeProblem(info, report.ranking.boards[i], results.filter((r) => r.problem === info.name)));
  return { report, problems };
}

/**
 * @param {ProblemInfo} info
 * @param {Board} board
 * @param {Result[]} results
 */
function arrangeProblem(info, board, results) {
  const cases = info.cases.map(({ name, group = "" }, position) => ({ position, name, group, failures: 0, slowest: 0 }));
  const byName = new Map(results.map((r) => [r.solution, r]));
  const folders = sharedFolders(results.map((r) => r.solution));
  /** @type {Problem} */
  const problem = {
    info, board, solutions: [], cases: [], hasMarks: false,
    solutionsByName: new Map(),
    positions: new Map(cases.map((c) => [c.name, c.position])),
    fitLabel: nameFitter(results.map((r) => r.solution.slice(folders.length))),
    fitCase: nameFitter(cases.map((c) => c.name)),
  };
  for (const row of board.rows) {
    const result = /** @type {Result} */ (byName.get(row.solution));
    result.verdict = result.verdict || "SKIP";
    /** @type {Solution} */
    const solution = { problem, result, row, label: row.solution.slice(folders.length), cells: [], ran: [] };
    for (const [position, verdict, time, wall, memory, flags, extra] of result.cases) {
      /** @type {Cell} */
      const cell = { position, verdict: verdict || "SKIP", time, wall, memory, flags, extra };
      if (extra && extra.s) {
        const [points, best, share] = extra.s;
        cell.score = { points, best, share };
        problem.hasMarks = true;
      }
      solution.cells[position] = cell;
      if (cell.verdict !== "SKIP") solution.ran.push(cell);
      if (failed(cell.verdict)) cases[position].failures++;
      cases[position].slowest = Math.max(cases[position].slowest, time);
    }
    problem.solutions.push(solution);
    problem.solutionsByName.set(row.solution, solution);
  }
  // A shard's problems list the cases of the other shards too.
  problem.cases = cases.filter((c) => problem.solutions.some((s) => s.cells[c.position]));
  return problem;
}

/**
 * A lone solution keeps its whole path, any part of which may say whose it is.
 * @param {string[]} paths
 */
function sharedFolders(paths) {
  // The name of a stored run follows " @ ", and its slashes are not the solution's.
  let shared = paths.length > 1 ? paths[0].split(" @ ")[0] + "/" : "";
  while (shared && !paths.every((path) => path.startsWith(shared))) shared = shared.replace(/[^/]*\/$/, "");
  return shared;
}

/**
 * Restores a case to its shape in the JSON report.
 * @param {Problem} problem
 * @param {Cell} cell
 * @returns {CaseResult}
 */
function unpackCase(problem, cell) {
  const extra = cell.extra || {};
  return {
    name: problem.info.cases[cell.position].name,
    verdict: cell.verdict,
    cpu_ms: extra.r ? extra.c || 0 : cell.time,
    wall_ms: cell.wall,
    memory_kib: cell.memory,
    cached: Boolean(cell.flags & FLAGS.cached),
    memory_is_bound: Boolean(cell.flags & FLAGS.memoryIsBound),
    near_miss: Boolean(cell.flags & FLAGS.nearMiss),
    borderline: Boolean(cell.flags & FLAGS.borderline),
    unstable: Boolean(cell.flags & FLAGS.unstable),
    message: textAt(extra.m),
    mark: extra.k,
    passes_with: extra.p,
    runs: extra.r && extra.r.map(([verdict, cpu_ms, wall_ms, memory_kib, superseded]) => ({ verdict, cpu_ms, wall_ms, memory_kib, superseded: superseded > 0 })),
    detail: extra.d && unpackDetail(extra.d),
  };
}

/**
 * @param {NonNullable<PackedExtra["d"]>} packed
 * @returns {Detail}
 */
function unpackDetail(packed) {
  const [expected, got, transcript, output, stderr, trace] = packed.t.map(textAt);
  const input = (packed.i || []).map(([name, value]) => ({ name: textAt(name), value: textAt(value) }));
  const diff = (packed.d || []).map(([side, line, text]) => ({ side: textAt(side), line, text: textAt(text) }));
  return { input, expected, got, diff, transcript, output, stderr, trace };
}
