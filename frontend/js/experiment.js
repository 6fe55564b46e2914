/** Keeps the latest reply in step with the state. A failure leaves the last one in place. */

/** @import {State} from "./properties.js" */
/** @import {Reply} from "./types.js" */
import { call, Latest } from "./api.js";
import { report, withProgress } from "./messages.js";
import { callFor, keyOf } from "./requests.js";
import { onChange, state } from "./state.js";

/** The reply on show, and the state that asked for it. @type {{reply: Reply, state: State} | null} */
export let shown = null;

/** @type {(() => void)[]} */
const replyListeners = [];
/** @type {((error: Error) => boolean)[]} */
const failureListeners = [];

/** @param {() => void} listener */
export function onReply(listener) {
  replyListeners.push(listener);
}

/** A listener returns true if it has shown the failure itself. @param {(error: Error) => boolean} listener */
export function onFailure(listener) {
  failureListeners.push(listener);
}

export const fitting = new Latest((error) => {
  report("fit", failureListeners.some((listener) => listener(error)) ? "" : error.message);
});

export function startExperiment() {
  onChange(() => {
    const asked = state;
    const [route, body] = callFor(asked);
    fitting.run(keyOf(body), async (signal) => {
      shown = { reply: await withProgress(call(route, body, signal)), state: asked };
      report("fit", "");
      for (const listener of replyListeners) listener();
    });
  });
}
