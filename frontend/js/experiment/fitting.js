/** Asks the server for the state's network, and holds the reply on show. A failure leaves the last reply in place. */

/** @import {Reply} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { call } from "../api/client.js";
import { Latest } from "../api/latest.js";
import { report } from "../page/messages.js";
import { withProgress } from "../page/progress.js";
import { store } from "../state/store.js";
import { keyOf } from "./request-key.js";
import { callFor } from "./requests.js";

/**
 * A reply, and the state that asked for it. The store's state may have moved on since.
 * @typedef {{reply: Reply, asked: State}} Shown
 */

class Fitting {
  /** @type {Shown | null} */
  #shown = null;
  /** @type {(() => void)[]} */
  #replyListeners = [];
  /** @type {((error: Error) => boolean)[]} */
  #failureListeners = [];
  #requests = new Latest((error) => {
    report("fit", this.#failureListeners.some((listener) => listener(error)) ? "" : error.message);
  });

  /** Null until the first reply. */
  get shown() {
    return this.#shown;
  }

  get busy() {
    return this.#requests.busy;
  }

  /** @param {() => void} listener */
  onReply(listener) {
    this.#replyListeners.push(listener);
  }

  /**
   * A listener returns true if it has shown the failure itself. Later listeners and the banner then do not hear of it.
   * @param {(error: Error) => boolean} listener
   */
  onFailure(listener) {
    this.#failureListeners.push(listener);
  }

  start() {
    store.onChange(() => this.#ask(store.state));
  }

  /** @param {State} asked */
  #ask(asked) {
    const [route, body] = callFor(asked);
    this.#requests.run(keyOf(body), async (signal) => {
      this.#shown = { reply: await withProgress(call(route, body, signal)), asked };
      report("fit", "");
      for (const listener of this.#replyListeners) listener();
    });
  }
}

export const fitting = new Fitting();
