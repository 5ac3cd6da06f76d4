// The page's one dialog.
/* global el, fill, button */
/* exported showDialog */
"use strict";

const dialog = el("dialog", { "aria-labelledby": "dialog-title" });
// Its content covers it, so only a press on the backdrop lands on the dialog itself.
dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
document.body.append(dialog);

/**
 * @param {Child[]} title
 * @param {HTMLButtonElement[]} actions
 * @param {Child[]} content
 */
function showDialog(title, actions, content) {
  const pressed = dialog.open && document.activeElement && document.activeElement.textContent;
  const close = button("control", () => dialog.close(), "Close");
  const body = el("div", { class: "content", tabindex: "-1" }, ...content);
  fill(dialog, [el("header", "", el("h2", { id: "dialog-title" }, ...title), el("div", "controls", ...actions, close)), body]);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  // Enter can then step through the failures, and one press too many does nothing.
  const pressedAgain = actions.find((action) => action.textContent === pressed && !action.disabled);
  (pressedAgain || body).focus({ preventScroll: true });
}
