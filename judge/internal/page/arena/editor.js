// A text area with line numbers and keys for indentation.
/* global el, fill */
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
    this.replacing = false;
    this.area.addEventListener("input", () => {
      this.mark([]);
      onChange();
    });
    this.area.addEventListener("scroll", () => (this.gutter.scrollTop = this.area.scrollTop));
    this.area.addEventListener("keydown", (event) => this.press(event));
    this.area.addEventListener("beforeinput", (event) => this.replacing || this.type(event));
  }

  get text() {
    return this.area.value;
  }

  /** @param {string} text */
  open(text) {
    this.area.value = text;
    this.area.setSelectionRange(0, 0);
    this.mark([]);
  }

  /**
   * Replaces some text as typing would, so that Ctrl+Z undoes it.
   * @param {string} text
   */
  replace(text, from = 0, to = this.text.length) {
    this.area.focus();
    this.area.setSelectionRange(from, to);
    this.replacing = true;
    if (!document.execCommand(text || from === to ? "insertText" : "delete", false, text)) {
      this.area.setRangeText(text, from, to, "end");
      this.area.dispatchEvent(new Event("input"));
    }
    this.replacing = false;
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
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      this.replace("\n" + before.replace(/\S.*/, "") + (/[{([:]\s*$/.test(before) ? step : ""), from, to);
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
