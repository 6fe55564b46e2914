/** The further pictures of the network on show that the server is asked for: a finer slice, a node alone, a cut. */

/** @import {Reply, RequestByRoute, Section} from "../../api/types.js" */
import { call } from "../../api/client.js";
import { Latest } from "../../api/latest.js";

/** One kind of picture. It keeps the newest that has come, with a `Note` of what was asked. @template Note */
export class Sections {
  /** @type {{reply: Reply, note: Note, section: Section} | null} */
  #newest = null;
  /** @type {Reply | null} */
  #reply = null;
  #serial = 0;
  #onChange;
  #requests;
  /** Why the picture that was last asked for will not come, if it will not. */
  problem = "";

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#requests = new Latest((error) => {
      this.problem = error.message;
      onChange();
    });
  }

  /**
   * Ask for a picture of this reply, and return the newest one of it so far. In a drag that lags a little.
   * @param {Reply} reply @param {Note} note @param {() => RequestByRoute["section"]} request
   */
  ask(reply, note, request) {
    if (reply !== this.#reply) [this.#reply, this.#serial] = [reply, this.#serial + 1];
    this.#requests.run(JSON.stringify([this.#serial, note]), async (signal) => {
      this.problem = "";
      this.#newest = { reply, note, section: /** @type {Section} */ (await call("section", request(), signal)) };
      this.#onChange();
    });
    return this.#newest?.reply === reply ? this.#newest : null;
  }

  /** @returns {null} */
  drop() {
    this.#requests.cancel();
    [this.#newest, this.problem] = [null, ""];
    return null;
  }
}
