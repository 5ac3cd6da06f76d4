// Shows verdicts, figures, cases and compiler output, from the JSON report's shapes.
/* global el */
/* exported leniencyHint, VERDICTS, failed, badge, count, formatTime, formatMemory, formatScore, describeScore, groupScores, facts, textBlock, caseDetail, compilerOutput */
"use strict";

/**
 * The letter tells verdicts apart where there is no room for a name, and no colour.
 * @type {Record<Verdict, {letter: string, meaning: string}>}
 */
const VERDICTS = {
  AC: { letter: "·", meaning: "accepted" },
  WA: { letter: "W", meaning: "wrong answer" },
  TLE: { letter: "T", meaning: "time limit exceeded" },
  MLE: { letter: "M", meaning: "memory limit exceeded" },
  OLE: { letter: "O", meaning: "output limit exceeded" },
  RE: { letter: "R", meaning: "runtime error" },
  CE: { letter: "C", meaning: "compile error" },
  JE: { letter: "J", meaning: "the judge or the data is at fault" },
  SKIP: { letter: "–", meaning: "not run" },
};

/** @param {Verdict} verdict */
function failed(verdict) {
  return verdict !== "AC" && verdict !== "SKIP";
}

/** @param {Verdict} verdict */
function badge(verdict) {
  return el("span", { class: `badge ${verdict}`, title: VERDICTS[verdict].meaning }, verdict);
}

/**
 * @param {number} n
 * @param {string} noun
 */
function count(n, noun) {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} ms */
function formatTime(ms) {
  if (ms < 999.5) return `${ms.toFixed(ms < 9.95 ? 1 : 0)} ms`;
  return `${(ms / 1000).toFixed(2)} s`;
}

/**
 * @param {number} kib
 * @param {boolean} [isBound] whether the true figure may be lower
 */
function formatMemory(kib, isBound) {
  return `${isBound ? "≤" : ""}${(kib / 1024).toFixed(kib < 100 * 1024 ? 1 : 0)} MB`;
}

/**
 * Keeps 12 significant digits, which hides the error of adding scores up, and whole numbers in full.
 * @param {number} score
 */
function formatScore(score) {
  return String(Number.isInteger(score) || Math.abs(score) >= 1e12 ? score : Number(score.toPrecision(12)));
}

/**
 * @param {Scores} result
 * @param {Scoring | undefined} scoring
 */
function describeScore(result, scoring) {
  if (result.score === undefined || !scoring) return "";
  const full = scoring.groups.reduce((sum, group) => sum + (group.points === undefined ? NaN : group.points), 0);
  return formatScore(result.score) + (Number.isNaN(full) ? "" : `/${formatScore(full)}`);
}

/**
 * @param {Scores} result
 * @param {Scoring | undefined} scoring
 */
function groupScores(result, scoring) {
  if (!scoring || !result.groups || result.groups.length < 2) return null;
  return el("ul", "plain", ...result.groups.map((group, i) => {
    const { points } = scoring.groups[i];
    const full = points === undefined ? "" : `/${formatScore(points)}`;
    return el("li", "", `${group.name}: `, group.unscored ? "no score" : formatScore(group.score) + full,
      group.blocked && el("span", "dim", ` (needs ${group.blocked})`));
  }));
}

/**
 * Lists labelled values, and leaves out the empty ones.
 * @param {[string, Child][]} pairs
 */
function facts(pairs) {
  return el("dl", "facts", ...pairs.flatMap(([label, value]) => (value ? [el("dt", "", label), el("dd", "", value)] : [])));
}

/**
 * @param {string} label
 * @param {string} used
 * @param {string} limit
 * @param {number} share of the limit
 */
function gauge(label, used, limit, share) {
  const bar = el("span", share > 1 ? "over" : "");
  bar.style.width = `${Math.min(100, 100 * share)}%`;
  return el("div", "gauge", el("div", "dim", label), el("strong", "", used), el("span", "dim", ` of ${limit}`), el("div", "bar", bar));
}

/** @param {string | undefined} text */
function textBlock(text) {
  return text && el("pre", "block", text);
}

/** @param {DiffLine[]} lines */
function diffBlock(lines) {
  const rows = lines.map(({ side, line, text }) => {
    const sign = side === "expected" ? "−" : side === "got" ? "+" : "";
    return el("div", `line ${side}`, el("span", "dim", String(line)), el("b", "", sign), el("pre", "", text));
  });
  return el("div", "", el("div", "diff block", ...rows), el("div", "dim small", "− expected, + got"));
}

/** @param {Run[]} runs */
function runList(runs) {
  return el("ol", "plain", ...runs.map((run) => el("li", "", badge(run.verdict), ` ${formatTime(run.cpu_ms)}, ${formatMemory(run.memory_kib)}`,
    run.superseded && el("span", "dim", " (in doubt; run again alone)"))));
}

/** @param {CaseResult} c */
function leniencyHint({ passes_with: { ignore_case, tolerance } = {} }) {
  if (ignore_case) return "it would pass if upper and lower case were equal";
  return tolerance ? `it would pass with a tolerance of ${tolerance.toExponential()}` : "";
}

/**
 * Shows all that is known of one solution on one case.
 * @param {CaseResult} c
 * @param {Limits} limits
 * @param {boolean} isClass whether stderr holds the solution's stdout too
 * @param {string} [again] the command that runs the case alone
 */
function caseDetail(c, limits, isClass, again) {
  const summary = el("div", "message", badge(c.verdict), el("pre", "", c.message || VERDICTS[c.verdict].meaning));
  if (c.verdict === "SKIP") return el("div", "case", summary);
  const remarks = [
    c.near_miss && "near a limit",
    c.borderline && "borderline: it might pass another time",
    c.unstable && "its verdict varies",
    leniencyHint(c),
    c.cached && "reused from an earlier run",
  ].filter(Boolean);
  const detail = c.detail || { input: null };
  /** @type {[string, Child][]} */
  const input = (detail.input || []).map((field) => [field.name, textBlock(field.value) || el("span", "dim", "empty")]);
  return el("div", "case", summary,
    el("div", "gauges",
      gauge("CPU time", formatTime(c.cpu_ms), formatTime(limits.time_ms), c.cpu_ms / limits.time_ms),
      gauge("Wall time", formatTime(c.wall_ms), formatTime(limits.wall_ms), c.wall_ms / limits.wall_ms),
      gauge("Memory", formatMemory(c.memory_kib, c.memory_is_bound), formatMemory(limits.memory_kib), c.memory_kib / limits.memory_kib)),
    facts([
      ["note", remarks.join("; ")],
      ["mark", c.mark && (c.mark.unit === "share" ? `${formatScore(100 * c.mark.value)}%` : `${formatScore(c.mark.value)} points`)],
      ...input,
      ["expected", textBlock(detail.expected)],
      ["got", textBlock(detail.got)],
      ["diff", detail.diff && detail.diff.length > 0 && diffBlock(detail.diff)],
      ["output", textBlock(detail.output)],
      ["exchange", textBlock(detail.transcript)],
      [isClass ? "printed" : "stderr", textBlock(detail.stderr)],
      ["crash", textBlock(detail.trace)],
      ["runs", c.runs && runList(c.runs)],
    ]),
    failed(c.verdict) && !c.detail && el("p", "dim",
      "No input or output was kept: a report has them for a solution's first 100 failures only. ",
      again && el("span", "", "This command shows them: ", el("code", "", again))));
}

/**
 * Keeps long lines whole, since a compiler's carets point into the line above.
 * @param {string} text
 */
function compilerOutput(text) {
  return el("pre", "block compiler", text);
}
