// The buttons that fetch a case's whole input.
/* global el, button, send, complaint */
/* exported inputActions */
"use strict";

/**
 * @param {Problem} problem
 * @param {string} name of the case
 * @param {(text: string) => void} useInput
 */
function inputActions(problem, name, useInput) {
  // A request holds 16 MB, and JSON may double a text.
  const mostMegabytes = 7;
  /** @type {(label: string, use: (input: Blob) => unknown) => HTMLElement} */
  const action = (label, use) => button("link", async () => {
    try {
      await use(await (await send(`/api/input?${new URLSearchParams({ problem: problem.name, case: name })}`)).blob());
    } catch (error) {
      actions.after(complaint(error));
    }
  }, label);
  /** @type {HTMLElement} */
  const actions = el("p", { id: "input-actions", class: "small" },
    action("Download the input", (input) => {
      const link = el("a", { href: URL.createObjectURL(input), download: `${problem.name}-${name}.in` });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    }),
    " · ",
    action("Copy it into “My input”", async (input) => {
      if (input.size > mostMegabytes << 20) throw new Error(`It is over ${mostMegabytes} MB. Download it, and use gavel run --input.`);
      useInput(await input.text());
    }));
  return actions;
}
