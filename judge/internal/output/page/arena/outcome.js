// Shows a run as it goes: its state, a grid of its cases, and one of them in full.
/* global el, fill, button, ask, complaint, VERDICTS, failed, badge, count, formatTime, formatMemory, facts, textBlock, caseDetail, compilerOutput */
/* global describeScore, groupScores, inputActions, leniencyHint */
/* exported Outcome */
"use strict";

class Outcome {
  /**
   * @param {Problem} problem
   * @param {Editor} editor
   * @param {string} title
   * @param {(text: string) => void} useInput puts a text into "My input"
   */
  constructor(problem, editor, title, useInput) {
    this.useInput = useInput;
    /** The cases that are no longer what an old submission was judged on. */
    this.changed = new Set();
    this.problem = problem;
    this.editor = editor;
    this.title = title;
    // Lines are marked only while the source is the one that was judged.
    this.source = editor.text;
    this.status = el("div", { id: "status", class: "message", role: "status" });
    this.remarks = el("div", "");
    this.grid = el("div", { id: "cases", role: "group", "aria-label": "Cases; the arrow keys move" });
    this.detail = el("div", { id: "detail" });
    this.element = el("div", "", this.status, this.remarks, this.grid, this.detail);
    /** @type {Map<string, {cell: HTMLButtonElement, result?: CaseResult}>} */
    this.cases = new Map();
    /** @type {Limits} */
    this.limits = { time_ms: 1, wall_ms: 1, memory_kib: 1 };
    /** @type {Diagnosis | undefined} */
    this.diagnosis = undefined;
    /** @type {Scoring | undefined} */
    this.scoring = undefined;
    this.judged = 0;
    this.chosen = "";
    this.concluded = false;
    this.grid.addEventListener("keydown", (event) => this.move(event));
    this.say("building…");
  }

  /**
   * @param {string} words
   * @param {Child} [lead]
   */
  say(words, lead) {
    fill(this.status, [lead, el("span", "", el("strong", "", this.title), `: ${words}`)]);
  }

  /** @param {News} news */
  hear(news) {
    if (news.ahead) this.say(`waiting behind ${count(news.ahead, "other run")}…`);
    if (news.started) {
      this.scoring = news.started.scoring;
      this.start(news.started.cases, news.started.limits);
    }
    if (news.built && this.judged === 0 && !this.concluded) this.say("running…");
    if (news.case) {
      this.record(news.case);
      this.say(`${++this.judged} of ${count(this.cases.size, "case")}…`);
    }
    if (news.result) this.conclude(news.result);
    if (news.trial) this.showTrial(news.trial);
    if (news.diagnosis) this.diagnose(news.diagnosis);
  }

  /** @param {unknown} error */
  stop(error) {
    const cancelled = error instanceof Error && error.name === "AbortError";
    if (!this.concluded) this.say(cancelled ? "cancelled" : "not judged");
    if (!cancelled) this.remarks.append(complaint(error));
  }

  /**
   * @param {{name: string}[]} cases
   * @param {Limits} limits
   */
  start(cases, limits) {
    this.limits = limits;
    this.say("building…");
    this.cases = new Map(cases.map(({ name }) => [name, { cell: button("cell", () => this.choose(name)) }]));
    fill(this.grid, [...this.cases].map(([name, { cell }], i) => {
      cell.tabIndex = i === 0 ? 0 : -1;
      cell.ariaLabel = cell.title = `case ${name}`;
      return cell;
    }));
  }

  /** @param {CaseResult} result */
  record(result) {
    const entry = this.cases.get(result.name);
    if (!entry) return;
    entry.result = result;
    if (this.changed.has(result.name)) {
      entry.cell.ariaLabel = entry.cell.title = `case ${result.name}: may have changed since`;
      fill(entry.cell, ["?"]);
      return;
    }
    entry.cell.className = `cell ${result.verdict}`;
    entry.cell.ariaLabel = entry.cell.title = `case ${result.name}: ${VERDICTS[result.verdict].meaning}`;
    fill(entry.cell, [VERDICTS[result.verdict].letter]);
  }

