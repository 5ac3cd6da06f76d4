// Searches breadth first for chains of jumps, then adds the single steps.
"use strict";

const SIDE = 9;
const DIRECTIONS = [[0, -1], [0, 1], [-1, 0], [1, 0], [-1, 1], [1, -1]];

const rowOf = (cell) => Math.floor((cell - 1) / SIDE);
const colOf = (cell) => (cell - 1) % SIDE;

// Higher nearer the goal, and then for a higher number.
const merit = (cell) => 100 * (rowOf(cell) + colOf(cell)) + cell;

// Returns null for a cell beyond the board.
function moved(cell, rows, cols) {
  const r = rowOf(cell) + rows;
  const c = colOf(cell) + cols;
  return r >= 0 && r < SIDE && c >= 0 && c < SIDE ? SIDE * r + c + 1 : null;
}

function bestDestination(occupied, origin) {
  const isFree = (cell) => cell !== null && !occupied.has(cell);
  // A loop over a Set also visits what is added on the way, so it is the queue.
  const landed = new Set([origin]);
  for (const from of landed) {
    for (const [dr, dc] of DIRECTIONS) {
      const to = moved(from, 2 * dr, 2 * dc);
      if (occupied.has(moved(from, dr, dc)) && isFree(to)) landed.add(to);
    }
  }
  landed.delete(origin);
  const steps = DIRECTIONS.map(([dr, dc]) => moved(origin, dr, dc)).filter(isFree);
  return [...landed, ...steps].reduce((a, b) => (merit(a) > merit(b) ? a : b));
}

const [pieces, origins] = require("fs")
  .readFileSync(0, "utf8")
  .split("\n")
  .map((line) => line.trim().split(/\s+/).map(Number));
const occupied = new Set(pieces);
console.log(origins.map((origin) => bestDestination(occupied, origin)).join("\n"));
