/** Points have one number for each x, or a row of inputs. */

/** @import {Interval, Points} from "../api/types.js" */
import { extent } from "../numbers/ranges.js";

/** It is asked for at every change of the state, and the points may be very many. @type {WeakMap<Points, Interval[]>} */
const boxes = new WeakMap();

/** @param {Points} points */
export const inputsOf = ({ x: [first] }) => (Array.isArray(first) ? first.length : 1);

/** The interval that each input spans. @param {Points} points */
export function boxOf(points) {
  const column = (/** @type {number} */ index) => points.x.map((row) => (Array.isArray(row) ? row[index] : row));
  const box =
    boxes.get(points) ??
    Array.from({ length: inputsOf(points) }, (_, index) => /** @type {Interval} */ (extent(column(index))));
  boxes.set(points, box);
  return box;
}
