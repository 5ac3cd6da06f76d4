// The list of problems, a problem's statement, and the way between them.
/* global el, fill, ask, complaint, badge, facts, textBlock, Desk */
"use strict";

/** @type {Desk | null} */
let desk = null;
let visits = 0;

/**
 * @param {Prose} prose
 * @returns {Child}
 */
function layOut(prose) {
  if (typeof prose === "string") return prose;
  return el(prose.tag, prose.href ? { href: prose.href, target: "_blank", rel: "noreferrer" } : {}, ...prose.children.map(layOut));
}

/** @param {Problem} problem */
function statement(problem) {
  return el("section", { class: "statement", "aria-label": "Statement" },
    el("h1", { tabindex: "-1" }, problem.name),
    facts([["kind", el("code", "", problem.kind)], ["limits", `${problem.limits}; ${problem.terms}`], ["cases", problem.cases]]),
    el("div", "prose", ...problem.statement.map(layOut)),
    ...problem.examples.flatMap(({ name, fields }) => [el("h3", "", `Example ${name}`), facts(fields.map((field) => [field.name, textBlock(field.value) || "empty"]))]));
}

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
      [place, content] = [problem.title, [el("div", "sides", statement(problem), sitAt(new Desk(problem)))]];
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
// Problems may have been added, as by Competitive Companion in another tab.
document.addEventListener("visibilitychange", () => !desk && !document.hidden && visit());
// Classes in later files of the bundle do not exist until all of it has run.
addEventListener("DOMContentLoaded", visit);