  /** @param {StoredSubmission} stored */
  showStored({ submission, result, scoring, changes, error }) {
    if (!result || !changes) {
      this.stop(error || "It has no report, since it was not judged to the end.");
      return;
    }
    this.scoring = scoring;
    this.changed = new Set(changes.cases);
    this.conclude(result);
    const differences = [
      changes.cases.length > 0 && `${count(changes.cases.length, "case")} may have changed, marked “?”`,
      changes.added > 0 && `${count(changes.added, "case")} added`,
      changes.terms && "the limits or the checker may have changed",
    ].filter(Boolean);
    if (submission.verdict === "SKIP") {
      this.say(`stopped after ${result.cases.filter((c) => c.verdict !== "SKIP").length} of ${count(submission.cases, "case")}, so it has no verdict`);
    } else if (differences.length > 0) {
      this.say(`it was ${result.verdict} on the problem as it was then`);
    }
    if (differences.length > 0) this.remarks.prepend(el("p", "notice caution", `Since then: ${differences.join("; ")}. Submit it again for today's verdict.`));
  }

  /** @param {Result} result */
  conclude(result) {
    const { cases, verdict } = result;
    this.concluded = true;
    if (this.cases.size !== cases.length) this.start(cases, result.limits);
    cases.forEach((c) => this.record(c));
    const most = (/** @type {"cpu_ms" | "memory_kib"} */ key) => cases.reduce((worst, c) => Math.max(worst, c[key]), 0);
    const figures = `${cases.filter((c) => c.verdict === "AC").length}/${cases.length} passed, ${formatTime(most("cpu_ms"))}, ${formatMemory(most("memory_kib"))}`;
    const score = result.score === undefined ? "" : `, score ${describeScore(result, this.scoring)}`;
    this.say(cases.length > 0 ? `${result.message || VERDICTS[verdict].meaning}; ${figures}${score}` : result.message || "", badge(verdict));
    fill(this.remarks, [groupScores(result, this.scoring), ...(result.notes || []).map((note) => el("p", "notice caution", note))]);
    this.showCompiler(result.compiler_output, verdict);
    const shown = this.chosen || (cases.find((c) => failed(c.verdict)) || { name: "" }).name;
    if (shown) {
      this.choose(shown);
      this.reveal(shown);
    }
    if (result.diagnosis) this.diagnose(result.diagnosis);
  }

  /**
   * Scrolls the grid to a case. scrollIntoView would move the page too, under someone who is typing.
   * @param {string} name
   */
  reveal(name) {
    const entry = this.cases.get(name);
    if (entry) this.grid.scrollTop = entry.cell.offsetTop - this.grid.offsetTop - this.grid.clientHeight / 2;
  }

