// A problem's statement. The server sends it as a tree of harmless elements.
/* global el, inert, facts, textBlock, accessToken */
/* exported statementSection */
"use strict";

/**
 * Is inert but for the spaces, hyphens and marks of direction that ordinary writing has.
 * @param {string} text
 */
function proseText(text) {
  return text.replace(/[^\p{Z}\n\t\u00ad\u200b-\u200f\u2060]+/gu, (run) => inert(run));
}

/**
 * @param {Prose} prose
 * @param {string} problem
 * @param {boolean} inFormula
 * @returns {Node | string}
 */
function layOut({ tag, text = "", attributes = {}, file, children = [] }, problem, inFormula) {
  if (!tag) return proseText(text);
  const isMath = inFormula || tag === "math";
  const element = isMath ? document.createElementNS("http://www.w3.org/1998/Math/MathML", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (file) element.setAttribute(tag === "img" ? "src" : "href", `/attachment?${new URLSearchParams({ problem, name: file, token: accessToken() })}`);
  if (tag === "a") Object.assign(element, { target: "_blank", rel: "noreferrer" });
  for (const child of children) element.append(layOut(child, problem, isMath));
  return element;
}

/**
 * A browser would break a line between a formula and the brackets or the full stop around it.
 * @param {Element} formula
 */
function keepWithPunctuation(formula) {
  const { previousSibling: before, nextSibling: after } = formula;
  const unit = el("span", "unbroken");
  formula.replaceWith(unit);
  unit.append(formula);
  if (before instanceof Text) unit.prepend(before.splitText(before.data.search(/[([“«]?$/)));
  if (after instanceof Text) {
    after.splitText(after.data.search(/[^)\]”».,;:!?]|$/));
    unit.append(after);
  }
}

/** @param {Problem} problem */
function statementSection(problem) {
  const prose = el("div", "prose");
  for (const node of problem.statement || []) prose.append(layOut(node, problem.name, false));
  prose.normalize();
  prose.querySelectorAll("math:not([display])").forEach(keepWithPunctuation);
  return el("section", { class: "statement", "aria-label": "Statement" },
    el("h1", { tabindex: "-1" }, problem.name),
    facts([["kind", el("code", "", problem.kind)], ["limits", `${problem.limits}; ${problem.terms}`], ["cases", problem.cases]]),
    prose,
    ...problem.examples.flatMap(({ name, fields }) => [el("h3", "", `Example ${name}`), facts(fields.map((field) => [field.name, textBlock(field.value) || "empty"]))]));
}
