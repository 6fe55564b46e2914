/** One node's share of the fit: its term of the sum, or in an earlier layer its own output. */

/** @import {Layer, RowsPlot} from "../api/types.js" */
/** @import {Trace} from "../plotting/plotly.js" */
/** @import {Scene} from "./scene.js" */
import { about } from "../numbers/format.js";
import { extent } from "../numbers/ranges.js";
import { colour } from "../plotting/style.js";
import { line } from "../plotting/traces.js";
import { nodeAlone } from "../stage/field/nodes.js";
import { addressOf, gridOf, placesAlong } from "./scene.js";
import { outputOf } from "./values.js";

// All of these are empirical.
const CURVE_POINTS = 600;
/** A share that is in sight over less of the domain than this is moved into sight. */
const LEAST_IN_SIGHT = 0.03;
/** It is then made smaller only if it would be over this many times as tall as the plot. */
const MOST_OVERHANG = 2;
/** A share of a fit to data is averaged over about this many rows. */
const AVERAGED_ROWS = 40;

/** @typedef {{x: number[], y: (number | null)[], z?: number[][]}} Share A curve, or with `z` a surface. */

/** In one variable. @param {Scene} scene @param {number} node A hidden one. @param {AbortSignal} signal @returns {Promise<Share>} */
export async function shareOf(scene, node, signal) {
  const { layers } = scene;
  const x = placesAlong(scene, CURVE_POINTS, addressOf(layers, node)?.[0] ? [] : [node]);
  const y = await outputOf(nodeAlone(layers, node), [x], signal);
  return { x: [...x], y: Array.from(y, (value) => (Number.isFinite(value) ? value : null)) };
}

/**
 * For data with several inputs. It is averaged over the inputs that are not drawn, as the network in that plot is.
 * @param {Layer[]} layers @param {number} node @param {RowsPlot} plot @param {boolean} asSurface @param {AbortSignal} signal
 * @returns {Promise<Share>}
 */
export async function averagedShareOf(layers, node, plot, asSurface, signal) {
  const [{ x, y }, axes] = asSurface ? [plot.surface, plot.axes] : [{ x: plot.cut.x, y: [0] }, [plot.axes[0]]];
  const stride = axes.length === plot.x[0].length ? plot.x.length : Math.ceil(plot.x.length / AVERAGED_ROWS);
  const grids = plot.x.filter((_, row) => row % stride === 0).map((through) => gridOf({ axes, through }, x, y));
  const inputs = grids[0].map((_, input) => Float64Array.from(grids.flatMap((grid) => [...grid[input]])));
  const [values, size] = [await outputOf(nodeAlone(layers, node), inputs, signal), x.length * y.length];
  const meanAt = (/** @type {number} */ point) =>
    grids.reduce((sum, _, row) => sum + values[row * size + point], 0) / grids.length;
  const z = y.map((_, row) => x.map((_, column) => meanAt(row * x.length + column)));
  return asSurface ? { x, y, z } : { x, y: z[0] };
}

/**
 * Large terms may cancel, so that one alone lies far outside the plot. It is then divided by a power of ten or
 * shifted, and its name says so.
 * @param {string} name @param {Share} share @param {number[]} range The heights in sight. @returns {Trace}
 */
export function shareTrace(name, { x, y, z }, range) {
  const colorscale = [0, 1].map((end) => [end, colour("another")]);
  if (z) return { type: "surface", name, x, y, z, colorscale, showscale: false };
  const [low, high] = range;
  const isInSight = (/** @type {number | null} */ value) => value !== null && value >= low && value <= high;
  const [least, most] = extent(y);
  const isLost = y.filter(isInSight).length < LEAST_IN_SIGHT * y.length;
  if (!isLost) return line(name, "another", x, y, { dash: "solid" });
  const divisor = 10 ** Math.max(0, Math.ceil(Math.log10((most - least) / (high - low) / MOST_OVERHANG)));
  const middle = (least + most) / 2 / divisor;
  const isOutside = least / divisor < low || most / divisor > high;
  const shift = isOutside ? (low + high) / 2 - middle : 0;
  const heights = y.map((value) => (value === null ? null : value / divisor + shift));
  const changes = `${divisor > 1 ? ` ÷ ${about(divisor)}` : ""}${shift ? ", shifted" : ""}`;
  return line(name + changes, "another", x, heights, { dash: "solid" });
}
