// The list of a problem's past submissions.
/* global el, ask, button, complaint, badge, formatScore */
/* exported submissionList */
"use strict";

/**
 * @param {Problem} problem
 * @param {(id: string) => void} open
 * @returns {Promise<Child[]>}
 */
async function submissionList(problem, open) {
  try {
    /** @type {{submissions: Submission[], faults: string[] | null}} */
    const { submissions, faults } = await ask("submissions", { problem: problem.name });
    const scored = submissions.some((s) => s.score !== undefined);
    const rows = submissions.map((s) => el("tr", "",
      el("td", "", button("link", () => open(s.id), new Date(s.time).toLocaleString())), el("td", "", s.language),
      el("td", "", s.verdict === "SKIP" ? el("span", "dim", "unfinished") : badge(s.verdict)), el("td", "number", s.cases > 0 && `${s.passed}/${s.cases}`),
      scored && el("td", "number", s.score !== undefined && formatScore(s.score))));
    const head = el("tr", "", el("th", "", "When"), el("th", "", "Language"), el("th", "", "Verdict"), el("th", "number", "Passed"),
      scored && el("th", "number", "Score"));
    return [
      rows.length > 0 && el("h3", "", "Submissions"), rows.length > 0 && el("div", "frame", el("table", "", el("thead", "", head), el("tbody", "", ...rows))),
      ...(faults || []).map(complaint),
    ];
  } catch (error) {
    return [complaint(error)];
  }
}
