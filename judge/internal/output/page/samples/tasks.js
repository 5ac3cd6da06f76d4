// The grid of tasks by files, and the dialog that shows their samples.
/* global el, fill, button, badge, count, showDialog, searchBox, menu, detailOf, isJudged, shareOf */
/* exported taskGrid */
"use strict";

const ROWS_AT_ONCE = 100;
const MOST_CHIPS = 200;

/**
 * @param {Sample[]} siblings the samples of one task in one file
 * @param {Sample} sample
 * @param {string} file
 */
async function openSample(siblings, sample, file) {
  const { place, code, message } = await detailOf(sample);
  const at = siblings.indexOf(sample);
  /** @type {(label: string, target: Sample | undefined) => HTMLButtonElement} */
  const step = (label, target) => Object.assign(button("control", () => target && openSample(siblings, target, file), label), { disabled: !target });
  const first = Math.max(0, at - MOST_CHIPS / 2);
  const chips = siblings.slice(first, first + MOST_CHIPS).map((other) => {
    const chip = button("chip", () => openSample(siblings, other, file), badge(other.verdict));
    chip.setAttribute("aria-pressed", String(other === sample));
    return chip;
  });
  const hasSiblings = siblings.length > 1;
  showDialog([`${sample.task} in ${file}`], hasSiblings ? [step("Previous", siblings[at - 1]), step("Next", siblings[at + 1])] : [], [
    hasSiblings && el("div", "chips", ...chips),
    el("div", "message", badge(sample.verdict), el("pre", "", message || "it passed")),
    el("pre", "block code", code),
    el("p", "dim small", place),
  ]);
}

/**
 * @param {Sample[]} samples
 * @param {string} file
 * @param {string} failure the one to open first, or ""
 */
function taskCell(samples, file, failure) {
  if (samples.length === 0) return el("td", "dim", "none");
  const passed = samples.filter((sample) => sample.passed).length;
  const shown = samples.find((sample) => failure && sample.failure === failure) || samples.find((sample) => !sample.passed) || samples[0];
  const tone = !samples.every(isJudged) ? "JE" : passed === samples.length ? "AC" : passed > 0 ? "some" : "none";
  const label = samples.length === 1 ? shown.verdict : `${passed}/${samples.length}`;
  return el("td", "", button(`tile ${tone}`, () => openSample(samples, shown, file), label));
}

/**
 * @param {Task[]} tasks
 * @param {string[]} files
 * @param {string[]} failures
 * @param {(name: string) => HTMLElement} fit
 */
function taskGrid(tasks, files, failures, fit) {
  /** @type {Record<string, (shares: number[]) => boolean>} */
  const filters = {
    "All tasks": () => true,
    "With a failure": (shares) => shares.some((share) => share < 1),
    "Never passed": (shares) => shares.every((share) => share === 0),
    "Where the files differ": (shares) => shares.some((share) => share !== shares[0]),
  };
  const search = searchBox("find-task", "Find a task");
  const filter = menu("which-tasks", "Tasks", Object.keys(filters).slice(0, files.length > 1 ? 4 : 3));
  const cause = menu("cause", "Failure", ["Any failure", ...failures]);
  const body = el("tbody", "");
  const foot = el("p", "cut small");

  /** @param {number} most */
  function draw(most) {
    const failure = failures[cause.selectedIndex - 1] || "";
    const words = search.value.toLowerCase();
    /** @param {Task} task */
    const hasFailure = (task) => !failure || task.cells.some((cell) => cell.some((sample) => sample.failure === failure));
    const found = tasks.filter((task) => task.name.toLowerCase().includes(words) && filters[filter.value](task.cells.map(shareOf)) && hasFailure(task));
    const shown = found.slice(0, most);
    fill(body, shown.map((task) => el("tr", "", el("td", "names", el("div", "prose", task.name)),
      ...task.cells.map((cell, i) => taskCell(cell, files[i], failure)))));
    fill(foot, [el("span", "dim", `Showing ${shown.length} of ${count(found.length, "task")}. `),
      found.length > most && button("link", () => draw(most + 4 * ROWS_AT_ONCE), "Show more")]);
  }

  for (const control of [search, filter, cause]) control.addEventListener("input", () => draw(ROWS_AT_ONCE));
  draw(ROWS_AT_ONCE);
  const head = el("tr", "", el("th", "names", "Task"), ...files.map((file) => el("th", { title: file }, fit(file))));
  const element = el("section", "", el("h2", "", "Tasks"), el("div", "controls", search, filter, cause),
    el("div", "frame", el("table", { id: "tasks" }, el("thead", "", head), body)), foot);
  return {
    element,
    /** @param {string} failure */
    showFailure(failure) {
      cause.selectedIndex = failures.indexOf(failure) + 1;
      cause.dispatchEvent(new Event("input"));
      element.scrollIntoView();
    },
  };
}
