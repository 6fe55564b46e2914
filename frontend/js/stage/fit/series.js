/** The numbers that a plot in one variable exports. */

/** @import {OneVariableReply} from "../../api/types.js" */
/** @import {Series} from "../../plotting/csv.js" */
/** @import {State} from "../../state/settings.js" */
import { call } from "../../api/client.js";
import { targetOf } from "../../experiment/requests.js";
import { isRelative } from "../../numbers/errors.js";
import { dataPoints } from "./traces.js";

/** The error at each plotted point, as a share of the target if it is `relative`. @param {OneVariableReply} reply */
export function errorSeries({ plot, target }, /** @type {boolean} */ relative) {
  const g = target.kind === "data" ? "y" : "g";
  const y = plot.network.map((f, i) => (f - plot.target[i]) / (relative ? Math.abs(plot.target[i]) : 1));
  return { name: relative ? `Error (f − ${g})/|${g}|` : `Error f − ${g}`, x: plot.x, y };
}

/** One edge of the band about the target. @param {OneVariableReply} reply @param {number} epsilon It has a sign. */
export const bandEdge = (reply, epsilon) =>
  reply.plot.target.map((g) => g + epsilon * (isRelative(reply) ? Math.abs(g) : 1));

/**
 * The target and the network at the same points. For data that is every point, though the plot may show fewer.
 * @param {OneVariableReply} reply @param {State} asked @returns {Promise<Series[]>}
 */
export async function fitSeries(reply, asked) {
  const isData = reply.target.kind === "data";
  const request = { target: targetOf(asked), network: reply.network, view: { all_points: true } };
  const whole = isData ? /** @type {OneVariableReply} */ (await call("measure", request)) : reply;
  const { plot } = whole;
  const observed = [dataPoints(whole, false), dataPoints(whole, true)];
  return [
    ...(isData ? observed : [{ name: "Target g", x: plot.x, y: plot.target }]),
    { name: isData ? "Network f at the points" : "Network f", x: plot.x, y: plot.network },
    errorSeries(whole, false),
    ...(isRelative(reply) ? [errorSeries(whole, true)] : []),
    ...(plot.truth ? [{ name: "True g", x: plot.truth.x, y: plot.truth.target }] : []),
    ...(plot.between ? [{ name: "Network f", x: plot.between.x, y: plot.between.network }] : []),
  ];
}

/**
 * What the toggles add to the plot.
 * @param {OneVariableReply} reply @param {number | null} epsilon @returns {Series[]}
 */
export function toggledSeries(reply, epsilon) {
  const { x, beyond, nodes, between } = reply.plot;
  const times = isRelative(reply) ? "|g|" : "";
  const series = (nodes ?? []).map(({ node, x, y }) => ({ name: `Node ${node + 1}`, x, y }));
  if (epsilon !== null) {
    series.push({ name: `g + ε${times}`, x, y: bandEdge(reply, epsilon) });
    series.push({ name: `g − ε${times}`, x, y: bandEdge(reply, -epsilon) });
  }
  if (beyond && !between) series.push({ name: "Target g, zoomed out", x: beyond.x, y: beyond.target });
  if (beyond) series.push({ name: "Network f, zoomed out", x: beyond.x, y: beyond.network });
  return series;
}
