// Keeps the reader's choices in the address's fragment, so that they survive a reload and can be sent as a link.
// A choice is stored under the id of the element that it belongs to.
/* exported savedChoice, saveChoice, keepChoice */
"use strict";

const choices = new URLSearchParams(location.hash.slice(1));

// The page's own changes to the fragment raise no event, so this is a link that was pasted or gone back to.
window.addEventListener("hashchange", () => location.reload());

/** @param {string} id */
function savedChoice(id) {
  return choices.get(id);
}

/**
 * @param {string} id
 * @param {string | null} value null for the default
 */
function saveChoice(id, value) {
  if (value === null) choices.delete(id);
  else choices.set(id, value);
  try {
    history.replaceState(null, "", `${location.href.split("#")[0]}#${choices}`);
  } catch (error) {
    // A sandboxed frame may refuse. The page works without its address.
    if (!(error instanceof DOMException)) throw error;
  }
}

/**
 * Gives a control its saved value, and saves each new one.
 * @template {HTMLInputElement | HTMLSelectElement} C
 * @param {C} control
 */
function keepChoice(control) {
  const checkbox = control instanceof HTMLInputElement && control.type === "checkbox" ? control : null;
  const read = () => (checkbox ? String(checkbox.checked) : control.value);
  const initial = read();
  const saved = savedChoice(control.id);
  if (saved !== null) {
    if (checkbox) checkbox.checked = saved === "true";
    else control.value = saved;
    // The file may have been written again, without the option that was chosen.
    if (read() !== saved) control.value = initial;
  }
  control.addEventListener("input", () => saveChoice(control.id, read() === initial ? null : read()));
  return control;
}
