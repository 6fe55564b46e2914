/** Applying a choice of target, method or activation. */

/** @import {State} from "../state/settings.js" */
/** @import {ChangeKind} from "../state/store.js" */
import { reconciled } from "../experiment/choices.js";
import { store } from "../state/store.js";

/**
 * Update the state, and let any setting that cannot go with these changes give way.
 * @param {Partial<State>} changes @param {ChangeKind} [kind]
 */
export const choose = (changes, kind) => store.update(reconciled(store.state, changes), kind);

/** The view to keep when a new target is chosen: the present one, unless it is the sketch pad. */
export const viewForNewTarget = () => (store.state.view === "draw" ? "" : store.state.view);
