/** A moment of training in several variables: the surface and the map, as the tab Result draws them. */

/** @import {FieldReply, Reply, RowsReply, Snapshot} from "../../api/types.js" */
/** @import {Shown} from "../../experiment/fitting.js" */
/** @import {Picture} from "../field/plot.js" */
/** @import {Panel} from "../field/places.js" */
import { gridOf } from "../../diagram/scene.js";
import { outputOf } from "../../diagram/values.js";
import { byId } from "../../page/dom.js";
import { asText, scale } from "../../plotting/style.js";
import { withoutFixed } from "../field/fixed.js";
import { mapPanel } from "../field/map.js";
import { geometryOf, nodeAlone } from "../field/nodes.js";
import { sliceParts } from "../field/picture.js";
import { NARROW, Places } from "../field/places.js";
import { heightsPanel } from "../field/plot.js";
import { surfacePanel } from "../rows/panels.js";
import { isRows, namesOf } from "../rows/view.js";

/** The share of the plot's height that is left for the error beneath. Empirical. */
export const ERROR_SHARE = 0.27;

/** @typedef {Panel & {series: import("../../plotting/csv.js").Series[], lines: import("../field/regions.js").Segment[]}} Surface */

/** Data with more than two inputs have no surface that is the network itself. @param {Reply} reply */
export const hasSurface = (reply) =>
  reply.target.kind === "field" || (isRows(reply) && reply.target.variables.length === 2);

/**
 * A network's heights on a grid, row by row. What overflows is left as a gap.
 * @param {Reply["network"]["layers"]} layers @param {{x: number[], y: number[], axes: number[], through: number[]}} grid
 * @param {AbortSignal} signal
 */
async function heightsOn(layers, grid, signal) {
  const [values, side] = [await outputOf(layers, gridOf(grid, grid.x, grid.y), signal), grid.x.length];
  return grid.y.map((_, row) => [...values.subarray(row * side, (row + 1) * side)]);
}

/** @param {Shown} shown @param {Snapshot} now @param {AbortSignal} signal @returns {Promise<Surface>} */
async function overData({ reply, asked }, now, signal) {
  const [{ plot }, names] = [/** @type {RowsReply} */ (reply), namesOf(/** @type {RowsReply} */ (reply), asked)];
  const { x, y } = plot.surface;
  const z = await heightsOn(now.network.layers, { x, y, axes: plot.axes, through: [0, 0] }, signal);
  const titles = [...plot.axes, 2].map((index) => asText(names[index]));
  const place = { x: [0, 1], y: [ERROR_SHARE, 1] };
  const panel = surfacePanel({ ...plot, surface: { ...plot.surface, network: z } }, titles, place);
  const traces = panel.traces.map((trace) => ({ ...trace, showlegend: false }));
  return { ...panel, traces, annotations: [], lines: [], series: [{ name: "Trained", x, y, z }] };
}

/** @param {Shown} shown @param {Snapshot} now @param {number | null} lit @param {AbortSignal} signal @returns {Promise<Surface>} */
export async function surfaceAt(shown, now, lit, signal) {
  if (isRows(shown.reply)) return overData(shown, now, signal);
  const { network, errors, worst_at } = now;
  const moment = /** @type {FieldReply} */ (withoutFixed({ ...shown.reply, network, errors, worst_at }));
  const [reply, { layers, width }] = [{ ...moment, plot: { ...moment.plot, worst: null } }, moment.network];
  const { plot } = reply;
  const slice = { ...plot, network: await heightsOn(layers, plot, signal) };
  const node = lit !== null && lit < (width ?? 0) ? lit : null;
  const alone = node === null ? null : await heightsOn(nodeAlone(layers, node), plot, signal);
  /** @type {Picture} */
  const picture = {
    ...sliceParts(reply, slice, null),
    geometry: geometryOf(layers, slice, false),
    newest: node,
    ridge: alone && node !== null ? { node, slice: { ...slice, network: alone } } : null,
    ...{ cut: null, cutEnds: null, heights: "both", map: "lines" },
  };
  const { offsetWidth, offsetHeight } = byId("plot");
  const places = new Places(offsetWidth, offsetHeight, offsetWidth < NARROW * scale() ? "none" : "small", ERROR_SHARE);
  const panels = [heightsPanel(picture, places), ...(places.map ? [mapPanel(picture, places, places.map)] : [])];
  return {
    traces: panels.flatMap(({ traces }) => traces),
    layout: Object.assign({}, ...panels.map(({ layout }) => layout)),
    annotations: panels.flatMap(({ annotations }) => annotations),
    lines: picture.geometry.lines,
    series: [
      { name: "Target g", x: plot.x, y: plot.y, z: plot.target },
      { name: "Trained", x: plot.x, y: plot.y, z: slice.network },
    ],
  };
}
