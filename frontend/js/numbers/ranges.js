/** Ranges of numbers. */

/** Stands in for 0 in a ratio or on a logarithmic axis. Derived: near the least that float64 holds. */
export const LEAST_POSITIVE = 1e-300;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The least and the greatest. @param {(number | null)[]} values */
export function extent(values) {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return [low, high];
}

/**
 * The extent, widened at each end by a share of its length. It is never empty.
 * @param {(number | null)[]} values @param {number} margin
 */
export function padded(values, margin) {
  const [low, high] = extent(values);
  const room = (high - low) * margin || Math.abs(high) * margin || 1;
  return [low - room, high + room];
}

/** Evenly spaced numbers, both ends included. @param {number} low @param {number} high @param {number} count */
export const evenly = (low, high, count) =>
  Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));
