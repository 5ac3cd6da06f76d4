// The side of a problem's page on which it is solved: the draft, the buttons, and past submissions.
/* global el, fill, button, ask, judge, recall, remember, complaint, badge, formatScore, Editor, Outcome */
/* exported Desk */
"use strict";

class Desk {
  /** @param {Problem} problem */
  constructor(problem) {
    this.problem = problem;
    /** @type {AbortController | null} */
    this.running = null;
    this.unsaved = el("p", { class: "notice caution", hidden: "hidden" }, "The browser cannot keep this draft; a reload would lose it.");
    // What was last typed. The editor differs from it while it shows a submission.
    this.draft = "";
    this.editor = new Editor(() => this.keepDraft(this.editor.text));
    this.language = el("select", { id: "language", class: "control" }, ...problem.languages.map(({ name }) => el("option", "", name)));
    this.language.value = [recall(`language ${problem.key}`), recall("language"), "cpp"].find((name) => this.speaks(name)) || problem.languages[0].name;
    this.language.addEventListener("change", () => this.openDraft());
    this.input = el("textarea", { id: "input", "aria-label": "My input", spellcheck: "false", wrap: "off", rows: "5" });
    this.input.value = recall(`input ${problem.key}`) || problem.input;
    this.input.addEventListener("input", () => remember(`input ${problem.key}`, this.input.value));
    this.drawer = el("details", "", el("summary", "", "My input"), this.input);
    const action = (/** @type {string} */ id, /** @type {string} */ label, /** @type {() => void} */ act) => Object.assign(button("control", act, label), { id });
    this.cancel = Object.assign(action("cancel", "Cancel", () => this.stop()), { disabled: true });
    this.results = el("div", { id: "outcome" });
    this.history = el("div", { id: "submissions" });
    this.element = el("section", { class: "desk", "aria-label": "Your solution" },
      el("div", "controls", el("label", "", "Language", this.language), action("reset", "Skeleton", () => this.editor.replace(this.skeleton())),
        el("span", { id: "keys", class: "dim small" }, "Ctrl+Enter runs the examples, with Shift submits. Esc, then Tab, leaves the editor.")),
      this.editor.element, this.unsaved,
      el("div", "controls", action("run-examples", "Run examples", () => this.run("examples")), action("run-input", "Run my input", () => this.run("input")),
        action("submit", "Submit", () => this.run("submit")), this.cancel),
      this.drawer, this.results, this.history);
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.run(event.target === this.input ? "input" : event.shiftKey ? "submit" : "examples");
    });
    this.openDraft();
    this.listSubmissions();
  }

  /** @param {string | null} name */
  speaks(name) {
    return this.problem.languages.some((language) => language.name === name);
  }

  skeleton() {
    return this.problem.languages[this.language.selectedIndex].skeleton;
  }

  draftKey() {
    return `draft ${this.language.value} ${this.problem.key}`;
  }

  /** @param {string} text */
  keepDraft(text) {
    this.draft = text;
    this.unsaved.hidden = remember(this.draftKey(), text);
  }

  openDraft() {
    const draft = recall(this.draftKey());
    this.draft = draft === null ? this.skeleton() : draft;
    this.editor.open(this.draft);
    remember("language", this.language.value);
    remember(`language ${this.problem.key}`, this.language.value);
  }

  stop() {
    if (this.running) this.running.abort();
  }

  /** @param {string} title */
  freshOutcome(title) {
    const outcome = new Outcome(this.problem, this.editor, title);
    this.editor.mark([]);
    fill(this.results, [outcome.element]);
    return outcome;
  }

  /** @param {"examples" | "input" | "submit"} mode */
  async run(mode) {
    this.stop();
    const own = (this.running = new AbortController());
    const outcome = this.freshOutcome({ examples: "Examples", input: "My input", submit: "Submission" }[mode]);
    this.cancel.disabled = false;
    this.drawer.open = mode === "input";
    const input = mode === "input" ? this.input.value.replace(/([^\n])$/, "$1\n") : "";
    try {
      await judge({ problem: this.problem.name, language: this.language.value, source: this.editor.text, mode, input }, own.signal, (news) => outcome.hear(news));
    } catch (error) {
      outcome.stop(error);
    }
    if (this.running === own) {
      // A disabled button would drop the focus, and the shortcuts with it.
      if (document.activeElement === this.cancel) this.editor.area.focus();
      this.cancel.disabled = true;
    }
    if (mode === "submit") this.listSubmissions();
  }

  async listSubmissions() {
    try {
      /** @type {{submissions: Submission[], faults: string[] | null}} */
      const { submissions, faults } = await ask("submissions", { problem: this.problem.name });
      const scored = submissions.some((s) => s.score !== undefined);
      const rows = submissions.map((s) => el("tr", "",
        el("td", "", button("link", () => this.reopen(s.id), new Date(s.time).toLocaleString())), el("td", "", s.language),
        el("td", "", s.verdict === "SKIP" ? el("span", "dim", "unfinished") : badge(s.verdict)), el("td", "number", s.cases > 0 && `${s.passed}/${s.cases}`),
        scored && el("td", "number", s.score !== undefined && formatScore(s.score))));
      const head = el("tr", "", el("th", "", "When"), el("th", "", "Language"), el("th", "", "Verdict"), el("th", "number", "Passed"),
        scored && el("th", "number", "Score"));
      fill(this.history, [
        rows.length > 0 && el("h3", "", "Submissions"), rows.length > 0 && el("div", "frame", el("table", "", el("thead", "", head), el("tbody", "", ...rows))),
        ...(faults || []).map(complaint),
      ]);
    } catch (error) {
      fill(this.history, [complaint(error)]);
    }
  }

  /** @param {string} id */
  async reopen(id) {
    this.stop();
    try {
      /** @type {{submission: Submission, result?: Result, scoring?: Scoring, error?: string}} */
      const { submission, result, scoring, error } = await ask("submission", { id });
      if (this.speaks(submission.language) && this.language.value !== submission.language) {
        this.language.value = submission.language;
        this.openDraft();
      }
      const { draft } = this;
      this.editor.replace(submission.source);
      this.keepDraft(draft);
      this.editor.area.setSelectionRange(0, 0);
      this.editor.area.scrollTo(0, 0);
      const outcome = this.freshOutcome(`Submission of ${new Date(submission.time).toLocaleString()}`);
      outcome.scoring = scoring;
      if (result) outcome.conclude(result);
      else outcome.stop(error || "It has no report, since it was not judged to the end.");
      if (draft !== this.editor.text && draft !== this.skeleton()) this.offerBack(draft);
    } catch (error) {
      fill(this.results, [complaint(error)]);
    }
  }

  /** @param {string} draft whose place in the editor a submission has taken */
  offerBack(draft) {
    const notice = el("p", "notice caution", "Editing this replaces your draft. ", button("link", () => {
      this.editor.replace(draft);
      notice.remove();
    }, "Put the draft back"));
    this.results.prepend(notice);
  }
}
