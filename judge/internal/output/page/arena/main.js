// The list of problems, and the way between it and a problem's page.
/* global el, fill, ask, complaint, badge, statementSection, followNews, Desk */
"use strict";

/** @type {Desk | null} */
let desk = null;
let visits = 0;

/** @param {ProblemSummary[]} problems */
function problemList(problems) {
  const rows = problems.map((p) => el("tr", "",
    el("td", "", el("a", { href: `#${encodeURIComponent(p.name)}` }, p.name)), el("td", "", p.verdict && badge(p.verdict)),
    el("td", "", p.limits), el("td", "kind", el("code", "", p.kind))));
  return el("section", "list", el("h1", { tabindex: "-1" }, "Problems"), el("div", "frame", el("table", "",
    el("thead", "", el("tr", "", el("th", "", "Problem"), el("th", "", "Verdict"), el("th", "", "Limits"), el("th", "kind", "Kind"))), el("tbody", "", ...rows))));
}

/** @param {Desk | null} next */
function sitAt(next) {
  if (desk) desk.stop();
  desk = next;
  return next && next.element;
}

async function visit() {
  const own = ++visits;
  sitAt(null);
  let place = "";
  /** @type {Child[]} */
  let content;
  try {
    const name = decodeURIComponent(location.hash.slice(1));
    document.title = name ? `${name} – Gavel` : "Gavel";
    if (name) {
      /** @type {Problem} */
      const problem = await ask("problem", { problem: name });
      if (own !== visits) return;
      const side = problem.languages.length > 0 ? sitAt(new Desk(problem)) : complaint("No language for this problem is installed; see gavel doctor.");
      [place, content] = [problem.title, [el("div", "sides", statementSection(problem), side)]];
    } else {
      /** @type {{title: string, problems: ProblemSummary[]}} */
      const { title, problems } = await ask("problems", {});
      [place, content] = [title, [problemList(problems)]];
    }
  } catch (error) {
    content = [complaint(error)];
  }
  if (own !== visits) return;
  fill(/** @type {Element} */ (document.querySelector("header")), [el("strong", "", "Gavel"), el("a", { href: "#" }, "Problems"), el("span", "dim", place)]);
  const heading = fill(/** @type {Element} */ (document.querySelector("main")), content).querySelector("h1");
  if (heading) heading.focus({ preventScroll: true });
}

addEventListener("hashchange", visit);
// Problems may have been added, and a draft edited, while this tab was not in use.
document.addEventListener("visibilitychange", () => !location.hash.slice(1) && !document.hidden && visit());
addEventListener("focus", () => desk && desk.draft().refresh());
// Classes in later files of the bundle do not exist until all of it has run.
addEventListener("DOMContentLoaded", () => {
  visit();
  followNews(/** @type {HTMLElement} */ (document.getElementById("news")), () => !location.hash.slice(1) && visit());
});
