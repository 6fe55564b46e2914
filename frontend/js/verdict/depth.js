/** How a deep network stands to the floors for one hidden layer. They do not bind it, so it may pass beneath them. */

/** @import {Reply} from "../api/types.js" */
import { atLeast, counted } from "../numbers/format.js";

/** Empirical: a smaller factor would be written as 1. */
const LEAST_FACTOR = 1.1;

/** Rounded down, and against an upper bound on the error, so that it stays true. @param {number} floor @param {number} most */
const below = (floor, most) => (floor < LEAST_FACTOR * most ? "just below" : `${atLeast(floor / most, 2)} times below`);

/** @param {Reply} reply */
function besideExact({ details: { shallow_floor, shallow_floor_by_weights, rounding_level } }) {
  const byNodes = `One layer with as many nodes cannot get below ${atLeast(Number(shallow_floor))}`;
  return shallow_floor_by_weights && shallow_floor_by_weights > rounding_level
    ? `${byNodes}, nor one with as many weights below ${atLeast(shallow_floor_by_weights)}.`
    : `${byNodes}, but one with as many weights may be exact too.`;
}

/** Nothing for one layer, or where no floor is known. @param {Reply} reply @param {boolean} isExact */
export function floorsSentence(reply, isExact) {
  const { errors, proven_sup: most, network, details } = reply;
  const { depth, shallow_floor: byNodes, shallow_floor_by_weights: byWeights } = details;
  if (depth < 2 || !byNodes || byNodes <= details.rounding_level) return "";
  if (isExact) return besideExact(reply);
  if (most === null || most >= byNodes) {
    const floor = `the floor for one layer of ${counted(network.width ?? 0, "node")}, ${atLeast(byNodes)}.`;
    return errors.sup >= byNodes ? `It is not below ${floor}` : `It is not proven to be below ${floor}`;
  }
  const first = `It is ${below(byNodes, most)} the floor for one layer with as many nodes`;
  if (!byWeights) return `${first}. No floor is known for as many weights.`;
  if (most < byWeights) return `${first}, and ${below(byWeights, most)} that for as many weights.`;
  return `${first}, but not ${errors.sup < byWeights ? "proven to be " : ""}below that for as many weights.`;
}
