// Reads what samples.go has written.
/* global DecompressionStream */
/* exported readSamples, detailOf, isJudged, shareOf */
"use strict";

let chunkSize = 1;

/** @returns {{summary: ScoreSummary, samples: Sample[], tasks: Task[]}} */
function readSamples() {
  const [data] = JSON.parse(/** @type {HTMLElement} */ (document.getElementById("data-samples")).textContent || "");
  chunkSize = data.chunk_size;
  /** @type {Map<string, Task>} */
  const tasks = new Map();
  /** @type {number[][]} */
  const index = data.index || [];
  const samples = index.map(([file, task, passed, verdict, cause], number) => {
    const isPartial = data.texts[verdict] === "AC";
    const failure = isPartial ? "partial marks" : `${data.texts[verdict]} ${data.texts[cause]}`.trim();
    return { number, file, task: data.texts[task], passed: passed === 1, verdict: data.texts[verdict], failure: passed ? "" : failure };
  });
  for (const sample of samples) {
    const task = tasks.get(sample.task) || { name: sample.task, cells: data.summary.scores.map(() => []) };
    task.cells[sample.file].push(sample);
    tasks.set(sample.task, task);
  }
  return { summary: data.summary, samples, tasks: [...tasks.values()] };
}

/** @param {Sample} sample */
async function detailOf({ number }) {
  const encoded = document.querySelectorAll("script.chunk")[Math.floor(number / chunkSize)].textContent || "";
  const packed = new Blob([Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0))]);
  /** @type {string[][]} */
  const chunk = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const [place, code, message] = chunk[number % chunkSize];
  return { place, code, message };
}

/** @param {Sample} sample */
function isJudged({ verdict }) {
  return verdict !== "JE" && verdict !== "SKIP";
}

/**
 * Gives the share of some samples that pass. With no samples, it is 0.
 * @param {Sample[]} samples
 */
function shareOf(samples) {
  return samples.filter((sample) => sample.passed).length / Math.max(1, samples.length);
}
