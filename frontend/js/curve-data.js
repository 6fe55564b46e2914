/** Fetching an error curve a few points at a time, so that the first ones show at once. */

/** @import {State} from "./properties.js" */
/** @import {CurvePoint, Norm, Reply} from "./types.js" */
/** @typedef {CurvePoint & {sets: Partial<State>, shallow?: number}} Point */
import { call, Refusal } from "./api.js";
import { domainOf, kindOf, methodOf, widthLimits } from "./catalog.js";
import { experimentOf } from "./requests.js";

const RATE_FROM_WIDTH = 8;

/** @param {State} state @returns {number[][]} */
function batches(state) {
  const d = domainOf(state).length;
  const cells = d === 1 ? [1, 2, 4, 8, 16, 32, 64, 128] : [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
  if (state.method === "bumps") return cells.map((k) => [4 * d * k + k ** d]).filter(([width]) => width < 2500);
  if (state.method === "train") return [[2], [4], [8], [16], [32], [64]];
  if (state.method === "random") return [[1, 2, 4, 8], [16, 32, 64], [128]];
  if (state.method !== "best") return [[1, 2, 4, 8, 16], [32, 64, 128], d > 1 ? [256, 1024] : [256, 512, 1024, 4096]];
  if (kindOf(state) === "field") return [[1, 2, 4], [8], [16], [32], [64]];
  return [[1, 2, 4], [8, 16], [32, 64], [3, 6, 12], [24, 48], [128], ...(kindOf(state) === "data" ? [] : [[256]])];
}

/** A method that takes no width is run at several of its own sizes. @param {State} state @returns {Partial<State>[]} */
function ownSizes(state) {
  if (state.method === "deep") return [1, 2, 3, 4, 5, 6, 7, 8].map((depth) => ({ options: { depth } }));
  return [0.5, 0.2, 0.1, 0.05, 0.02].map((epsilon) => ({ epsilon }));
}

/** @param {State} state @param {AbortSignal} signal @returns {AsyncGenerator<Point[]>} */
export async function* curveOf(state, signal) {
  const experiment = experimentOf(state);
  if (methodOf(state).sizes.includes("width")) {
    const [least, most] = widthLimits(state);
    // Points are averages over draws, so a new draw need not move them.
    const seed = state.method === "train" ? state.seed : 0;
    for (const batch of batches(state)) {
      const widths = batch.filter((width) => width >= least && width <= most);
      if (!widths.length) continue;
      /** @type {{points: CurvePoint[]}} */
      const { points } = await call("error-curve", { ...experiment, seed, widths }, signal);
      yield points.map((point) => ({ ...point, sets: { width: point.width, epsilon: null } }));
    }
    return;
  }
  for (const sets of ownSizes(state)) {
    try {
      /** @type {Reply} */
      const { network, errors, guarantee, details } = await call("approximate", { ...experiment, ...sets }, signal);
      yield [
        {
          width: network.width ?? 1,
          errors,
          guarantee,
          floor: null,
          rounding_level: details.rounding_level,
          plateau: errors[guarantee?.norm ?? "sup"] <= details.rounding_level,
          shallow: details.shallow_sup,
          sets,
        },
      ];
    } catch (error) {
      if (error instanceof Refusal) return;
      throw error;
    }
  }
}

/** The API's `rate`, for points that came in several replies: see `_rate` in curves.py. @param {Point[]} points @param {Norm} norm */
export function rateOf(points, norm) {
  const errors = new Map(points.filter(({ plateau }) => !plateau).map(({ width, errors }) => [width, errors[norm]]));
  const wide = [...errors.keys()].filter((width) => width >= RATE_FROM_WIDTH);
  const widths = wide.length >= 3 ? wide : [...errors.keys()];
  if (widths.length < 2) return null;
  return {
    widths,
    ...powerLaw(
      widths,
      widths.map((width) => Number(errors.get(width))),
    ),
  };
}

/** The least-squares line through the logarithms, as its slope and a function. @param {number[]} x @param {number[]} y */
function powerLaw(x, y) {
  const [u, v] = [x.map(Math.log), y.map(Math.log)];
  const mean = (/** @type {number[]} */ values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const [u0, v0] = [mean(u), mean(v)];
  const slope = mean(u.map((each, i) => (each - u0) * (v[i] - v0))) / mean(u.map((each) => (each - u0) ** 2));
  return { slope, at: (/** @type {number} */ width) => Math.exp(v0 + slope * (Math.log(width) - u0)) };
}
