/** The Sweep button, which sweeps through the widths to the end of the slider. */

/** @import {State} from "../../state/settings.js" */
import { takesWidth } from "../../experiment/catalog.js";
import { fitting } from "../../experiment/fitting.js";
import { keyOf } from "../../experiment/request-key.js";
import { requestOf } from "../../experiment/requests.js";
import { byId, prefersReducedMotion } from "../../page/dom.js";
import { store } from "../../state/store.js";
import { sleep } from "../../timing.js";
import { currentWidth, setWidth } from "./actions.js";

// All of these are empirical.
const FRAME_MS = 220;
const REDUCED_MOTION_FRAME_MS = 800;
/** Each frame adds one node for this many, and at least one. */
const NODES_PER_ADDED_NODE = 10;
/** Past this share of the slider too little is left to watch, so the sweep starts again from one node. */
const RESTART_SHARE = 0.75;

/** It leaves out the toggles, which may be ticked during a sweep. @param {State} state */
const experimentKey = (state) => keyOf([requestOf(state), state.hand, state.lesson, state.step, state.view]);

class WidthSweep {
  /** Stands for the sweep under way, so that an earlier one can tell that it was stopped. @type {symbol | null} */
  #current = null;

  /** The experiment as the sweep last left it. */
  #own = "";
  #stepping = false;

  /** The sweep belongs to one experiment, so it stops when anything else changes that. */
  start() {
    store.onChange((kind) => {
      const key = experimentKey(store.state);
      if (this.#current && !this.#stepping && (key !== this.#own || kind === "quiet")) this.stop();
      this.#own = key;
    });
    fitting.onFailure(() => fitting.failure && this.stop());
  }

  /** @param {number} width */
  #step(width) {
    this.#stepping = true;
    setWidth(width, "moving");
    this.#stepping = false;
  }

  stop() {
    this.#current = null;
    byId("play").textContent = "Sweep";
  }

  async toggle() {
    if (!takesWidth(store.state)) return;
    if (!this.#current) {
      const sweep = Symbol();
      this.#current = sweep;
      byId("play").textContent = "Stop";
      await this.#play(sweep);
      if (sweep !== this.#current) return;
    }
    this.stop();
    store.settle();
  }

  /** @param {symbol} sweep */
  async #play(sweep) {
    const end = Number(byId("width", HTMLInputElement).max);
    const pause = prefersReducedMotion() ? REDUCED_MOTION_FRAME_MS : FRAME_MS;
    if (currentWidth() >= RESTART_SHARE * end || store.state.epsilon !== null) this.#step(1);
    while (sweep === this.#current && store.state.width < end && takesWidth(store.state)) {
      await sleep(pause);
      const { width } = store.state;
      if (sweep === this.#current && !fitting.awaitsPicture)
        this.#step(Math.min(end, width + Math.max(1, width / NODES_PER_ADDED_NODE)));
    }
  }
}

export const widthSweep = new WidthSweep();
