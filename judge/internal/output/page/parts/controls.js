// The controls of filters and menus. Each keeps its value over a reload.
/* global el, keepChoice */
/* exported searchBox, menu, checkbox */
"use strict";

/**
 * @param {string} id
 * @param {string} label
 */
function searchBox(id, label) {
  return keepChoice(el("input", { id, type: "search", class: "control", placeholder: label, "aria-label": label, size: "11" }));
}

/**
 * @param {string} id
 * @param {string} label
 * @param {string[]} options
 * @param {number} [initial] the index of the option that is chosen at first
 */
function menu(id, label, options, initial = 0) {
  const select = el("select", { id, class: "control", "aria-label": label }, ...options.map((option) => el("option", "", option)));
  select.selectedIndex = initial;
  return keepChoice(select);
}

/** @param {string} id */
function checkbox(id) {
  return keepChoice(el("input", { id, type: "checkbox" }));
}
