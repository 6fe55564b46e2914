/** Ticks that stay readable however narrow their range is beside its size, as for 1000 + xy. */

import { about } from "../../numbers/format.js";

/** Empirical: a range this many times shorter than its distance from 0 is too fine for WebGL's float32. */
const FINEST_FOR_FLOAT32 = 1e4;
/** Empirical: the room, in pixels at the usual size of type, that one character of a tick takes. */
export const CHARACTER_WIDTH = 7;

/** As text, with the digits that tell it from a number one step away. @param {number} value @param {number} step */
export function toStep(value, step) {
  if (Math.abs(value) < step / 2) return "0";
  return about(
    value,
    Math.min(12, 1 + Math.max(0, Math.floor(Math.log10(Math.abs(value)) + 1e-9) - Math.floor(Math.log10(step) + 1e-9))),
  );
}

/** Round values in a range, about `most` of them and at least two. @param {number[]} range @param {number} most */
export function ticksIn([low, high], most, origin = 0) {
  const power = 10 ** Math.ceil(Math.log10(high - low || 1));
  const within = (/** @type {number} */ step) => {
    const first = Math.ceil(low / step - 1e-9);
    return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
  };
  const steps = [1, 0.5, 0.2, 0.1, 0.05, 0.02].map((share) => share * power).filter((step) => within(step).length > 1);
  const step = steps.findLast((each) => within(each).length <= most) ?? steps[0] ?? power;
  const values = within(step);
  return { tickvals: values.map((value) => value - origin), ticktext: values.map((value) => toStep(value, step)) };
}

/** What to subtract from values in this range before WebGL gets them. @param {number[]} range */
export const originFor = ([low, high]) => (Math.abs(low) > FINEST_FOR_FLOAT32 * (high - low) ? low : 0);

/** A variable's name, with its number as a subscript. @param {string} name */
export const subscripted = (name) => name.replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);
