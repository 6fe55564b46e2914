/** The networks that show the conditions of the Stone–Weierstrass theorem. The server combines and evaluates them. */

/** @import {Network} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
import { call } from "../../api/client.js";
import { networkOf } from "../../experiment/requests.js";
import { evenly } from "../../numbers/ranges.js";

/** The points at which every curve is drawn. */
export const X = evenly(-1, 1, 201);

/** @param {Network} network @param {number[]} x @param {AbortSignal} signal */
async function valuesOf(network, x, signal) {
  return (await call("evaluate", { network, points: x.map((each) => [each]) }, signal)).values;
}

/** The node h(t) = exp((x − x′)(t − x′)), which is 1 at x′ and more at x. @param {number[]} pair x′ and x. */
const separatorOf = ([from, to]) =>
  networkOf({ activation: "exp", w: [to - from], b: [-from * (to - from)], a: [1], c: 0 });

/**
 * The network q that is added and multiplied. Its weights are chosen only to look interesting.
 * @param {string} family
 */
const operandOf = (family) =>
  networkOf({ activation: family, w: family === "cos" ? [2, 7] : [1.5, -1], b: [0, 0.3], a: [0.4, -0.45], c: 0 });

/**
 * Apply the operations to q's network, which gives `values`, and to q's values, which gives `expected`.
 * @param {State} state @param {AbortSignal} signal
 */
export async function demonstrate({ pair, family, operations }, signal) {
  const q = operandOf(family);
  const factor = await valuesOf(q, X, signal);
  let [result, expected, name] = [q, factor, "q"];
  for (const operation of operations) {
    result = (await call("combine", { operation, left: result, right: q }, signal)).network;
    expected = expected.map((value, i) => (operation === "sum" ? value + factor[i] : value * factor[i]));
    name = operation === "sum" ? `${name} + q` : name.endsWith("+ q") ? `(${name})·q` : `${name}·q`;
  }
  const [h, values] = await Promise.all([
    valuesOf(separatorOf(pair), [...pair, ...X], signal),
    valuesOf(result, X, signal),
  ]);
  const width = result.layers[0].biases.length;
  return { network: result, name, width, values, expected, separator: h.slice(2), separatorAtPair: h.slice(0, 2) };
}
