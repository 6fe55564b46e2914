/** From a reply and the sections that have come for it, to what the figure shows and the sentence beneath it. */

/** @import {FieldReply, Slice} from "../../api/types.js" */
/** @import {Picture} from "./plot.js" */
/** @import {Point} from "./regions.js" */
import { about, counted } from "../../numbers/format.js";
import { extent, LEAST_POSITIVE } from "../../numbers/ranges.js";
import { MOST_EDITED } from "../builder/nodes.js";
import { showsLines } from "./map.js";
import { termCount } from "./nodes.js";
import { hasWebGL } from "./plot.js";
import { hasLinearRegions } from "./regions.js";
import { subscripted, toStep } from "./scales.js";
import { heightAt } from "./surface.js";

/** Empirical. The error's scale reaches at least this many times the rounding level, so that rounding looks flat. */
const LEAST_ROUNDING_LEVELS = 20;
/** Derived: a slice's place may have been through a share of its interval and back, which rounds. */
const SAME_PLACE = 1e-12;

/** @param {FieldReply} reply @param {Slice} slice @returns {Picture["worst"]} */
function worstOn({ worst_at, target: { domain }, plot }, slice) {
  const shares = worst_at.map((value, index) => (value - domain[index][0]) / (domain[index][1] - domain[index][0]));
  const onSlice = domain.every(
    ([low, high], index) =>
      slice.axes.includes(index) || Math.abs(worst_at[index] - slice.through[index]) <= SAME_PLACE * (high - low),
  );
  const values = [...(plot.worst ?? [])].filter((value) => value !== null);
  return onSlice ? { point: slice.axes.map((index) => shares[index]), values } : null;
}

/** The parts of a picture that follow from its slice. @param {FieldReply} reply @param {Slice} slice @param {number | null} summed */
export function sliceParts(reply, slice, summed) {
  const { layers, width } = reply.network;
  const errors = slice.network.map((row, i) => row.map((value, j) => value - slice.target[i][j]));
  const worst = summed === null ? worstOn(reply, slice) : null;
  const leastError = Math.max(LEAST_ROUNDING_LEVELS * reply.details.rounding_level, LEAST_POSITIVE);
  return {
    ...{ reply, slice, errors, worst, leastError },
    errorReach: Math.max(leastError, worst ? reply.errors.sup : 0, ...extent(errors.flat()).map(Math.abs)),
    names: slice.axes.map((index) => subscripted(reply.target.variables[index])),
    sumName: summed === null ? "Network f" : `Sum of ${counted(summed, "node")}`,
    newest: summed === null ? null : (width ?? 0) - termCount(layers) + summed - 1,
  };
}

/** The values under the pointer. They are interpolated, so they are only about right. @param {Picture} picture @param {Point} point */
export function describe({ slice, names, errors }, point) {
  const place = [extent(slice.x), extent(slice.y)].map(
    ([low, high], axis) => `${names[axis]} = ${toStep(low + point[axis] * (high - low), (high - low) / 100)}`,
  );
  return `${place.join(", ")}: error ≈ ${about(heightAt(slice, errors, point), 2)}`;
}

/** What can be done on the map. @param {Picture} picture @param {boolean} building */
export function mapHint({ reply, geometry, map }, building) {
  const hasLines = geometry.lines.length > 0;
  if (!building) return hasLines && showsLines(map) ? "Point at a line, or drag a cut." : "Drag a cut across the map.";
  return hasLines && (reply.network.width ?? 0) <= MOST_EDITED ? "Drag a line, or turn it by its knob." : "";
}

/** @param {Picture} picture @param {number | null} summed @param {boolean} counting Whether the count is still to come. @param {string} hint */
export function captionOf({ reply, geometry: { lines, regions } }, summed, counting, hint) {
  const { layers } = reply.network;
  const where = reply.target.variables.length > 2 ? "slice" : "box";
  const crossing = new Set(lines.map(({ node }) => node)).size;
  const uncounted = hasLinearRegions(layers) && !counting ? " The linear regions are too many to count." : "";
  const first = layers.length > 2 ? " of the first layer" : "";
  return [
    regions && `${counted(crossing, "line")} and ${counted(regions.count, "linear region")} in this ${where}.`,
    !regions && crossing && `${counted(crossing, "line")} w·x + b = 0${first} in this ${where}.${uncounted}`,
    summed === null ? hint : `The verdict is for all ${termCount(layers)} terms.`,
    !hasWebGL() && "WebGL is off in this browser, so the surface is shown from above.",
  ]
    .filter(Boolean)
    .join(" ");
}
