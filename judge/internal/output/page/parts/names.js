// Shows long names so that, where there is too little room, only the parts that they share are cut.
/* global el */
/* exported nameFitter, textWidth */
"use strict";

/** A name of up to this many letters is shown in one piece. */
const SHORT_NAME = 10;
/** The most letters of a word that are kept on each side of a letter that differs. */
const KEPT_CONTEXT = 5;
/** Cutting a part with fewer letters than this would save no room. */
const SHORTEST_CUT = 5;

/**
 * Estimates a text's width in Latin letters. Those of East Asian scripts are twice as wide.
 * @param {string} text
 */
function textWidth(text) {
  return [...text].reduce((width, letter) => width + (letter >= "\u2e80" ? 2 : 1), 0);
}

/**
 * Finds, for each name, the positions of the letters at which it first differs from some other name.
 * @param {string[]} names
 */
function differingPositions(names) {
  /** @type {Map<string, number[]>} */
  const positions = new Map();
  const pending = [{ group: [...new Set(names)].map((name) => [...name]), found: /** @type {number[]} */ ([]) }];
  for (const { group, found } of pending) {
    if (group.length <= 1) {
      group.forEach((letters) => positions.set(letters.join(""), found));
      continue;
    }
    let at = found.length > 0 ? found[found.length - 1] + 1 : 0;
    while (group.every((letters) => letters[at] === group[0][at])) at++;
    /** @type {Map<string, string[][]>} */
    const byLetter = new Map(group.map((letters) => [letters[at], []]));
    for (const letters of group) /** @type {string[][]} */ (byLetter.get(letters[at])).push(letters);
    for (const part of byLetter.values()) pending.push({ group: part, found: [...found, at] });
  }
  return positions;
}

/**
 * Marks each of some letters, and those around it that belong to the same word or number.
 * @param {string[]} letters
 * @param {number[]} positions
 */
function wordsAt(letters, positions) {
  const kept = letters.map(() => false);
  /** @param {number} i */
  const inWord = (i) => /[A-Za-z\d]/.test(letters[i] || "") || /^\d\.\d$/.test(letters.slice(i - 1, i + 2).join(""));
  for (const position of positions) {
    // A name that another name continues differs at its end.
    const at = Math.min(position, letters.length - 1);
    kept[at] = true;
    for (const step of [-1, 1]) {
      for (let n = 1; n <= KEPT_CONTEXT; n++) {
        const isNextLetter = step > 0 && n === 1 && at + 1 < letters.length;
        if (!inWord(at + step * n) && !isNextLetter) break;
        kept[at + step * n] = true;
      }
    }
  }
  return kept;
}

/**
 * Returns a function that draws one of a set of names. The browser does the cutting, so a name fits any width.
 * @param {string[]} names
 * @returns {(name: string) => HTMLElement}
 */
function nameFitter(names) {
  /** @type {Map<string, number[]> | undefined} */
  let positions;
  return (name) => {
    const letters = [...name];
    if (textWidth(name) <= SHORT_NAME) return el("span", "fit", name);
    positions = positions || differingPositions(names);
    // A name with nothing to be told from keeps its end, which is a path's file.
    const kept = wordsAt(letters, names.length > 1 ? positions.get(name) || [] : [letters.length]);
    const parts = [];
    for (let start = 0, end = 1; start < letters.length; end++) {
      if (kept[end] === kept[start]) continue;
      const text = letters.slice(start, end).join("");
      parts.push(el("span", kept[start] || textWidth(text) < SHORTEST_CUT ? "kept" : "shared", text));
      start = end;
    }
    return el("span", "fit", ...parts);
  };
}
