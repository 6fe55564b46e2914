/** How a run of training ended, in words. */

/** @import {OneVariableReply, Reply, Snapshot} from "../../api/types.js" */
import { about } from "../../numbers/format.js";

const ENDINGS = { finished: "Finished.", diverged: "Training diverged here.", dead: "So the run stops here." };
/** Empirical. An error above this share of a constant's shows that next to nothing was learnt. */
const NOTHING_LEARNT = 0.97;

/** The RMS error of the best constant, which is the target's standard deviation. @param {Reply} reply */
export function constantError(reply) {
  if (reply.details.standard_deviation !== undefined) return reply.details.standard_deviation;
  const { x, target, held_out, between } = /** @type {OneVariableReply} */ (reply).plot;
  // Each fitted data point counts once. A curve's points are uneven, so they get the trapezoid rule's weights.
  const weights = x.map((at, i) => (between ? Number(!held_out?.[i]) : (x[i + 1] ?? at) - (x[i - 1] ?? at)));
  const sum = (/** @type {(y: number) => number} */ term) =>
    target.reduce((all, y, i) => all + weights[i] * term(y), 0);
  const total = sum(() => 1);
  const mean = sum((y) => y) / total;
  return Math.sqrt(sum((y) => (y - mean) ** 2) / total);
}

/** Nothing until the last snapshot. @param {Snapshot} now @param {Reply} best */
export function endingOf({ stopped, errors }, best) {
  if (!stopped) return "";
  const constant = constantError(best);
  if (stopped !== "finished" || constant <= best.details.rounding_level || errors.l2 < NOTHING_LEARNT * constant)
    return ENDINGS[stopped];
  return (
    `Finished, but ${errors.l2 < constant ? "hardly" : "no"} better than a constant, whose RMS error is about ` +
    `${about(constant)}. Try more steps, or another learning rate.`
  );
}
