/** What a change of some settings means for the others, whichever control made it. */

/** @import {State} from "./settings.js" */
import { keyOf } from "../experiment/request-key.js";

/** A change to any of these settings gives another run of training. */
// biome-ignore format: the target's, then the network's
const RUN = /** @type {const} */ ([
  "preset", "formula", "domain", "dimension", "points", "as", "holdout", "samples", "noise",
  "method", "activation", "typed", "width", "epsilon", "norm", "seed", "options",
]);

/** @param {State} state @param {Partial<State>} changes @returns {State} */
export function updated(state, changes) {
  const isChanged = (/** @type {keyof State} */ name) =>
    name in changes && keyOf({ [name]: changes[name] }) !== keyOf({ [name]: state[name] });
  return {
    ...state,
    // Whatever sets or gives up a network built by hand has chosen another network than an imported one.
    ...("hand" in changes && { imported: null }),
    ...(RUN.some(isChanged) && { trainingStep: null }),
    ...changes,
  };
}
