// A draft's unsaved text, kept in the browser. Each page has a backup of its own, so that no tab overwrites another's.
/* global recall, remember */
/* exported Backup */
"use strict";

class Backup {
  /** @param {string} draft names the problem and the language */
  constructor(draft) {
    this.draft = draft;
    this.prefix = `unsaved ${draft}\n`;
    this.key = this.prefix + Math.random();
  }

  /** @param {Unsaved | null} unsaved null once the server has it */
  write(unsaved) {
    remember(this.key, unsaved && JSON.stringify(unsaved));
  }

  /**
   * Takes over what an earlier page left unsaved: this tab's, or else another's. Any further one waits for the next page.
   * @returns {Unsaved | null}
   */
  adopt() {
    // Earlier releases kept a draft's bare text under this key.
    const oldKey = `draft ${this.draft}`;
    const candidates = [recall(this.prefix, "sessionStorage") || "", ...this.storedKeys(), oldKey];
    remember(this.prefix, this.key, "sessionStorage");
    for (const key of candidates) {
      const stored = recall(key);
      if (stored === null) continue;
      const unsaved = key === oldKey ? { text: stored, base: null, sent: null } : JSON.parse(stored);
      this.write(unsaved);
      if (recall(this.key) !== null) remember(key, null);
      return unsaved;
    }
    return null;
  }

  storedKeys() {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    } catch {
      return [];
    }
  }
}
