// The side of a problem's page on which it is solved: the editor, the buttons, and the results.
/* global el, fill, button, ask, judge, recall, remember, complaint, submissionList, Draft, Editor, Outcome */
/* exported Desk */
"use strict";

/**
 * The drafts that this tab has opened. They outlive a desk, so that leaving a problem does not stop their saving.
 * @type {Map<string, Draft>}
 */
const openDrafts = new Map();

class Desk {
  /** @param {Problem} problem which has at least one language */
  constructor(problem) {
    this.problem = problem;
    /** @type {{request: string, controller: AbortController} | null} */
    this.running = null;
    /**
     * The submission that is shown in place of the draft. It has an editor of its own, which cannot be typed in.
     * @type {{language: string, editor: Editor} | null}
     */
    this.reading = null;
    this.language = el("select", { id: "language", class: "control" }, ...problem.languages.map(({ name }) => el("option", "", name)));
    const preferred = [recall(`language ${problem.key}`, "sessionStorage"), problem.language, recall("language"), "cpp"];
    /** The draft's language. The box shows another beside an old submission. */
    this.chosen = preferred.find((name) => this.offers(name)) || problem.languages[0].name;
    this.language.addEventListener("change", () => this.chooseLanguage(this.language.value));
    this.input = el("textarea", { id: "input", "aria-label": "My input", spellcheck: "false", wrap: "off", rows: "5" });
    this.input.value = recall(`input ${problem.key}`) || problem.input;
    this.input.addEventListener("input", () => remember(`input ${problem.key}`, this.input.value));
    this.drawer = el("details", "", el("summary", "", "My input"), this.input);
    /** @type {(id: string, label: string, act: () => void) => HTMLButtonElement} */
    const action = (id, label, act) => Object.assign(button("control", act, label), { id });
    this.cancel = Object.assign(action("cancel", "Cancel", () => this.stop()), { disabled: true });
    this.reset = action("reset", "Skeleton", () => this.draft().replace(this.draft().skeleton));
    const submit = action("submit", "Submit", () => this.run("submit"));
    // A double click's first submission may be over before its second click.
    submit.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), { capture: true });
    this.submission = el("div", "");
    this.source = el("div", "");
    this.replaced = el("div", "");
    this.results = el("div", { id: "outcome" });
    this.history = el("div", { id: "submissions" });
    this.element = el("section", { class: "desk", "aria-label": "Your solution" },
      el("div", "controls", el("label", "", "Language", this.language), this.reset,
        el("span", { id: "keys", class: "dim small" }, "Ctrl+Enter runs the examples, with Shift submits. Esc, then Tab, leaves the editor.")),
      this.submission, this.source,
      el("div", "controls", action("run-examples", "Run examples", () => this.run("examples")), action("run-input", "Run my input", () => this.run("input")),
        submit, this.cancel),
      this.drawer, this.replaced, this.results, this.history);
    // The page has one history. Moving the input takes its edits out of that, where they would stand before the source's.
    this.source.addEventListener("focusin", () => this.drawer.append(this.input));
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (!event.repeat) this.run(event.target === this.input ? "input" : event.shiftKey ? "submit" : "examples");
    });
    this.showDraft();
    this.listSubmissions();
  }

  /** @param {string | null} name */
  offers(name) {
    return this.problem.languages.some((language) => language.name === name);
  }

  draft() {
    const language = this.problem.languages.filter(({ name }) => name === this.chosen)[0];
    const key = `${language.name} ${this.problem.key}`;
    const draft = openDrafts.get(key) || new Draft(this.problem, language);
    openDrafts.set(key, draft);
    return draft;
  }

  showDraft() {
    this.reading = null;
    this.language.value = this.chosen;
    this.reset.disabled = false;
    fill(this.submission, []);
    this.source.hidden = false;
    // An editor that leaves the page loses its history.
    if (!this.source.contains(this.draft().element)) fill(this.source, [this.draft().element]);
    fill(this.replaced, [this.draft().replaced]);
    this.draft().refresh();
  }

  /** @param {string} name */
  chooseLanguage(name) {
    this.chosen = name;
    remember("language", name);
    remember(`language ${this.problem.key}`, name, "sessionStorage");
    this.showDraft();
  }

  /** @param {string} text */
  useInput(text) {
    this.input.value = text;
    remember(`input ${this.problem.key}`, text);
    this.drawer.open = true;
    this.input.focus();
  }

  stop() {
    if (this.running) this.running.controller.abort();
  }

  /**
   * @param {Editor} editor
   * @param {string} title
   */
  freshOutcome(editor, title) {
    const outcome = new Outcome(this.problem, editor, title, (text) => this.useInput(text));
    editor.mark([]);
    fill(this.results, [outcome.element]);
    return outcome;
  }

  /** @param {"examples" | "input" | "submit"} mode */
  async run(mode) {
    const { language, editor } = this.reading || { language: this.chosen, editor: this.draft().editor };
    await this.draft().loaded;
    const input = mode === "input" ? this.input.value.replace(/([^\n])$/, "$1\n") : "";
    const request = { problem: this.problem.name, language, source: editor.text, mode, input };
    const own = { request: JSON.stringify(request), controller: new AbortController() };
    if (this.running && this.running.request === own.request && !this.running.controller.signal.aborted) return;
    this.stop();
    this.running = own;
    const outcome = this.freshOutcome(editor, { examples: "Examples", input: "My input", submit: "Submission" }[mode]);
    this.cancel.disabled = false;
    this.drawer.open = mode === "input";
    try {
      await judge(request, own.controller.signal, (news) => outcome.hear(news));
    } catch (error) {
      outcome.stop(error);
    }
    if (this.running === own) {
      // A disabled button would drop the focus, and the shortcuts with it.
      if (document.activeElement === this.cancel) editor.area.focus();
      this.cancel.disabled = true;
      this.running = null;
    }
    if (mode === "submit") this.listSubmissions();
  }

  async listSubmissions() {
    fill(this.history, await submissionList(this.problem, (id) => this.reopen(id)));
  }

  /** @param {string} id */
  async reopen(id) {
    this.stop();
    try {
      /** @type {StoredSubmission} */
      const stored = await ask("submission", { problem: this.problem.name, id });
      const { language, source, time } = stored.submission;
      const editor = new Editor(() => {});
      editor.open(source);
      editor.area.readOnly = true;
      this.reading = { language, editor };
      this.language.value = language;
      this.reset.disabled = true;
      const edit = () => {
        this.chooseLanguage(language);
        this.draft().replace(source);
      };
      this.source.hidden = true;
      fill(this.replaced, []);
      fill(this.submission, [editor.element, el("p", { id: "reading", class: "notice" }, `This is a submission in ${language}, which cannot be edited. `,
        button("link", () => this.showDraft(), "Back to my draft"),
        this.offers(language) && el("span", "", " or ", button("link", edit, `replace my ${language} draft with it`)), ".")]);
      this.freshOutcome(editor, `Submission of ${new Date(time).toLocaleString()}`).showStored(stored);
    } catch (error) {
      fill(this.results, [complaint(error)]);
    }
  }
}
