/** The diagram's network and its nodes, in words. */

/** @import {Layer} from "../api/types.js" */
/** @import {Address, Scene} from "./scene.js" */
import { catalog } from "../experiment/catalog.js";
import { about, counted } from "../numbers/format.js";
import { subscripted } from "../stage/field/scales.js";

/** A sum is written with no more than this many of its largest terms, so that it fits on a line or two. Empirical. */
const MOST_TERMS = 7;

/** @param {Layer} layer */
const titleOf = ({ activation }) => catalog.activations.find(({ name }) => name === activation)?.title ?? "σ";

/** @param {Layer[]} layers @param {Address} address */
export function nameOf(layers, [layer, place]) {
  if (layer === layers.length - 1) return "The output";
  return layers.length > 2 ? `Node ${place + 1} of layer ${layer + 1}` : `Node ${place + 1}`;
}

/** Such as "8 ReLU nodes", or "12 nodes in 2 layers". @param {Scene} scene */
export function sizeOf({ layers }) {
  const hidden = layers.slice(0, -1);
  const titles = [...new Set(hidden.map(titleOf))];
  const width = hidden.reduce((sum, { biases }) => sum + biases.length, 0);
  const nodes = counted(width, titles.length === 1 && titles[0] !== "σ" ? `${titles[0]} node` : "node");
  return hidden.length > 1 ? `${nodes} in ${hidden.length} layers` : nodes;
}

/** What the pictures are, and what is left out. @param {Scene} scene @param {number[][]} shown For the inputs, then each layer. */
export function summaryOf({ layers, variables, axes }, shown) {
  const missing = layers.reduce((sum, { biases }, layer) => sum + biases.length - shown[layer + 1].length, 0);
  const over = axes.map((axis) => variables[axis]).join(" and ");
  if (missing === 1) return "The weakest one is left out.";
  if (missing) {
    const count = missing.toLocaleString("en");
    return shown.every(({ length }) => length) ? `The ${count} weakest are left out.` : `${count} are left out.`;
  }
  if (variables.length > 2) return `Each shows a slice over ${over}.`;
  return `Each shows its output${axes.length > 1 ? ` over ${over}` : ""}.`;
}

/** @param {number[]} weights @param {(source: number) => string} symbolOf @param {number} bias */
function sumOf(weights, symbolOf, bias) {
  const sources = [...weights.keys()].filter((source) => weights[source]);
  const largest = sources.toSorted((a, b) => Math.abs(weights[b]) - Math.abs(weights[a])).slice(0, MOST_TERMS);
  const terms = [
    ...largest.sort((a, b) => a - b).map((source) => `${about(weights[source])}·${symbolOf(source)}`),
    ...(sources.length > MOST_TERMS ? [counted(sources.length - MOST_TERMS, "smaller term")] : []),
    ...(bias || !sources.length ? [about(bias)] : []),
  ];
  return terms.join(" + ").replaceAll("+ −", "− ");
}

/** A node's weights, as the formula that it computes. @param {Scene} scene @param {Address} address */
export function formulaOf({ layers, variables }, [layer, place]) {
  const own = layers[layer];
  const symbolOf = (/** @type {number} */ source) => (layer ? subscripted(`h${source + 1}`) : variables[source]);
  const sum = sumOf(own.weights[place], symbolOf, own.biases[place]);
  const value = own.activation === "identity" ? sum : `${titleOf(own)}(${sum})`;
  const key = layer ? `, with h from ${layers.length > 2 ? `layer ${layer}` : "the nodes"}` : "";
  if (layer === layers.length - 1) return `is f = ${value}${key}`;
  if (layer < layers.length - 2) return `gives ${value}${key}`;
  const term = own.activation === "identity" ? `(${value})` : value;
  return `adds ${about(layers[layer + 1].weights[0][place])} × ${term}${key}`;
}