  /**
   * @param {string | undefined} output
   * @param {Verdict} verdict
   */
  showCompiler(output, verdict) {
    if (!output) return;
    /** @type {number[]} */
    const lines = [];
    const block = compilerOutput("");
    // Every second piece is a place in the source.
    fill(block, output.split(/(\bsolution\.\w+(?::|", line )\d+)/).map((piece, i) => {
      if (i % 2 === 0) return piece;
      lines.push(Number(piece.replace(/.*\D/, "")));
      return this.link(piece, lines[lines.length - 1]);
    }));
    this.remarks.append(verdict === "CE" || verdict === "JE" ? block : el("details", "", el("summary", "dim", "The compiler's warnings"), block));
    if (verdict === "CE") this.mark(lines);
  }

  /**
   * @param {string} label
   * @param {number} line
   */
  link(label, line) {
    return button("link", () => this.editor.goTo(line), label);
  }

  /** @param {number[]} lines */
  mark(lines) {
    if (this.editor.text === this.source) this.editor.mark(lines);
  }

  /** @param {Crash | undefined} crash */
  crashNotice(crash) {
    if (!crash) return undefined;
    const frames = crash.frames || [];
    const isOwn = (/** @type {{file: string}} */ frame) => frame.file.startsWith("solution.");
    this.mark(frames.filter(isOwn).slice(0, 1).map((frame) => frame.line));
    return el("div", "notice bad crash", el("strong", "", crash.cause), ...frames.map((frame) =>
      el("div", "", isOwn(frame) ? this.link(`line ${frame.line}`, frame.line) : `${frame.file}:${frame.line}`, " ", el("code", "", frame.source))));
  }

  /** @param {Diagnosis} diagnosis */
  diagnose(diagnosis) {
    this.diagnosis = diagnosis;
    if (this.chosen === diagnosis.case) this.choose(this.chosen);
    else if (this.cases.size === 0) this.remarks.append(this.crashNotice(diagnosis.crash) || el("p", "dim", diagnosis.note));
  }

  /** @param {string} name */
  async choose(name) {
    this.chosen = name;
    for (const [other, { cell }] of this.cases) {
      cell.tabIndex = other === name ? 0 : -1;
      cell.ariaPressed = String(other === name);
    }
    const { result } = this.cases.get(name) || {};
    const diagnosis = this.diagnosis && this.diagnosis.case === name ? this.diagnosis : { crash: undefined, note: "" };
    let shown = result;
    /** @type {Child} */
    let extra = diagnosis.note && el("p", "dim", diagnosis.note);
    const isCurrent = !this.changed.has(name);
    if (!isCurrent) {
      extra = el("p", "notice caution", `This case may have been changed or removed. As it was then, its verdict was ${result && result.verdict}.`);
      shown = result && result.detail && result;
    } else if (!result || !result.detail) {
      // A pass keeps no evidence, so its case comes from the archive.
      try {
        /** @type {Field[]} */
        const input = await ask("case", { problem: this.problem.name, case: name });
        if (result && result.verdict !== "SKIP") shown = { ...result, detail: { input } };
        else extra = facts(input.map((field) => [field.name, textBlock(field.value)]));
      } catch (error) {
        extra = complaint(error);
      }
    }
    if (this.chosen !== name) return;
    const ownCrash = result && result.detail && result.detail.crash;
    fill(this.detail, [
      el("h3", "", `Case ${name}`), isCurrent && this.problem.has_inputs && inputActions(this.problem, name, this.useInput),
      this.crashNotice(diagnosis.crash || ownCrash),
      shown && caseDetail(shown, this.limits, this.problem.is_class), extra,
    ]);
  }

  /** @param {KeyboardEvent} event */
  move(event) {
    const cells = [...this.cases.values()].map(({ cell }) => cell);
    const at = cells.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const row = getComputedStyle(this.grid).gridTemplateColumns.split(" ").length;
    /** @type {Record<string, number>} */
    const targets = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - row, ArrowDown: at + row, Home: 0, End: cells.length - 1 };
    if (!(event.key in targets)) return;
    event.preventDefault();
    const next = cells[targets[event.key]];
    if (!next) return;
    next.focus();
    next.click();
  }

  /** @param {Trial} trial */
  showTrial(trial) {
    const { result } = trial;
    this.concluded = true;
    if (result.verdict === "CE") {
      this.say(result.message || "", badge("CE"));
      this.showCompiler(trial.compiler_output, "CE");
      return;
    }
    const onlyRan = result.verdict === "AC" && !trial.compared;
    // On an input that the problem does not allow, neither passing nor failing says anything of the solution.
    const unjudged = Boolean(trial.invalid) || onlyRan;
    let words = result.message || VERDICTS[result.verdict].meaning;
    if (trial.invalid) words = `the input is not valid, so there is no verdict${result.verdict === "AC" ? "" : ` (${words})`}`;
    else if (unjudged) words = "it ran, with no answer to compare with";
    this.say(`${words}; ${formatTime(result.cpu_ms)}, ${formatMemory(result.memory_kib, result.memory_is_bound)}`, !unjudged && badge(result.verdict));
    const detail = result.detail || { input: null };
    fill(this.remarks, [trial.invalid, trial.fault, !unjudged && leniencyHint(result)].map((note) => note && el("p", "notice caution", note)));
    const expected = textBlock(trial.answer) || "nothing";
    const noOutput = !detail.transcript && "nothing";
    fill(this.detail, [this.crashNotice(detail.crash), facts([
      ["expected", trial.reference && expected],
      [trial.reference ? "got" : "output", textBlock(trial.output || detail.got) || noOutput],
      ["exchange", textBlock(detail.transcript)],
      [this.problem.is_class ? "printed" : "stderr", textBlock(detail.stderr)],
    ])]);
  }
}
