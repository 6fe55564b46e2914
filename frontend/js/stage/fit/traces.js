/** The parts of a plot in one variable that the Fit and the Training views share. */

/** @import {Network, OneVariableReply} from "../../api/types.js" */
/** @import {Trace} from "../../plotting/plotly.js" */
/** @import {State} from "../../state/settings.js" */
import { axis, SHORT_LABELS } from "../../plotting/axes.js";
import { asText } from "../../plotting/style.js";
import { dots, line } from "../../plotting/traces.js";

/** A node with one of these activations has no one place where it bends. */
const WITHOUT_A_BEND = ["exp", "cos", "square", "cube", "identity"];
// Both are empirical.
/** More ticks than this would merge, so only some are drawn. */
const MOST_TICKS = 600;
/** More data points than this get smaller dots. */
const MOST_LARGE_DOTS = 500;

/** @param {Network["layers"][number]["activation"]} activation */
export const hasBend = (activation) => !WITHOUT_A_BEND.includes(String(activation));

/** Where each first-layer node bends, in one variable. @param {Network} network */
export function bendsOf({ layers: [first] }) {
  // A fixed variable has the weight 0, so the one weight that is left is the free variable's.
  return hasBend(first.activation) ? first.biases.map((b, j) => -b / (first.weights[j].find(Boolean) ?? 0)) : [];
}

/** Those places, as a row of ticks. @param {Network} network @param {number[]} domain */
export function nodeTicks(network, [low, high]) {
  const x = bendsOf(network).filter((place) => place >= low && place <= high);
  const some = x.filter((_, j) => j % Math.ceil(x.length / MOST_TICKS) === 0);
  // A marker for each node is slow to draw. So one line goes up and down through the row, and turns out of sight.
  const [along, up] = [some.toSorted((a, b) => a - b).flatMap((place) => [place, place, place]), [-2, 0, 2]];
  const heights = some.flatMap((_, j) => (j % 2 ? up.toReversed() : up));
  return line("", "network", along, heights, { yaxis: "y3", width: 1.6, hoverinfo: "x" });
}

/** What the row of ticks shows. It has no name where it must be empty. @param {Network} network */
export const ticksName = ({ layers }) =>
  !hasBend(layers[0].activation) ? "" : layers.length > 2 ? "layer 1" : "nodes";

/** The axis `y3`, which holds the ticks. @param {number[]} domain Its share of the plot's height, as from and to. */
export const nodeAxis = (domain, name = "nodes") =>
  axis("", {
    domain,
    range: [-1, 1],
    tickvals: [0],
    ticktext: [name],
    zeroline: false,
    fixedrange: true,
    ...SHORT_LABELS,
  });

/**
 * The data points that were held out, or else those that were fitted.
 * @param {OneVariableReply} reply @param {boolean} held
 */
export function dataPoints({ plot }, held) {
  const [x, y] = [plot.x, plot.target].map((values) => values.filter((_, i) => plot.held_out?.[i] === held));
  return { name: held ? "Held out" : "Data", x, y };
}

/** The target as a line, or data as dots. @param {OneVariableReply} reply @returns {Trace[]} */
export function targetTraces(reply) {
  const { plot, target } = reply;
  if (target.kind !== "data")
    return [line("Target g", "target", (plot.beyond ?? plot).x, (plot.beyond ?? plot).target, { width: 2.6 })];
  const size = plot.x.length > MOST_LARGE_DOTS ? 3.5 : 6;
  const truth = plot.truth ? [line("True g", "target", plot.truth.x, plot.truth.target, { width: 2 })] : [];
  const points = [false, true].flatMap((held) => {
    const { name, x, y } = dataPoints(reply, held);
    if (!x.length) return [];
    return held
      ? dots(name, "another", x, y, { size, symbol: "diamond-open" })
      : dots(name, "target", x, y, { size, opacity: 0.75 });
  });
  return [...points, ...truth];
}

/** The titles of the two axes. @param {OneVariableReply} reply @param {State} asked */
export const axisNames = (reply, asked) => (asked.points ? asked.names.map(asText) : [reply.target.variables[0], ""]);
