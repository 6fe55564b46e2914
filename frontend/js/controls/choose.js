/** Applying a choice of target, method or activation. */

/** @import {State} from "../state/settings.js" */
/** @import {ChangeKind} from "../state/store.js" */
import { reconciled } from "../experiment/choices.js";
import { depthObjection } from "../experiment/depth.js";
import { toast } from "../page/messages.js";
import { store } from "../state/store.js";

/**
 * Update the state, and let any setting that cannot go with these changes give way.
 * @param {Partial<State>} changes @param {ChangeKind} [kind]
 */
export function choose(changes, kind) {
  const [before, next] = [store.state, reconciled(store.state, changes)];
  const reason =
    next.method === before.method && !changes.options && depthObjection({ ...next, options: before.options });
  store.update(next, kind);
  if (reason) toast(`Depth is back to 1. ${reason.split(". ")[0]}.`);
}

/** The view to keep when a new target is chosen: the present one, unless it is the sketch pad. */
export const viewForNewTarget = () => (store.state.view === "draw" ? "" : store.state.view);
