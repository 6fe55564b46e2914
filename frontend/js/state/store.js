/** The one module that holds the state. Every control changes it through `update`, and every view listens to it. */

/** @import {State} from "./settings.js" */
import { debounced } from "../timing.js";
import { Listeners } from "./listeners.js";
import { DEFAULTS } from "./settings.js";
import { updated } from "./updates.js";

/**
 * A "step" gets its own place in the browser's history, and a "quiet" change replaces the present place.
 * "moving" is part of a drag or a sweep, and the history hears of it only when the movement ends.
 * @typedef {"step" | "moving" | "quiet"} ChangeKind
 */

/** Empirical. Typing and key repeats have no clear end, so a pause of this length counts as one. */
const END_OF_MOVEMENT_MS = 900;

export class Store {
  #state = DEFAULTS;
  #moving = false;
  /** @type {Listeners<[ChangeKind]>} */
  #listeners = new Listeners();
  #settleAfterPause = debounced(END_OF_MOVEMENT_MS, () => this.#moving && this.settle());

  /** It is replaced on each change and never edited, so an earlier state can be kept and compared. */
  get state() {
    return this.#state;
  }

  /** Whether a drag or a sweep is under way, so that more changes are about to come. */
  get moving() {
    return this.#moving;
  }

  /** @param {(kind: ChangeKind) => void} listener */
  onChange(listener) {
    this.#listeners.add(listener);
  }

  /** @param {Partial<State>} changes @param {ChangeKind} [kind] */
  update(changes, kind = "step") {
    this.#state = updated(this.#state, changes);
    this.#moving = kind === "moving";
    if (this.#moving) this.#settleAfterPause();
    this.#listeners.tell(kind);
  }

  /** End a movement, so that where it stopped becomes a step. */
  settle() {
    this.update({});
  }
}

export const store = new Store();
