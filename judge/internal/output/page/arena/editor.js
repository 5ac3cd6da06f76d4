// A text area with line numbers, and keys for indentation. Undo is the browser's own.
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
    this.isReplacing = false;
    this.changed = () => {
      this.mark([]);
      onChange();
    };
    // A replacement raises an event for each of its lines.
    this.area.addEventListener("input", () => this.isReplacing || this.changed());
    this.area.addEventListener("scroll", () => (this.gutter.scrollTop = this.area.scrollTop));
    this.area.addEventListener("keydown", (event) => this.press(event));
    this.area.addEventListener("beforeinput", (event) => this.type(event));
  }

  get text() {
    return this.area.value;
  }

  /**
   * Starts afresh. Taking the area out of the page makes the browser forget its history, which fits only the old text.
   * @param {string} text
   */
  open(text) {
    this.area.remove();
    this.area.value = text;
    this.element.append(this.area);
    this.area.setSelectionRange(0, 0);
    this.mark([]);
  }

  /**
   * Replaces some text as typing would. Only execCommand does that in a way that the browser can undo.
   * @param {string} text
   */
  replace(text, from = 0, to = this.text.length) {
    this.area.focus();
    if (document.activeElement !== this.area || text + this.text.slice(from, to) === "") return;
    this.area.setSelectionRange(from, to);
    this.isReplacing = true;
    document.execCommand(text ? "insertText" : "delete", false, text);
    this.isReplacing = false;
    this.changed();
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
    if (this.area.readOnly || event.isComposing) return;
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
    if (this.area.readOnly || this.isReplacing || event.isComposing) return;
    if (event.inputType.startsWith("history")) {
      // The browser's history is the whole page's, so it would edit this text from another box.
      if (document.activeElement !== this.area) event.preventDefault();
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
