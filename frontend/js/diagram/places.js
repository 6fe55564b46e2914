/** Where the diagram's nodes go. The layers are rows, or columns if more of a deep network fits that way. */

import { clamp } from "../numbers/ranges.js";

// All of these are empirical, in pixels at the usual size of type.
/** A node's picture is no larger than this. */
const LARGEST_NODE = 54;
/** The side of an input, and of the output. */
const [INPUT_SIDE, OUTPUT_SIDE] = [22, 30];
/** The gap between two nodes of a layer. */
const NODE_GAP = 4;
/** The room for the edges between two hidden layers, and for a fan, which also has that beside the input or the output. */
const [EDGE_ROOM, FAN_ROOM] = [21, 11];
/** Where there is room, a curve's node is up to this many times as wide as it is high. */
const WIDEST_NODE = 1.3;
/** Nodes are spread no further apart than this many times their own size, so that a small layer stays together. */
const WIDEST_SPREAD = 2;
/** Columns reach the corner that holds the legend, so they leave this much free beneath them. */
const LEGEND_ROOM = 12;
/** With so few hidden layers they are always rows, so that the diagram does not turn as the width changes. */
const ALWAYS_ROWS = 2;

/**
 * A layer, or the inputs. `room` of its nodes are drawn, at the first of its `centres`. If there is one more centre, it
 * is for a note of what is left out. A layer that is left out whole has no room, and the first such has that note.
 * A node is `side` high, and may be as wide as `widest`.
 * @typedef {{room: number, side: number, widest: number, centres: number[][]}} Row
 * @typedef {{inRows: boolean, rows: Row[]}} Places
 */

/** Which hidden layers, from 1, are drawn: the first ones, and a run that ends at the last or holds `wanted`. @param {number} depth @param {number} most @param {number} wanted */
function layersDrawn(depth, most, wanted) {
  const all = Array.from({ length: depth }, (_, index) => index + 1);
  if (depth <= most) return all;
  const [head, tail] = [Math.ceil((most - 1) / 2), Math.floor((most - 1) / 2)];
  if (wanted <= head || wanted > depth - tail) return all.filter((layer) => layer <= head || layer > depth - tail);
  const run = Math.max(1, most - 2);
  const first = clamp(wanted - Math.floor(run / 2), 1, depth - run + 1);
  return all.slice(first - 1, first - 1 + run);
}

/** @param {number[]} counts @param {boolean} inRows @param {number[]} size @param {number} least @param {number} wanted @returns {Places} */
function laidOut(counts, inRows, [width, height], least, wanted) {
  const [along, across] = inRows ? [height, width] : [width, height - LEGEND_ROOM];
  const [depth, between] = [counts.length - 2, along - INPUT_SIDE - OUTPUT_SIDE - 2 * FAN_ROOM + EDGE_ROOM];
  const most = Math.max(ALWAYS_ROWS, Math.floor(between / (least + EDGE_ROOM)));
  const drawn = [0, ...layersDrawn(depth, most, wanted), depth + 1];
  const hasPlace = counts.map((_, row) => drawn.includes(row) || drawn.includes(row - 1));
  const stages = hasPlace.filter(Boolean).length;
  const thickest = clamp(between / (stages - 2) - EDGE_ROOM, 1, LARGEST_NODE);
  const slots = counts.map((count, row) => {
    const fitting = Math.max(2, Math.floor(across / ((row ? Math.min(least, thickest) : INPUT_SIDE) + NODE_GAP)));
    return drawn.includes(row) ? Math.min(count, fitting) : Number(hasPlace[row]);
  });
  const pitch = across / Math.max(...slots.slice(1)) - NODE_GAP;
  const side = Math.min(thickest, pitch);
  const sides = slots.map((count, row) => (row === 0 ? INPUT_SIDE : row > depth ? OUTPUT_SIDE : count && side));
  // What is left over is shared among the gaps, in proportion to what each needs.
  const stretch = (along - sides.reduce((sum, each) => sum + each)) / (2 * FAN_ROOM + (stages - 3) * EDGE_ROOM);
  let start = 0;
  const rows = slots.map((count, row) => {
    const middle = row > depth ? along - OUTPUT_SIDE / 2 : start + sides[row] / 2;
    if (count) start += sides[row] + stretch * (row ? EDGE_ROOM : FAN_ROOM);
    const stride = Math.min(across / count, WIDEST_SPREAD * Math.max(side, sides[row]));
    const centres = Array.from({ length: count }, (_, slot) => {
      const centre = [middle, across / 2 + stride * (slot - (count - 1) / 2)];
      return inRows ? centre.reverse() : centre;
    });
    const widest = row > depth ? WIDEST_NODE * OUTPUT_SIDE : clamp(pitch, side, WIDEST_NODE * side);
    const room = drawn.includes(row) ? count - Number(count < counts[row]) : 0;
    return { room, side: sides[row], widest: inRows ? widest : sides[row], centres };
  });
  return { inRows, rows };
}

/**
 * @param {number[]} counts The nodes in each layer, from the inputs to the output. @param {number[]} size
 * @param {number} least The side below which nodes are left out. @param {number} wanted A hidden layer, from 1, to keep.
 */
export function placesFor(counts, size, least, wanted = 1) {
  const [rows, columns] = [true, false].map((inRows) => laidOut(counts, inRows, size, least, wanted));
  const shown = (/** @type {Places} */ places) => places.rows.reduce((sum, { room }) => sum + room, 0);
  const keepsLayers = rows.rows.every(({ room }) => room);
  return counts.length - 2 <= ALWAYS_ROWS || (keepsLayers && shown(rows) > shown(columns)) ? rows : columns;
}
