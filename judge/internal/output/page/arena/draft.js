// The draft of one problem in one language: its own editor, and its saving on the server.
// What the server does not have yet is also kept in the browser, so that closing the page or the server loses nothing.
/* global el, fill, button, send, ask, recall, remember, Backup, Editor */
/* exported Draft */
"use strict";

class Draft {
  /**
   * @param {Problem} problem
   * @param {{name: string, skeleton: string}} language
   */
  constructor(problem, language) {
    this.address = { problem: problem.name, language: language.name };
    this.skeleton = language.skeleton;
    this.backup = new Backup(`${language.name} ${problem.key}`);
    this.replacedKey = `replaced ${language.name} ${problem.key}`;
    /**
     * The server's text that this draft was edited from, or null if the server had none.
     * @type {string | null}
     */
    this.base = null;
    /**
     * The text that was last sent. The server may have it, even if no answer came.
     * @type {string | null}
     */
    this.sent = null;
    this.unsaved = false;
    this.busy = false;
    this.inConflict = false;
    this.editor = new Editor(() => this.edited());
    this.editor.area.readOnly = true;
    this.notice = el("div", { id: "draft-notice" });
    this.element = el("div", "", this.editor.element, this.notice);
    this.loaded = this.load();
  }

  /** @returns {Promise<string | null>} */
  async fetchStored() {
    return /** @type {{source: string | null}} */ (await ask("draft", this.address)).source;
  }

  async load() {
    // If the server does not answer, saving finds out later what it has.
    const stored = await this.fetchStored().catch((error) => {
      this.warn(error);
      return null;
    });
    const unsaved = this.backup.adopt();
    const text = unsaved ? unsaved.text : stored === null ? this.skeleton : stored;
    this.editor.open(text, recall(this.replacedKey, "sessionStorage"));
    this.editor.area.readOnly = false;
    this.base = unsaved ? unsaved.base : stored;
    if (unsaved) {
      this.sent = unsaved.sent;
      this.edited();
    }
  }

  /**
   * Replaces the whole text. Ctrl+Z undoes that, even after a reload.
   * @param {string} text
   */
  async replace(text) {
    await this.loaded;
    if (text !== this.editor.text) remember(this.replacedKey, this.editor.text, "sessionStorage");
    this.editor.replace(text);
    this.editor.area.focus();
  }

  edited() {
    this.unsaved = true;
    this.backUp();
    this.save();
  }

  backUp() {
    this.backup.write(this.unsaved ? { text: this.editor.text, base: this.base, sent: this.sent } : null);
  }

  async save() {
    if (this.busy || this.inConflict || !this.unsaved) return;
    this.busy = true;
    const source = this.editor.text, sentEarlier = this.sent;
    this.sent = source;
    this.backUp();
    try {
      const response = await send("/api/draft", { method: "PUT", body: JSON.stringify({ ...this.address, source, replaces: this.base }) });
      /** @type {{source: string}} */
      const { source: stored } = await response.json();
      if (stored === source || stored === sentEarlier) this.settle(stored);
      else this.offerChoice(stored);
    } catch (error) {
      this.warn(error);
      return;
    } finally {
      this.busy = false;
    }
    this.save();
  }

  /** @param {string} stored the server's text, which this draft now follows from */
  settle(stored) {
    this.base = stored;
    this.inConflict = false;
    this.unsaved = stored !== this.editor.text;
    fill(this.notice, []);
    this.backUp();
  }

  /** @param {unknown} error */
  warn(error) {
    const reason = error instanceof Error ? error.message : String(error);
    fill(this.notice, [el("p", "notice caution", `The server does not have this draft. ${reason} `,
      "This browser keeps it for a server on this port; for another port, copy the text. ", button("link", () => this.refresh(), "Try again"))]);
  }

  /** @param {string} stored what another tab has saved */
  offerChoice(stored) {
    this.inConflict = true;
    /** @param {string} text */
    const choose = (text) => {
      this.settle(stored);
      // Both texts enter the history, so Ctrl+Z brings back the one that was not chosen.
      this.busy = true;
      this.editor.replace(stored);
      this.busy = false;
      if (text !== stored) this.editor.replace(text);
      else this.save();
      this.editor.area.focus();
    };
    fill(this.notice, [el("p", { class: "notice caution", role: "alert" }, "Another tab has saved a different draft, so this one is not saved. ",
      button("link", () => choose(stored), "Use the other draft"), " or ", button("link", () => choose(this.editor.text), "keep this one"),
      ". Ctrl+Z undoes either.")]);
  }

  /** Saves what is unsaved, or else takes up what another tab has saved. */
  async refresh() {
    await this.loaded;
    if (this.unsaved) return this.save();
    const { base } = this;
    const stored = await this.fetchStored().catch(() => null);
    if (stored === null || stored === base || this.unsaved || this.base !== base) return;
    this.base = stored;
    this.editor.replace(stored);
  }
}
