/** Fetching the widths that are likely to be asked for next. A whole class may share the server, so it asks for few. */

/** @import {State} from "../state/settings.js" */
/** @import {KeptReplies} from "./kept-replies.js" */
import { sleep } from "../timing.js";
import { sizedByWidth, widthLimits } from "./catalog.js";
import { firstShown } from "./effort.js";
import { pictureKey } from "./kept-replies.js";

// All of these are empirical.
/** One press of a key changes the width by one node in this many, and by at least one node. */
const NODES_PER_NUDGE = 12;
/** A fit that took longer than this is too costly to fetch on a guess. A busy server declines anyway. */
const COSTLY_MS = 1500;
/** Until the width has been moved, the page must have been idle for this long. */
const IDLE_MS = 700;
/** Nothing is fetched for this long after the server has declined. */
const REST_MS = 2000;

/** The width after one press of a key. @param {number} width @param {number} direction */
export const nudged = (width, direction) => Math.round(width + direction * Math.max(1, width / NODES_PER_NUDGE));

/**
 * The likeliest first. A movement tends to go on, by the same stride or by a key's.
 * @param {number} width @param {number} stride The last change of width, or 0.
 */
export function likelyWidths(width, stride) {
  if (!stride) return [width + 1, width - 1];
  const direction = Math.sign(stride);
  const byKey = Math.abs(stride) > 1 && nudged(width - stride, direction) === width;
  return byKey ? [nudged(width, direction), width + stride] : [width + stride, width + direction];
}

export class Neighbours {
  #replies;
  /** The picture's key without its width, and the width, as last shown. */
  #last = { experiment: "", width: 0 };
  /** @type {State[]} */
  #wanted = [];
  /** @type {AbortController | null} */
  #running = null;
  #timer = 0;

  /** @param {KeptReplies} replies */
  constructor(replies) {
    this.#replies = replies;
  }

  /** Another state has been asked for, which goes first. @param {State} state */
  giveWayTo(state) {
    clearTimeout(this.#timer);
    this.#wanted = [];
    // In the same experiment, the fetch under way may be the very one that is wanted.
    if (pictureKey({ ...state, width: 0 }) !== this.#last.experiment) this.#running?.abort();
  }

  /** The state's picture has come, and nothing else is awaited. @param {State} state */
  fetchAround(state) {
    const experiment = pictureKey({ ...state, width: 0 });
    const stride = experiment === this.#last.experiment ? state.width - this.#last.width : 0;
    this.#last = { experiment, width: state.width };
    const took = this.#replies.find(firstShown(state))?.milliseconds;
    if (!sizedByWidth(state) || took === undefined || took > COSTLY_MS) return;
    const [least, most] = widthLimits(state);
    this.#wanted = likelyWidths(state.width, stride)
      .filter((width) => width >= least && width <= most)
      .map((width) => firstShown({ ...state, width }));
    if (stride) this.#drain();
    else this.#timer = setTimeout(() => this.#drain(), IDLE_MS);
  }

  async #drain() {
    if (this.#running) return;
    for (let state = this.#wanted.shift(); state; state = this.#wanted.shift()) {
      this.#running = new AbortController();
      const { signal } = this.#running;
      await this.#replies.fetch(state, signal, "prefetch").catch(async () => {
        // Nobody asked for this width, so nobody is told that it failed.
        if (signal.aborted) return;
        await sleep(REST_MS);
        this.#wanted = [];
      });
    }
    this.#running = null;
  }
}
