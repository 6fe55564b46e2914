/** What a change of some settings means for the others, whichever control made it. */

/** @import {State} from "./settings.js" */
import { keyOf } from "../experiment/request-key.js";

/** A change to any of these settings gives another run of training. */
// biome-ignore format: the target's, then the network's
const RUN = /** @type {const} */ ([
  "preset", "formula", "domain", "dimension", "as", "holdout", "samples", "noise",
  "method", "activation", "typed", "width", "epsilon", "norm", "seed", "options",
]);

/** @param {unknown} one @param {unknown} other */
export const isSame = (one, other) => one === other || keyOf(one) === keyOf(other);

/** @param {State} state @param {Partial<State>} changes @returns {State} */
export function updated(state, changes) {
  const next = { ...state, ...changes };
  const isNewRun = next.points !== state.points || RUN.some((name) => !isSame(next[name], state[name]));
  const superseded = Object.keys(state.kept).filter((name) => name in changes);
  return {
    ...state,
    // Whatever sets or gives up a network built by hand has chosen another network than an imported one.
    ...("hand" in changes && { imported: null }),
    ...(isNewRun && { trainingStep: null }),
    // A new choice replaces the one that was set aside.
    ...(superseded.length > 0 && {
      kept: Object.fromEntries(Object.entries(state.kept).filter(([name]) => !superseded.includes(name))),
    }),
    ...changes,
  };
}
