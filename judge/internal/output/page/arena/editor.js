// A text area with line numbers, keys for indentation, and its own history.
/* global el, fill, UndoHistory */
/* exported Editor */
"use strict";

class Editor {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.area = el("textarea", {
      id: "source", "aria-label": "Source", "aria-describedby": "keys", spellcheck: "false", wrap: "off", autocapitalize: "off", autocomplete: "off",
    });
    this.gutter = el("div", { class: "gutter", "aria-hidden": "true" });
    this.element = el("div", "editor", this.gutter, this.area);
    /** @type {Set<number>} */
    this.marked = new Set();
    this.tabLeaves = false;
    this.onChange = onChange;
    this.history = new UndoHistory("");
    this.area.addEventListener("input", (event) => this.changed(/** @type {InputEvent} */ (event).inputType));
    this.area.addEventListener("scroll", () => (this.gutter.scrollTop = this.area.scrollTop));
    this.area.addEventListener("keydown", (event) => this.press(event));
    this.area.addEventListener("beforeinput", (event) => this.type(event));
  }

  get text() {
    return this.area.value;
  }

  /**
   * @param {string} text
   * @param {string | null} [earlier] what Ctrl+Z goes back to
   */
  open(text, earlier = null) {
    this.area.value = text;
    this.area.setSelectionRange(0, 0);
    this.history = new UndoHistory(earlier === null ? this.text : earlier);
    if (earlier !== null) this.history.record(this.text, 0, "replace");
    this.mark([]);
  }

  /** @param {string} kind of edit */
  changed(kind) {
    this.history.record(this.text, this.area.selectionEnd, kind);
    this.mark([]);
    this.onChange();
  }

  /** @param {-1 | 1} direction back to undo, and forward to redo */
  travel(direction) {
    const state = this.history.step(direction);
    if (!state) return;
    const { scrollTop } = this.area;
    this.area.value = state.text;
    this.area.setSelectionRange(state.caret, state.caret);
    this.area.scrollTop = scrollTop;
    this.mark([]);
    this.onChange();
  }

  /**
   * Replaces some text as typing would, so that Ctrl+Z undoes it.
   * @param {string} text
   */
  replace(text, from = 0, to = this.text.length) {
    this.area.setRangeText(text, from, to, "end");
    this.changed("replace");
  }

  showCaret() {
    const { area } = this;
    const bottom = (this.text.slice(0, area.selectionEnd).split("\n").length + 1) * parseFloat(getComputedStyle(area).lineHeight);
    area.scrollTo(0, Math.max(area.scrollTop, bottom - area.clientHeight));
  }

  /** @param {number[]} lines to be shown as faulty */
  mark(lines) {
    const count = this.text.split("\n").length;
    if (count === this.gutter.childElementCount && lines.length + this.marked.size === 0) return;
    this.marked = new Set(lines);
    fill(this.gutter, Array.from({ length: count }, (_, i) => el("div", this.marked.has(i + 1) ? "faulty" : "", String(i + 1))));
    this.gutter.scrollTop = this.area.scrollTop;
  }

  /** @param {number} line */
  goTo(line) {
    const lines = this.text.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.area.focus();
    this.area.setSelectionRange(start, start + (lines[line - 1] || "").length);
    this.area.scrollTop = (line - 4) * parseFloat(getComputedStyle(this.area).lineHeight);
  }

  /** Where the selection is, what comes before it on its line, and one step of indentation. */
  caret() {
    const { selectionStart: from, selectionEnd: to } = this.area;
    const start = from === 0 ? 0 : this.text.lastIndexOf("\n", from - 1) + 1;
    return { from, to, start, before: this.text.slice(start, from), step: /^\t/m.test(this.text) ? "\t" : "    " };
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (this.area.readOnly) return;
    const letter = event.key.toLowerCase();
    const isCommand = event.ctrlKey || event.metaKey;
    const isUndoOrRedo = letter === "z" || letter === "y";
    if (isCommand && !event.altKey && isUndoOrRedo) {
      event.preventDefault();
      this.travel(letter === "y" || event.shiftKey ? 1 : -1);
    }
    const leaves = this.tabLeaves;
    if (event.key !== "Shift") this.tabLeaves = event.key === "Escape";
    if (event.key !== "Tab" || leaves || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const { from, to, start, step } = this.caret();
    if (from === to && !event.shiftKey) this.replace(step, from, to);
    else this.shift(start, to, event.shiftKey ? "" : step);
  }

  /** @param {InputEvent} event */
  type(event) {
    const { from, to, before, step } = this.caret();
    if (this.area.readOnly) return;
    if (event.inputType.startsWith("history")) {
      // The browser's history is the whole page's, so it would edit this text from another box.
      event.preventDefault();
      if (document.activeElement === this.area) this.travel(event.inputType === "historyUndo" ? -1 : 1);
    } else if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      this.replace("\n" + before.replace(/\S.*/, "") + (/[{([:]\s*$/.test(before) ? step : ""), from, to);
      this.showCaret();
    } else if (event.inputType === "insertText" && event.data === "}" && before.trim() === "" && before.endsWith(step)) {
      event.preventDefault();
      this.replace("}", from - step.length, to);
    }
  }

  /**
   * Indents whole lines by a step, or without one takes a step away.
   * @param {number} start of a line
   * @param {number} to
   * @param {string} step
   */
  shift(start, to, step) {
    const caret = this.area.selectionStart === to;
    const last = !caret && this.text[to - 1] === "\n" ? to - 1 : to;
    const end = (this.text + "\n").indexOf("\n", last);
    const old = this.text.slice(start, end);
    const shifted = step ? old.replace(/^(?=.)/gm, step) : old.replace(/^(\t| {1,4})/gm, "");
    if (shifted === old) return;
    this.replace(shifted, start, end);
    const moved = Math.max(start, to + shifted.length - old.length);
    this.area.setSelectionRange(caret ? moved : start, caret ? moved : start + shifted.length);
  }
}
