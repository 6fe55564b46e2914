/** The result in words, where the relative error was minimised. */

/** @import {Reply} from "../api/types.js" */
import { errorIn, RELATIVE_ROUNDING } from "../numbers/errors.js";
import { about, atLeast, atMost, counted } from "../numbers/format.js";

/** @param {Reply} reply */
export const isRelativeProven = ({ proven_relative, warnings }) =>
  typeof proven_relative === "number" && !warnings.some(({ code }) => code === "loose_relative");

/** What is known, after the words "relative error". @param {Reply} reply */
function relativeError(reply) {
  const [error, proven] = [errorIn(reply.errors, "relative"), reply.proven_relative];
  if (typeof proven !== "number") return `is at least ${atLeast(error)}. No upper bound is proven.`;
  if (!isRelativeProven(reply))
    return `is at least ${atLeast(error)} and, by a loose proof, at most ${atMost(proven)}.`;
  return `is at most ${atMost(proven)}${proven >= 1e-4 && proven < 10 ? ` (${atMost(100 * proven)}%)` : ""}, proven.`;
}

/** The claim, and what to set beside it. @param {Reply} reply */
export function relativeSentences(reply) {
  const { errors, details, floor, network, target } = reply;
  const error = errorIn(errors, "relative");
  if (target.kind === "data") {
    const held = details.held_out_errors;
    return [
      `Relative error ${about(error)} at the fitted points.`,
      held ? `At the points held out it is ${about(errorIn(held, "relative"))}.` : "",
    ];
  }
  if (isRelativeProven(reply) && error <= RELATIVE_ROUNDING)
    return [`Exact with ${counted(network.width ?? 0, "node")}, to within rounding.`, ""];
  return [`This network's relative error ${relativeError(reply)}`, floor?.value ? floor.statement : ""];
}
