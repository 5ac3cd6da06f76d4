// What the plots have in common: SVG, and a logarithmic scale.
/* global fill */
/* exported svg, logScale, TIME_AXIS, MEMORY_AXIS */
"use strict";

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, children);
}

/** @typedef {{base: number, least: number, label: (tick: number) => string}} Axis */

/** @type {Axis} */
const TIME_AXIS = { base: 10, least: 0.1, label: (ms) => (ms < 1000 ? `${Number(ms.toPrecision(1))} ms` : `${ms / 1000} s`) };

/** @type {Axis} */
const MEMORY_AXIS = { base: 4, least: 256, label: (kib) => (kib < 1024 ? `${kib} KB` : kib < 1024 ** 2 ? `${kib / 1024} MB` : `${kib / 1024 ** 2} GB`) };

/**
 * Maps figures to whole pixels, from the power below the lowest to a little above the highest.
 * @param {Axis} axis
 * @param {number} lowest
 * @param {number} highest
 * @param {number} start the pixel of the low end
 * @param {number} end
 * @param {number} roomForLabel in pixels
 */
function logScale(axis, lowest, highest, start, end, roomForLabel) {
  /** @param {number} figure */
  const power = (figure) => Math.log(Math.max(figure, axis.least)) / Math.log(axis.base);
  const low = Math.floor(power(Math.min(lowest, highest)) + 1e-9);
  const high = Math.max(low + 1, power(highest) + 0.1);
  /** @param {number} figure */
  const at = (figure) => Math.round(start + ((end - start) * (power(figure) - low)) / (high - low));
  const stride = Math.ceil((roomForLabel * (high - low)) / Math.max(roomForLabel, Math.abs(end - start)));
  const ticks = [];
  for (let p = low; p <= high; p += stride) ticks.push({ at: at(axis.base ** p), label: axis.label(axis.base ** p) });
  return { at, ticks };
}
