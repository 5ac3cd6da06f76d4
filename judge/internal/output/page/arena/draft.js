// The draft of one problem in one language: its own editor, and its saving on the server.
// What the server does not have yet is also kept in the browser, so that closing the page or the server loses nothing.
/* global el, fill, button, send, ask, complaint, Backup, Editor */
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
    this.editor = new Editor(() => this.edited());
    this.editor.area.readOnly = true;
    this.notice = el("div", { id: "draft-notice" });
    this.replacedList = el("div", "");
    this.replaced = el("details", { id: "replaced" }, el("summary", "", "Replaced drafts"), this.replacedList);
    this.replaced.addEventListener("toggle", () => this.listReplaced());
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
    this.editor.open(text);
    this.editor.area.readOnly = false;
    this.base = unsaved ? unsaved.base : stored;
    if (unsaved) {
      this.sent = unsaved.sent;
      this.edited();
    }
  }

  /**
   * @param {string} source
   * @param {boolean} onlyKeeps whether it goes straight among the replaced drafts
   * @returns {Promise<string>} the draft that the server then has
   */
  async put(source, onlyKeeps) {
    const body = JSON.stringify({ ...this.address, source, replaces: this.base, only_keeps: onlyKeeps });
    return (await (await send("/api/draft", { method: "PUT", body })).json()).source;
  }

  /**
   * Replaces the whole text, once the server has kept the old one.
   * @param {string} text
   */
  async replace(text) {
    await this.loaded;
    try {
      for (let kept = text; this.editor.text !== kept; ) {
        kept = this.editor.text;
        if (kept !== this.skeleton && kept !== "") await this.put(kept, true);
      }
    } catch (error) {
      fill(this.notice, [el("p", "notice caution", "The draft was not replaced, since the server could not keep it."), complaint(error)]);
      return;
    }
    this.editor.replace(text);
    this.listReplaced();
  }

  async listReplaced() {
    if (!this.replaced.open) return;
    try {
      /** @type {{time: string, source: string}[]} */
      const all = await ask("replaced", this.address);
      const items = all.map(({ time, source }) => el("div", "",
        `${new Date(time).toLocaleString()} `, button("link", () => this.replace(source), "Restore"), el("pre", "block", source)));
      fill(this.replacedList, items.length > 0 ? items : [el("p", "dim", "None so far.")]);
    } catch (error) {
      fill(this.replacedList, [complaint(error)]);
    }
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
    if (this.busy || !this.unsaved) return;
    this.busy = true;
    const source = this.editor.text, sentEarlier = this.sent;
    this.sent = source;
    this.backUp();
    try {
      const stored = await this.put(source, false);
      if (stored === source || stored === sentEarlier) this.settle(stored);
      // If more has been typed meanwhile, that is sent first, and kept too.
      else if (source === this.editor.text) this.giveWayTo(stored);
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
  giveWayTo(stored) {
    // This also takes the focus away, so that the rest of a word does not land in the newer text.
    this.editor.open(stored);
    this.settle(stored);
    fill(this.notice, [el("p", { class: "notice caution", role: "alert" },
      "Another tab has saved a newer draft, which is shown now. This tab's text is the first of the replaced drafts.")]);
    this.replaced.open = true;
    this.listReplaced();
  }

  /** Saves what is unsaved, or else takes up what another tab has saved. */
  async refresh() {
    await this.loaded;
    if (this.unsaved) return this.save();
    const { base } = this;
    const stored = await this.fetchStored().catch(() => null);
    if (stored === null || stored === base || this.unsaved || this.base !== base) return;
    const hadFocus = document.activeElement === this.editor.area;
    this.base = stored;
    this.editor.open(stored);
    if (hadFocus) this.editor.area.focus();
  }
}
