/** Which nodes the diagram shows, and what each of them computes. */

/** @import {Layer} from "../api/types.js" */
/** @import {Address, Scene} from "./scene.js" */
import { clamp } from "../numbers/ranges.js";
import { cellsOf, placesAlong, scatteredIn } from "./scene.js";
import { needsServer, outputsOf } from "./values.js";

// All of these are empirical.
/** A curve has this many points, which is a few for each pixel. */
const CURVE_POINTS = 160;
/** A map has this many cells along each side. */
export const MAP_SIDE = 28;
/** So many outputs are computed for one diagram, in the page or by the server, without a wait that can be felt. */
const AFFORDABLE = { page: 1_000_000, server: 60_000 };
/** Nodes are ranked by their outputs at no fewer and no more points than these. */
const RANKING_POINTS = { least: 8, most: 200 };
/** The bends of a wider first layer lie so close together that they need no points of their own. */
const MOST_BENDS = 64;

/**
 * `nodes` holds, for the inputs and then each layer, the places of those on show. `values` holds each one's outputs,
 * from the first hidden layer on, or nothing where they are not known. In one variable they are taken at `x`.
 * @typedef {{nodes: number[][], values: (Float64Array | undefined)[][], x: Float64Array | null}} Contents
 */

/** @param {number} count */
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
/** @param {Layer[]} layers */
const affordablePoints = (layers) =>
  AFFORDABLE[needsServer(layers) ? "server" : "page"] / layers.reduce((sum, { biases }) => sum + biases.length, 0);
/** @param {Scene} scene */
const bendingNodes = ({ layers: [{ biases }] }) => (biases.length <= MOST_BENDS ? upTo(biases.length) : []);

/** The least and the greatest of the finite values. @param {Float64Array} values */
export function rangeOf(values) {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}

/**
 * How much each input and hidden node matters: the range of its output, times the size of the weights that carry it on.
 * In the last hidden layer that is the range of its term in f.
 * @param {Scene} scene @param {AbortSignal} signal
 */
async function effectsOf(scene, signal) {
  const { layers, domain } = scene;
  const count = Math.floor(clamp(affordablePoints(layers), RANKING_POINTS.least, RANKING_POINTS.most));
  const inputs = domain.length > 1 ? scatteredIn(scene, count) : [placesAlong(scene, count, bendingNodes(scene))];
  const outputs = [inputs, ...(await outputsOf(layers.slice(0, -1), inputs, signal))];
  return outputs.map((nodes, layer) =>
    nodes.map((values, node) => {
      const [low, high] = rangeOf(values);
      return (high - low) * layers[layer].weights.reduce((sum, row) => sum + Math.abs(row[node]), 0) || 0;
    }),
  );
}

/**
 * @param {Scene} scene @param {number[]} room How many nodes fit, for the inputs and then each layer.
 * @param {Address | null} wanted It is shown, however little it matters.
 * @param {number[][] | null} among For each layer, the only nodes that may be shown. @param {AbortSignal} signal
 * @returns {Promise<Contents>}
 */
export async function contentsOf(scene, room, wanted, among, signal) {
  const { layers, domain, axes } = scene;
  const all = [upTo(domain.length), ...(among ?? layers.map(({ biases }) => upTo(biases.length)))];
  const effects = all.some(({ length }, row) => length > room[row]) ? await effectsOf(scene, signal) : [];
  const nodes = all.map((places, row) => {
    const isFirst = (/** @type {number} */ place) =>
      Number(row ? String([row - 1, place]) === String(wanted) : axes.includes(place));
    if (places.length <= room[row]) return places;
    const ranked = places.toSorted((a, b) => isFirst(b) - isFirst(a) || effects[row][b] - effects[row][a]);
    return ranked.slice(0, room[row]).sort((a, b) => a - b);
  });
  const x =
    axes.length > 1 ? null : placesAlong(scene, CURVE_POINTS, [...new Set([...bendingNodes(scene), ...nodes[1]])]);
  const inputs = x ? [x] : cellsOf(scene, MAP_SIDE);
  if (inputs[0].length <= affordablePoints(layers)) {
    const outputs = await outputsOf(layers, inputs, signal);
    return { nodes, x, values: outputs.map((each, layer) => nodes[layer + 1].map((place) => each[place])) };
  }
  // The output would need every node of the last hidden layer, so it goes without a picture.
  const [last, shown] = [layers[layers.length - 2], nodes[layers.length - 1]];
  const few = { ...last, weights: shown.map((at) => last.weights[at]), biases: shown.map((at) => last.biases[at]) };
  const outputs = await outputsOf([...layers.slice(0, -2), few], inputs, signal);
  const earlier = outputs.slice(0, -1).map((each, layer) => nodes[layer + 1].map((place) => each[place]));
  return { nodes, x, values: [...earlier, outputs[outputs.length - 1], []] };
}
