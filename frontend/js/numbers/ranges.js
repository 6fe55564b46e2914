/** Ranges of numbers. */

/** Stands in for 0 in a ratio or on a logarithmic axis. Derived: near the least that float64 holds. */
export const LEAST_POSITIVE = 1e-300;
/** Empirical. An axis that must make room does so by this factor at a time, so that it seldom moves. */
const ROOM_GROWTH = 1.5;
/** Empirical. A curve keeps this share of the plot's height from its edge, where half of the line would be cut off. */
const CLEARANCE = 0.02;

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

/**
 * The padded extent of `values`, with more room at either end if `others` would not fit.
 * @param {(number | null)[]} values @param {number} margin @param {(number | null)[]} others
 */
export function paddedToHold(values, margin, others) {
  const [[low, high], [least, greatest]] = [extent(values), extent(others.filter(Number.isFinite))];
  const usual = padded(values, margin)[1] - high;
  const roomFor = (/** @type {number} */ need) =>
    need > usual ? usual * ROOM_GROWTH ** Math.ceil(Math.log(need / usual) / Math.log(ROOM_GROWTH)) : usual;
  const clear = CLEARANCE * (Math.max(high, greatest) - Math.min(low, least));
  return [low - roomFor(low - least + clear), high + roomFor(greatest - high + clear)];
}

/** Evenly spaced numbers, both ends included. @param {number} low @param {number} high @param {number} count */
export const evenly = (low, high, count) =>
  Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));
