/** The error curves that have been fetched, whole or in part. */

/** @import {State} from "../state/settings.js" */
/** @import {Point} from "./points.js" */
import { Refusal } from "../api/client.js";
import { curveKey, fetchPoints } from "./points.js";

/** @typedef {{points: Point[], complete: boolean, refusal?: string}} Fetched */

/** Empirical. */
const MOST_KEPT = 40;

/** @param {Point[]} points */
const byWidth = (points) => points.toSorted((a, b) => a.width - b.width || a.depth - b.depth);

export class CurveCache {
  /** By `curveKey`, oldest first. @type {Map<string, Fetched>} */
  #curves = new Map();

  /** The points that have come so far, from narrow to wide. @param {State} state */
  pointsOf(state) {
    return this.#curves.get(curveKey(state))?.points ?? [];
  }

  /** @param {State} state */
  isComplete(state) {
    return this.#curves.get(curveKey(state))?.complete ?? false;
  }

  /** Why the server would not give all of the curve, or nothing. @param {State} state */
  refusalOf(state) {
    return this.#curves.get(curveKey(state))?.refusal ?? "";
  }

  /** Fetch these curves in turn. One that is refused does not hold up the others. @param {State[]} wanted @param {AbortSignal} signal @param {() => void} onPoints */
  async fill(wanted, signal, onPoints) {
    for (const state of wanted) {
      if (this.isComplete(state)) continue;
      // The points of an attempt that was cut short stay in sight until they are replaced.
      /** @type {Fetched} */
      const curve = { points: this.pointsOf(state), complete: false };
      this.#curves.set(curveKey(state), curve);
      const fetched = [];
      try {
        for await (const points of fetchPoints(state, signal)) {
          fetched.push(...points);
          if (fetched.length >= curve.points.length) curve.points = byWidth(fetched);
          onPoints();
        }
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        curve.refusal = error.message;
      }
      curve.complete = true;
    }
    const inUse = wanted.map(curveKey);
    for (const key of [...this.#curves.keys()].slice(0, -MOST_KEPT)) if (!inUse.includes(key)) this.#curves.delete(key);
  }

  /** Every point, fetched now if the curve is hidden or still coming in. @param {State} state */
  async allPointsOf(state) {
    if (this.isComplete(state)) return this.pointsOf(state);
    const points = [];
    for await (const batch of fetchPoints(state, new AbortController().signal)) points.push(...batch);
    return byWidth(points);
  }
}
