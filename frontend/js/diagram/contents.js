/** Which nodes the diagram shows, and what each of them computes. */

/** @import {Layer} from "../api/types.js" */
/** @import {Address, Scene} from "./scene.js" */
import { clamp } from "../numbers/ranges.js";
import { AROUND_BEND, cellsOf, placesAlong, scatteredIn } from "./scene.js";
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
/** The bends of a single layer that is wider than this lie so close together that they need no points of their own. */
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

/** The first layer's nodes, if each can have points at its bend. @param {Scene} scene */
function bendingNodes({ layers }) {
  const { length } = layers[0].biases;
  // A later layer can make a narrow spike of any of them.
  const isWorthIt = layers.length > 2 && CURVE_POINTS + AROUND_BEND.length * length < affordablePoints(layers);
  return length <= MOST_BENDS || isWorthIt ? upTo(length) : [];
}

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

/** The length of the range of each input, and of each hidden node's output. @param {Scene} scene @param {AbortSignal} signal */
async function spansOf(scene, signal) {
  const { layers, domain } = scene;
  const count = Math.floor(clamp(affordablePoints(layers), RANKING_POINTS.least, RANKING_POINTS.most));
  const inputs = domain.length > 1 ? scatteredIn(scene, count) : [placesAlong(scene, count, bendingNodes(scene))];
  const outputs = [inputs, ...(await outputsOf(layers.slice(0, -1), inputs, signal))];
  return outputs.map((nodes) => nodes.map(rangeOf).map(([low, high]) => Math.max(high - low, 0)));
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
  const spans = all.some(({ length }, row) => length > room[row]) ? await spansOf(scene, signal) : [];
  // A node matters by its span, times its weights into the next layer. For the last hidden layer, that is the span of
  // its term in f. The layers are taken backwards, and only the nodes on show count, so that what is drawn is connected.
  const nodes = [...all];
  for (let row = all.length - 2; row >= 0; row--) {
    if (all[row].length <= room[row]) continue;
    const next = nodes[row + 1].length ? nodes[row + 1] : all[row + 1];
    const effects = spans[row].map(
      (span, place) => span * next.reduce((sum, node) => sum + Math.abs(layers[row].weights[node][place]), 0),
    );
    const isFirst = (/** @type {number} */ place) =>
      Number(row ? wanted?.[0] === row - 1 && wanted[1] === place : axes.includes(place));
    const ranked = all[row].toSorted((a, b) => isFirst(b) - isFirst(a) || effects[b] - effects[a]);
    nodes[row] = ranked.slice(0, room[row]).sort((a, b) => a - b);
  }
  const x =
    axes.length > 1 ? null : placesAlong(scene, CURVE_POINTS, [...new Set([...bendingNodes(scene), ...nodes[1]])]);
  const inputs = x ? [x] : cellsOf(scene, MAP_SIDE);
  const mayHideSpikes = x && layers.length > 2 && !bendingNodes(scene).length;
  if (inputs[0].length <= affordablePoints(layers) && !mayHideSpikes) {
    const outputs = await outputsOf(layers, inputs, signal);
    return { nodes, x, values: outputs.map((each, layer) => nodes[layer + 1].map((place) => each[place])) };
  }
  // The output would need too many nodes or points, so it goes without a picture.
  const [last, shown] = [layers[layers.length - 2], nodes[layers.length - 1]];
  const few = { ...last, weights: shown.map((at) => last.weights[at]), biases: shown.map((at) => last.biases[at]) };
  const outputs = await outputsOf([...layers.slice(0, -2), few], inputs, signal);
  const earlier = outputs.slice(0, -1).map((each, layer) => nodes[layer + 1].map((place) => each[place]));
  return { nodes, x, values: [...earlier, outputs[outputs.length - 1], []] };
}
