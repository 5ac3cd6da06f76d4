// One text's past states, for undo and redo. A browser keeps one history for a whole page, which would mix the drafts.
/* exported UndoHistory */
"use strict";

class UndoHistory {
  /** @param {string} text */
  constructor(text) {
    this.states = [{ text, caret: 0 }];
    this.at = 0;
    this.lastKind = "";
    this.lastTime = 0;
  }

  /**
   * Adds a state. Single characters that are typed or deleted without a pause make one step.
   * @param {string} text
   * @param {number} caret
   * @param {string} kind of edit
   */
  record(text, caret, kind) {
    const mostStates = 500, pauseMs = 700;
    const isKey = Math.abs(text.length - this.states[this.at].text.length) === 1 && kind !== "replace";
    const continues = isKey && kind === this.lastKind && Date.now() - this.lastTime < pauseMs;
    this.states.length = continues ? this.at : this.at + 1;
    this.states = [...this.states.slice(-mostStates), { text, caret }];
    this.at = this.states.length - 1;
    this.lastKind = isKey ? kind : "";
    this.lastTime = Date.now();
  }

  /** @param {-1 | 1} direction */
  step(direction) {
    const state = this.states[this.at + direction];
    if (state) this.at += direction;
    this.lastKind = "";
    return state;
  }
}
