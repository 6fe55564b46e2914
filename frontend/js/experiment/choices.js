/** Which choices go together, and what must give way when they do not. */

/** @import {Method} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { clamp } from "../numbers/ranges.js";
import { DEFAULTS } from "../state/settings.js";
import { updated } from "../state/updates.js";
import {
  freeDomainOf,
  kindOf,
  methodOf,
  presetOf,
  takesWidth,
  targetClassOf,
  widthLimits,
  widthsOf,
} from "./catalog.js";
import { deepestUpTo, depthOf, optionsAt } from "./depth.js";
import { applicableOptions } from "./option-groups.js";

/** The error first asked of a method that takes no width. */
export const FIRST_EPSILON = 0.1;
/** Choosing one of these asks for a network of ours, in place of an imported one. */
const NETWORK_CHOICES = ["method", "activation", "typed", "options", "width"];

/** Why a method cannot take the state's target, if it cannot. @param {Method} method @param {State} state */
export function objectionTo(method, state) {
  const preset = presetOf(state);
  if (kindOf(state) === "data") return method.refused_targets.data;
  if (preset && !preset.any_dimension) return method.refused_presets[preset.name];
  return method.refused_targets[targetClassOf(state)];
}

/**
 * The state after these changes, with whatever else must change for the experiment to work.
 * @param {State} state @param {Partial<State>} changes @returns {State}
 */
export function reconciled(state, changes) {
  const next = updated({ ...state, hand: null, challenge: false }, changes);
  if (NETWORK_CHOICES.some((name) => name in changes)) next.imported = null;
  // The default method accepts every target.
  if (objectionTo(methodOf(next), next)) next.method = DEFAULTS.method;
  const [method, isNewMethod] = [methodOf(next), next.method !== state.method];
  if (isNewMethod) {
    const needsEpsilon = method.sizes[0] === "epsilon" && !method.size_option;
    Object.assign(next, { options: {}, view: "", epsilon: needsEpsilon ? FIRST_EPSILON : null });
  }
  if (method.refused_activations[next.activation]) next.activation = method.default_activation;
  next.options = applicableOptions(next);
  if (next.norm === "relative" && freeDomainOf(next).length > 1) next.norm = DEFAULTS.norm;
  if (method.depths.length) {
    // Methods that share a width among layers keep the depth, so that they can be compared.
    const wanted = isNewMethod ? (methodOf(state).depths.length ? depthOf(state) : 1) : depthOf(next);
    next.options = optionsAt(next, deepestUpTo(next, wanted));
  }
  // A link may leave a formula's domain out, and filling that in changes nothing.
  const isFilledIn = state.formula !== null && state.domain === null && next.formula === state.formula;
  if (!isFilledIn && freeDomainOf(next).length !== freeDomainOf(state).length)
    Object.assign(next, { axes: [0, 1], slice: null, summed: null, cut: null });
  // Another target is a new experiment, whose slice passes through its own worst point.
  if (next.formula !== state.formula || next.preset !== state.preset) next.slice = null;
  if (takesWidth(next)) {
    const [least, most] = widthLimits(next);
    next.width = clamp(next.width, isNewMethod ? Math.max(least, widthsOf(next).opening) : least, most);
  }
  return next;
}
