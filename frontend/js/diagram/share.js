/** One node's share of the fit: its term of the sum, or in an earlier layer its own output. */

/** @import {Trace} from "../plotting/plotly.js" */
/** @import {Scene} from "./scene.js" */
import { about } from "../numbers/format.js";
import { line } from "../plotting/traces.js";
import { nodeAlone } from "../stage/field/nodes.js";
import { addressOf, placesAlong } from "./scene.js";
import { outputOf } from "./values.js";

// Both are empirical.
const CURVE_POINTS = 600;
/** A share that is in sight over less of the domain than this is drawn smaller. */
const LEAST_IN_SIGHT = 0.03;

/** @typedef {{x: number[], y: (number | null)[]}} Share */

/** In one variable. @param {Scene} scene @param {number} node A hidden one. @param {AbortSignal} signal @returns {Promise<Share>} */
export async function shareOf(scene, node, signal) {
  const { layers } = scene;
  const x = placesAlong(scene, CURVE_POINTS, addressOf(layers, node)?.[0] ? [] : [node]);
  const y = await outputOf(nodeAlone(layers, node), [x], signal);
  return { x: [...x], y: Array.from(y, (value) => (Number.isFinite(value) ? value : null)) };
}

/**
 * Large terms may cancel, so that one alone lies far outside the plot. It is then divided by a power of ten, and its
 * name says so.
 * @param {string} name @param {Share} share @param {number[]} range The heights in sight. @returns {Trace}
 */
export function shareTrace(name, { x, y }, [low, high]) {
  const isInSight = (/** @type {number | null} */ value) => value !== null && value >= low && value <= high;
  const largest = Math.max(...y.map((value) => Math.abs(value ?? 0)));
  const isLost = low < 0 && high > 0 && y.filter(isInSight).length < LEAST_IN_SIGHT * y.length;
  const divisor = isLost ? 10 ** Math.ceil(Math.log10(largest / Math.max(-low, high))) : 1;
  const heights = y.map((value) => value && value / divisor);
  return line(divisor > 1 ? `${name} ÷ ${about(divisor)}` : name, "another", x, heights, { dash: "solid" });
}
