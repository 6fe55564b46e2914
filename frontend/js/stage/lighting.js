/** Lighting one part of the picture, such as the target or a node, while a lesson's reader points at its name. */

/** @import {OneVariableReply, Role} from "../api/types.js" */
/** @import {Trace} from "../plotting/plotly.js" */
import { onShow } from "../experiment/on-show.js";
import { byId } from "../page/dom.js";
import { emphasise } from "../plotting/plotly.js";
import { colour, scale } from "../plotting/style.js";
import { dots, line } from "../plotting/traces.js";

// All of these are empirical.
const DIMMED_OPACITY = 0.18;
const THICKENING = 1.6;
const RING_SIZE = 18;

/** @typedef {(trace: Trace, name: string) => unknown} Test A trace's `meta` is its role. */

/** The row of ticks that shows where the nodes bend. @type {Test} */
const isTicks = ({ meta, yaxis }, name) => meta === "network" && !name && (yaxis === "y3" || yaxis === "y6");

/** How each part is known among the main plot's traces. @type {Record<string, Test>} */
const IN_PLOT = {
  target: ({ meta }, name) => (meta === "target" && name !== "Perfect") || name.startsWith("Target"),
  network: (trace, name) => (trace.meta === "network" && !isTicks(trace, name)) || /^(Network|Sum of)/.test(name),
  error: ({ meta }, name) => meta === "error" || /^(Error|Worst gap)/.test(name),
  band: ({ fill }) => fill === "toself",
  nodes: (trace, name) =>
    isTicks(trace, name) || /^(Single )?nodes|of the nodes$/i.test(name) || trace.meta === "other",
  worst: (_, name) => name.startsWith("Worst"),
  "held-out": (_, name) => name === "Held out",
  true: (_, name) => name.startsWith("True"),
};
/** The same, in the error curve. @type {Record<string, Test>} */
const IN_CURVE = {
  curve: ({ meta }) => meta === "error",
  floor: (_, name) => /^(Impossible|Floor)/.test(name),
  guarantee: ({ meta }) => meta === "theory",
  "held-out": IN_PLOT["held-out"],
  true: IN_PLOT.true,
};

/** @param {Trace} trace */
const nameOf = (trace) => String(trace.name ?? "");

/** A trace without a name belongs with the one before it, if it has the same role. @param {Trace[]} traces @param {string} name */
function named(traces, name) {
  const first = traces.findIndex((trace) => nameOf(trace) === name);
  if (first < 0) return [];
  const end = traces.findIndex((each, index) => index > first && (each.name || each.meta !== traces[first].meta));
  return traces.filter((each, index) => nameOf(each) === name || (index > first && (end < 0 || index < end)));
}

/** A ring round the peak of the error, for a plot that does not mark it. @param {Trace[]} traces */
function worstMarks(traces) {
  const error = traces.find((trace) => trace.type === "scatter" && nameOf(trace).startsWith("Error"));
  if (!error) return [];
  const [{ xaxis, yaxis }, x, y] = [error, /** @type {number[]} */ (error.x), /** @type {number[]} */ (error.y)];
  const peak = y.reduce((best, value, index) => (Math.abs(value) > Math.abs(y[best]) ? index : best), 0);
  const look = { xaxis, yaxis, size: RING_SIZE, symbol: "circle-open", cliponaxis: false };
  return [error, dots("", "error", [x[peak]], [y[peak]], look)];
}

/** In one variable: the node's own curve if the reply has it, and its tick. @param {Trace[]} traces @param {number} node */
function nodeMarks(traces, node) {
  const [layer, plot] = [onShow.network?.layers[0], /** @type {OneVariableReply} */ (onShow.exhibit?.reply)?.plot];
  if (!layer?.weights[node] || !traces.some((trace) => trace.yaxis === "y3" && isTicks(trace, nameOf(trace))))
    return named(traces, `Node ${node + 1}`);
  const own = plot.nodes?.find((each) => each.node === node);
  const bend = -layer.biases[node] / (layer.weights[node].find(Boolean) ?? 0);
  return [
    ...(own ? [line("", "another", own.x, own.y, { dash: "solid" })] : []),
    dots("", "another", [bend], [0], { yaxis: "y3", size: RING_SIZE / 1.5 }),
  ];
}

/** The index of the node that a part such as "node-3" names. @param {string} part */
const nodeIn = (part) => (/^node-\d+$/.test(part) ? Number(part.slice("node-".length)) - 1 : null);

/** The traces to light, some of which may be new. @param {Trace[]} traces @param {string} part @param {Record<string, Test>} tests */
function partOf(traces, part, tests) {
  if (part.startsWith("trace/")) return named(traces, part.slice("trace/".length));
  const [found, node] = [traces.filter((trace) => tests[part]?.(trace, nameOf(trace))), nodeIn(part)];
  if (found.length || tests !== IN_PLOT) return found;
  return node !== null ? nodeMarks(traces, node) : part === "worst" ? worstMarks(traces) : [];
}

/** @param {Trace} trace @returns {Trace} */
function thickened(trace) {
  const pen = /** @type {{width?: number, color?: string} | undefined} */ (trace.line);
  // A shaded region has no line of its own, and gets an outline.
  return { ...trace, opacity: 1, ...(pen && { line: { ...pen, width: THICKENING * (pen.width || scale()) } }) };
}

/** Plotly ignores the opacity of a trace that is filled down to 0, so that one changes colour. @param {Trace} trace */
function dimmed(trace) {
  if (trace.fill !== "tozeroy") return { ...trace, opacity: DIMMED_OPACITY };
  const color = colour(/** @type {Role} */ (trace.meta), DIMMED_OPACITY);
  return { ...trace, fill: "none", line: { .../** @type {object} */ (trace.line), color } };
}

/** @param {Trace[]} traces @param {Trace[]} lit */
function withLit(traces, lit) {
  if (!lit.length) return traces;
  const all = [...new Set([...traces, ...lit])];
  return all.map((trace) => (lit.includes(trace) ? thickened(trace) : dimmed(trace)));
}

/** A view that can show one node by itself. @type {((node: number | null) => void)[]} */
const nodeListeners = [];

/** @param {(node: number | null) => void} listener */
export const onNodeLit = (listener) => nodeListeners.push(listener);

/** An empty name puts the light out. @param {string} part */
export function light(part) {
  for (const [id, tests] of /** @type {const} */ ([
    ["plot", IN_PLOT],
    ["curve", IN_CURVE],
  ]))
    emphasise(byId(id), part ? (traces) => withLit(traces, partOf(traces, part, tests)) : null);
  for (const listener of nodeListeners) listener(nodeIn(part));
}
