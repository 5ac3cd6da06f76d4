// Chooses the problem that is shown: with a button each, or from a menu if there are many.
/* global el, button, MANY_PROBLEMS */
/* exported problemPicker, troubleCount */
"use strict";

/** @param {Problem} problem */
function troubleCount(problem) {
  return problem.solutions.filter(({ result }) => result.fails_run || result.broken).length;
}

/**
 * @param {Problem[]} problems
 * @param {(index: number) => void} choose
 * @returns {{element: HTMLElement, mark: (index: number) => void}}
 */
function problemPicker(problems, choose) {
  const element = el("nav", { class: "controls", "aria-label": "Problems" });
  const troubles = problems.map(troubleCount).map((n) => n > 0 && ` ✗ ${n}`);
  if (problems.length <= MANY_PROBLEMS) {
    const tabs = problems.map(({ info }, i) => button("control", () => choose(i), info.name, troubles[i] && el("strong", "bad", troubles[i])));
    element.append(...tabs);
    return { element, mark: (index) => tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", String(i === index))) };
  }
  const select = el("select", "control", ...problems.map(({ info }, i) => el("option", "", info.name, troubles[i])));
  select.addEventListener("input", () => choose(select.selectedIndex));
  element.append(el("label", "", "Problem", select), el("span", "dim", `of ${problems.length}`));
  return {
    element,
    mark(index) {
      select.selectedIndex = index;
    },
  };
}
