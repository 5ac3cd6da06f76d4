// Builds elements. Every text reaches the page through here, and only as text.
/* exported inert, el, fill, button */
"use strict";

/**
 * Spells out the characters that a browser would hide or obey, such as
 * controls and changes of direction.
 * @param {string} text
 * @param {boolean} [keepLines] whether line breaks and tabs stay
 */
function inert(text, keepLines) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu, (c) => {
    const isKeptLayout = keepLines && "\n\t".includes(c);
    if (c === " " || isKeptLayout) return c;
    const short = "\n\r\t".indexOf(c);
    if (short >= 0) return "\\" + "nrt"[short];
    const hex = Number(c.codePointAt(0)).toString(16);
    if (hex.length > 4) return "\\U" + hex.padStart(8, "0");
    return c < "\x80" ? "\\x" + hex.padStart(2, "0") : "\\u" + hex.padStart(4, "0");
  });
}

/**
 * Replaces an element's children. Only a pre keeps the line breaks of a string.
 * @template {Element} E
 * @param {E} parent
 * @param {Child[]} children
 */
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) parent.append(typeof child === "string" ? inert(child, parent.localName === "pre") : child);
  }
  return parent;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Record<string, string>} attributes a string is the class
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[T]}
 */
function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, inert(value));
  }
  return fill(element, children);
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...Child} children
 */
function button(className, action, ...children) {
  const element = el("button", { type: "button", class: className }, ...children);
  element.addEventListener("click", action);
  return element;
}
