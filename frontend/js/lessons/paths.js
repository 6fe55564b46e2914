/** A lesson names numbers in a reply by paths such as `errors.sup`, both to quote them and to set goals. */

/** @import {Condition} from "../api/types.js" */
import { about, atLeast, atMost } from "../numbers/format.js";

/** @param {unknown} source @param {string} path */
const at = (source, path) =>
  path.split(".").reduce((value, name) => (value instanceof Object ? Reflect.get(value, name) : undefined), source);

/** @param {unknown} source @param {Condition} condition */
export function holds(source, [path, relation, wanted]) {
  const value = at(source, path);
  if (relation === "=") return value === wanted;
  return typeof value === "number" && (relation === "<" ? value < Number(wanted) : value > Number(wanted));
}

/**
 * The number as text: a count in full, a floor rounded down, a bound up.
 * @param {unknown} source @param {string} path
 */
export function writtenAt(source, path) {
  const value = Number(at(source, path));
  if (Number.isInteger(value)) return about(value, 12);
  if (/floor/.test(path)) return atLeast(value);
  return /proven|guarantee/.test(path) ? atMost(value) : about(value);
}
