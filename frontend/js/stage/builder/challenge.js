/** The challenge: start from idle nodes, and be scored against the solver's network of the same width. */

/** @import {Reply} from "../../api/types.js" */
/** @import {HandBuilt} from "../../state/settings.js" */
import { call } from "../../api/client.js";
import { Latest } from "../../api/latest.js";
import { fitting } from "../../experiment/fitting.js";
import { keyOf } from "../../experiment/request-key.js";
import { targetOf } from "../../experiment/requests.js";
import { about, atLeast } from "../../numbers/format.js";
import { clamp } from "../../numbers/ranges.js";
import { make } from "../../page/dom.js";
import { report } from "../../page/messages.js";
import { store } from "../../state/store.js";
import { someNodes, spanOf, withIdleNode } from "./nodes.js";
import { currentWeights } from "./weights.js";

/** An error below this share of the target's range cannot be seen, so no hand can aim for less. Empirical. */
const LEAST_VISIBLE = 1e-3;
/** An error a little below the floor is only rounding, and scores no more than this share of the floor. Empirical. */
const LEAST_SHARE_OF_FLOOR = 0.999;

/** Spread the nodes evenly, with outer weights of 0. @param {Reply} reply */
export function startChallenge({ target, plot }) {
  const { length } = currentWeights().w;
  let hand = someNodes(currentWeights(), () => false);
  for (let node = 0; node < length; node++) hand = withIdleNode(hand, target.domain, length, (node + 0.5) / length);
  store.update({ challenge: true, hand: { ...hand, c: Number(plot.target.flat()[0]?.toPrecision(4) ?? 0) } });
}

/** Whether the solver's error is too small to see, so that a ratio to it would be 0 for any hand. @param {Reply} best */
const isUnreachable = (best) => best.errors.sup < LEAST_VISIBLE * spanOf(best);

/**
 * 100 × the solver's worst error ÷ the user's. Where that is out of reach, the score climbs by equal steps for each
 * halving of the error: from 0 at the target's whole range, to 100 where the error can no longer be seen.
 * @param {number} error @param {Reply} best
 */
function scoreOf(error, best) {
  const { errors, floor } = best;
  if (isUnreachable(best))
    return Math.floor(100 * clamp(Math.log(error / spanOf(best)) / Math.log(LEAST_VISIBLE), 0, 1));
  return Math.round((100 * errors.sup) / Math.max(error, LEAST_SHARE_OF_FLOOR * (floor?.value || errors.sup)));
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
        report("builder", "");
        this.#best = await call("approximate", request, signal);
        this.#render();
      });
    } else this.stop();
    this.#render();
  }

  stop() {
    this.#requests.cancel();
    report("builder", "");
  }

  #render() {
    const [best, { shown }] = [this.#best, fitting];
    if (!store.state.challenge || !best || !shown?.asked.hand) return this.element.replaceChildren();
    const error = shown.reply.errors.sup;
    const floor = best.floor?.value ? ` No such layer this wide gets below ${atLeast(best.floor.value)}.` : "";
    const goal = isUnreachable(best) ? ` Full marks are for ${atLeast(LEAST_VISIBLE * spanOf(best), 2)} or less.` : "";
    this.element.replaceChildren(
      make("strong", {}, `Score ${scoreOf(error, best)} of 100.`),
      ` Your worst error is ${about(error)}; the solver's is ${about(best.errors.sup)}.${floor}${goal}`,
    );
  }
}
