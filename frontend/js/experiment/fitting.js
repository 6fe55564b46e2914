/**
 * Asks the server for the state's network. Three things are kept apart: what is asked is the store's state, what went
 * wrong with it is `failure`, and the newest reply is `shown`. A failure changes neither of the others.
 */

/** @import {Reply} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { Latest, USUAL_PATIENCE_MS } from "../api/latest.js";
import { withProgress } from "../page/progress.js";
import { Listeners } from "../state/listeners.js";
import { store } from "../state/store.js";
import { sleep } from "../timing.js";
import { expectedMilliseconds, firstShown } from "./effort.js";
import { KeptReplies, pictureKey } from "./kept-replies.js";
import { Neighbours } from "./neighbours.js";

/**
 * A reply, and the state that asked for it. The store's state may have moved on since.
 * A draft is the quick fit, which stands in until the one that was asked for comes.
 * @typedef {{reply: Reply, asked: State, draft: boolean}} Shown
 */

/** Empirical. A drag must rest this long at one width before the slower fit is worth starting. */
const REST_BEFORE_REFINING_MS = 200;

class Fitting {
  /** @type {Shown | null} */
  #shown = null;
  /** @type {Error | null} */
  #failure = null;
  /** @type {Error | null} */
  #unreadable = null;
  /** The `pictureKey` of what was last asked for. */
  #key = "";
  /** @type {Listeners<[]>} */
  #replyListeners = new Listeners();
  /** @type {Listeners<[]>} */
  #failureListeners = new Listeners();
  #replies = new KeptReplies();
  #neighbours = new Neighbours(this.#replies);
  #firstRequests = new Latest((error) => this.#setFailure(error));
  #refinements = new Latest((error) => this.#setFailure(error), 0);

  /** Null until the first reply. */
  get shown() {
    return this.#shown;
  }

  /** Why the present state has no reply. Null if it has one, or may yet get one. */
  get failure() {
    return this.#unreadable ?? this.#failure;
  }

  /** Say that a box holds text that cannot become a setting, so that no fit answers to it. Null takes that back. @param {Error | null} reason */
  setUnreadable(reason) {
    if (reason === this.#unreadable) return;
    this.#unreadable = reason;
    this.#failureListeners.tell();
  }

  /** Whether not even a draft has come for what is asked. */
  get awaitsPicture() {
    return this.#firstRequests.busy;
  }

  get busy() {
    return this.#firstRequests.busy || this.#refinements.busy;
  }

  /** @param {() => void} listener */
  onReply(listener) {
    this.#replyListeners.add(listener);
  }

  /** It is called when `failure` is set, and when it is cleared. @param {() => void} listener */
  onFailure(listener) {
    this.#failureListeners.add(listener);
  }

  start() {
    store.onChange(() => this.#ask(store.state));
  }

  /** @param {State} asked */
  #ask(asked) {
    const key = pictureKey(asked);
    if (key === this.#key) return;
    this.#key = key;
    this.#setFailure(null);
    this.#refinements.cancel();
    this.#neighbours.giveWayTo(asked);
    const first = this.#replies.find(asked) ? asked : firstShown(asked);
    const draft = first !== asked;
    // In a drag, the request under way is let finish, so that some picture always follows the pointer.
    const patience = store.moving && !this.#replies.find(first) ? USUAL_PATIENCE_MS : 0;
    const job = async (/** @type {AbortSignal} */ signal) => {
      const reply = await withProgress(this.#replies.fetch(first, signal));
      signal.throwIfAborted();
      // The slower fit starts first, so that the server works while the page draws.
      if (key === this.#key && draft) this.#refine(asked);
      this.#show({ reply, asked, draft });
      if (key === this.#key) this.#neighbours.fetchAround(asked);
    };
    this.#firstRequests.run(key, job, patience);
  }

  /** @param {State} asked */
  #refine(asked) {
    this.#refinements.run(this.#key, async (signal) => {
      if (store.moving) await sleep(REST_BEFORE_REFINING_MS);
      signal.throwIfAborted();
      const reply = await withProgress(this.#replies.fetch(asked, signal, "background"), expectedMilliseconds(asked));
      this.#show({ reply, asked, draft: false });
    });
  }

  /** @param {Shown} shown */
  #show(shown) {
    this.#shown = shown;
    this.#setFailure(null);
    this.#replyListeners.tell();
  }

  /** @param {Error | null} failure */
  #setFailure(failure) {
    if (failure === this.#failure) return;
    this.#failure = failure;
    this.#failureListeners.tell();
  }
}

export const fitting = new Fitting();
