/** The further pictures of the network on show that the server is asked for: a finer slice, a node alone, a cut. */

/** @import {FieldReply, Layer, Reply, RequestByRoute, Section} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
import { call } from "../../api/client.js";
import { Latest } from "../../api/latest.js";
import { targetOf } from "../../experiment/requests.js";
import { firstTerms, nodeAlone } from "./nodes.js";

// Both are empirical.
/** Points along each side of a slice, in a drag and at rest. */
const SIDES = { rough: 49, fine: 145 };
/** A network with more weights than this is slow to send back, so it keeps the slice that came with it. */
const MOST_WEIGHTS_REFINED = 40_000;

/**
 * What is to be shown. `held` is null where the slice is the reply's own, and `cut` is in shares of the map's sides.
 * @typedef {{held: number[] | null, summed: number | null, cut: number[][] | null, alone: number | null,
 *   moving: boolean}} Wanted
 */

/** One kind of picture. It keeps the newest that has come, with a `Note` of what was asked. @template Note */
class OneKind {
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
    return this.kept(reply);
  }

  /** The newest picture, if it is of this reply. Nothing is asked for. @param {Reply} reply */
  kept(reply) {
    return this.#newest?.reply === reply ? this.#newest : null;
  }

  /** @returns {null} */
  drop() {
    this.#requests.cancel();
    [this.#newest, this.problem] = [null, ""];
    return null;
  }
}

/** @param {Layer[]} layers */
const weightCount = (layers) => layers.reduce((sum, { weights }) => sum + weights.length * weights[0].length, 0);

export class Sections {
  /** @type {OneKind<{summed: number | null, held: number[] | null, side: number}>} */
  #slices;
  /** @type {OneKind<{node: number, held: number[] | null}>} */
  #ridges;
  /** @type {OneKind<{ends: number[][], summed: number | null, held: number[] | null}>} */
  #cuts;

  /** @param {() => void} onChange It is called when a picture comes, or fails to. */
  constructor(onChange) {
    this.#slices = new OneKind(onChange);
    this.#ridges = new OneKind(onChange);
    this.#cuts = new OneKind(onChange);
  }

  /** Ask for what is wanted, and return what has come so far. @param {FieldReply} reply @param {State} asked @param {Wanted} wanted */
  ask(reply, asked, { held, summed, cut: ends, alone, moving }) {
    const { target, network, plot } = reply;
    /** @param {Layer[]} layers @param {object} more */
    const request = (layers, more) => {
      const place = { axes: plot.axes, through: held ?? plot.through };
      return { target: targetOf(asked), network: { layers }, ...place, ...more };
    };
    const sum = () => firstTerms(network.layers, summed);
    const differs = summed !== null || held !== null;
    const side = !moving && weightCount(network.layers) <= MOST_WEIGHTS_REFINED ? SIDES.fine : SIDES.rough;
    const fetched =
      differs || side === SIDES.fine
        ? this.#slices.ask(reply, { summed, held, side }, () => request(sum(), { side }))
        : this.#slices.kept(reply);
    const isStale = !differs && fetched && (fetched.note.summed !== null || fetched.note.held !== null);
    const sides = plot.axes.map((index) => target.domain[index]);
    const segment = ends?.map((end) => sides.map(([low, high], axis) => low + end[axis] * (high - low)));
    const cut = ends
      ? this.#cuts.ask(reply, { ends, summed, held }, () => request(sum(), { cut: segment }))
      : this.#cuts.drop();
    const ridge =
      alone === null
        ? this.#ridges.drop()
        : this.#ridges.ask(reply, { node: alone, held }, () => request(nodeAlone(network.layers, alone), {}));
    // A finer slice that fails is not missed, since the reply has its own.
    const problem = (differs && this.#slices.problem) || this.#cuts.problem || this.#ridges.problem;
    const awaited = !problem && Boolean((differs && !fetched) || (ends && !cut));
    return { sliced: isStale ? null : fetched, cut, ridge, problem, awaited };
  }

  drop() {
    for (const kind of [this.#slices, this.#ridges, this.#cuts]) kind.drop();
  }
}
