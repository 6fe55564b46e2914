/** The challenge: start from idle nodes, and be scored against the solver's network of the same width. */

/** @import {OneVariableReply, Reply} from "../../api/types.js" */
/** @import {HandBuilt} from "../../state/settings.js" */
import { call } from "../../api/client.js";
import { Latest } from "../../api/latest.js";
import { fitting } from "../../experiment/fitting.js";
import { keyOf } from "../../experiment/request-key.js";
import { targetOf } from "../../experiment/requests.js";
import { about, atLeast } from "../../numbers/format.js";
import { LEAST_POSITIVE } from "../../numbers/ranges.js";
import { make } from "../../page/dom.js";
import { report } from "../../page/messages.js";
import { store } from "../../state/store.js";
import { currentWeights, isRamp } from "./weights.js";

/** A smooth node's input changes by this much across its own cell, so that it overlaps its neighbours. Empirical. */
const INPUT_CHANGE_PER_CELL = 3;
/** An error a little below the floor is only rounding, and scores no more than this share of the floor. Empirical. */
const LEAST_SHARE_OF_FLOOR = 0.999;

/** Spread the nodes evenly, with outer weights of 0. @param {OneVariableReply} reply */
export function startChallenge({ target, plot }) {
  const hand = currentWeights();
  const { activation, w } = hand;
  const [[low, high], count] = [target.domain[0], w.length];
  const slope = isRamp(hand) || activation === "step" ? 1 : (INPUT_CHANGE_PER_CELL * count) / (high - low);
  const b = w.map((_, j) => -slope * (low + ((high - low) * (j + 0.5)) / count));
  store.update({
    challenge: true,
    hand: { activation, w: w.map(() => slope), b, a: w.map(() => 0), c: Number(plot.target[0].toPrecision(4)) },
  });
}

/** 100 × the solver's worst error ÷ the user's. @param {number} error @param {Reply} best */
function scoreOf(error, { errors, details, floor }) {
  const least = Math.max(errors.sup, details.rounding_level, LEAST_POSITIVE);
  return Math.round((100 * least) / Math.max(error, LEAST_SHARE_OF_FLOOR * (floor?.value || least)));
}

export class Score {
  element = make("p", { role: "status", id: "score" });
  #requests = new Latest((error) => report("builder", error.message));
  /** The solver's network, once it has come. @type {Reply | null} */
  #best = null;

  /** @param {HandBuilt} hand */
  show(hand) {
    if (store.state.challenge) {
      const request = { target: targetOf(store.state), activation: hand.activation, width: hand.w.length };
      this.#requests.run(keyOf(request), async (signal) => {
        this.#best = null;
        this.#best = await call("approximate", request, signal);
        this.#render();
      });
    }
    this.#render();
  }

  #render() {
    const [best, { shown }] = [this.#best, fitting];
    if (!store.state.challenge || !best || !shown?.asked.hand) return this.element.replaceChildren();
    const error = shown.reply.errors.sup;
    const floor = best.floor?.value ? ` No such layer this wide gets below ${atLeast(best.floor.value)}.` : "";
    this.element.replaceChildren(
      make("strong", {}, `Score ${scoreOf(error, best)} of 100.`),
      ` Your worst error is ${about(error)}; the solver's is ${about(best.errors.sup)}.${floor}`,
    );
  }
}
