/** Our own best network, as a rival to one that was loaded from a file. */

/** @import {Network} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { reconciled } from "../experiment/choices.js";
import { DEFAULTS } from "../state/settings.js";

/**
 * The state that fits one hidden layer with the network's first activation, and as many nodes or else the most it can.
 * @param {State} state @param {Network} network
 */
export function rivalOf(state, { layers }) {
  const { activation } = layers[0];
  const width = layers.slice(0, -1).reduce((sum, { biases }) => sum + biases.length, 0);
  // A shape or a depth that was set aside would hold the rival back, or give it more layers.
  const { depth, methodOptions, ...kept } = state.kept;
  return reconciled(
    { ...state, method: DEFAULTS.method, options: {}, kept },
    {
      ...(typeof activation === "string" ? { activation } : { activation: "typed", typed: activation.formula }),
      method: DEFAULTS.method,
      width,
      epsilon: null,
      view: "",
    },
  );
}
