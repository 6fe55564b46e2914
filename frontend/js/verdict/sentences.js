/** The result in words. Each sentence says whether its number is proven, measured or estimated. */

/** @import {Reply} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { methodOf } from "../experiment/catalog.js";
import { about, atLeast, atMost, counted, NORM_NAMES } from "../numbers/format.js";

/** The claim, and what to set beside it. @param {Reply} reply @param {State} asked */
export function sentences({ errors, proven_sup, floor, guarantee, details, target, network }, asked) {
  const nodes = counted(network.width ?? 0, "node");
  if (target.kind === "field") {
    const beside = `Worst error at least ${atLeast(errors.sup)}. The target's standard deviation is ${about(details.standard_deviation ?? 0)}.`;
    const norm = guarantee?.norm === "l1" ? "l1" : "l2";
    return [`${NORM_NAMES[norm]} about ${about(errors[norm])}.`, beside];
  }
  if (target.kind === "data") {
    const held = details.held_out_errors;
    return [
      `RMS error ${about(errors.l2)} at the fitted points.`,
      held ? `At the points held out it is ${about(held.l2)}.` : "Hold some out to see whether it overfits.",
    ];
  }
  const isExact = proven_sup !== null && errors.sup <= details.rounding_level;
  if (isExact) return [`Exact with ${nodes}, to within rounding.`, ""];
  const method = methodOf(asked);
  const whose = asked.hand ? "Your network's" : method.trained ? "The trained network's" : "This network's";
  const claim =
    proven_sup === null
      ? `${whose} worst error is at least ${atLeast(errors.sup)}. No upper bound is proven.`
      : `${whose} worst error is at most ${atMost(proven_sup)}, proven.`;
  if (asked.epsilon !== null && details.theorem_width) {
    return [claim, `It takes ${nodes}; the grid theorem asks for ${about(details.theorem_width, 12)}.`];
  }
  if (guarantee && !method.borrowed_guarantee) return [claim, guarantee.statement];
  return [claim, floor?.value ? floor.statement : ""];
}
