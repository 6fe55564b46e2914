/** How fast the error falls with the width: the slope of a power law through the curve's points. */

/** @import {CurvePoint, Norm} from "../api/types.js" */

/** Narrower networks have not yet settled into their rate. It must equal the server's RATE_FROM_WIDTH. */
const RATE_FROM_WIDTH = 8;
/** With fewer wide points than this, the narrow ones are used too. */
const FEWEST_WIDE_POINTS = 3;

/**
 * The `rate` that the API would give, for points that came in several replies. Null if there are too few.
 * @param {CurvePoint[]} points @param {Norm} norm
 */
export function rateOf(points, norm) {
  const errors = new Map(points.filter(({ plateau }) => !plateau).map(({ width, errors }) => [width, errors[norm]]));
  const wide = [...errors.keys()].filter((width) => width >= RATE_FROM_WIDTH);
  const widths = wide.length >= FEWEST_WIDE_POINTS ? wide : [...errors.keys()];
  if (widths.length < 2) return null;
  return {
    widths,
    ...powerLaw(
      widths,
      widths.map((width) => Number(errors.get(width))),
    ),
  };
}

/**
 * The least-squares line through the logarithms, as its slope and a function.
 * @param {number[]} x @param {number[]} y
 */
function powerLaw(x, y) {
  const [u, v] = [x.map(Math.log), y.map(Math.log)];
  const mean = (/** @type {number[]} */ values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const [u0, v0] = [mean(u), mean(v)];
  const slope = mean(u.map((each, i) => (each - u0) * (v[i] - v0))) / mean(u.map((each) => (each - u0) ** 2));
  return { slope, at: (/** @type {number} */ width) => Math.exp(v0 + slope * (Math.log(width) - u0)) };
}
