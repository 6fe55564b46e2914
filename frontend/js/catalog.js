/** What the server offers, and which choices go together. */

/** @import {State} from "./properties.js" */
/** @import {Catalog, Method} from "./types.js" */
import { call } from "./api.js";
import { extent } from "./numbers.js";

/** @type {Catalog} */
export let catalog;

export async function loadCatalog() {
  catalog = await call("catalog");
}

/** @param {{method: string}} state */
export const methodOf = (state) => catalog.methods.find(({ name }) => name === state.method) ?? catalog.methods[0];

/** @param {State} state */
export const presetOf = (state) =>
  state.points || state.formula !== null ? undefined : catalog.presets.find(({ name }) => name === state.preset);

/** @param {State} state @returns {number[][]} */
export function domainOf(state) {
  const preset = presetOf(state);
  if (state.points) return [extent(state.points.x)];
  if (!preset) return state.domain ?? [[0, 1]];
  return preset.any_dimension ? Array(state.dimension).fill(preset.domain[0]) : preset.domain;
}

/** @param {State} state */
export function kindOf(state) {
  if (state.points) return state.as;
  return domainOf(state).length === 1 ? "curve" : "field";
}

/** Why a method cannot take the state's target, if it cannot. @param {Method} method @param {State} state */
export function objectionTo(method, state) {
  const [preset, dimension] = [presetOf(state), domainOf(state).length];
  if (preset && !preset.any_dimension) return method.refused_presets[preset.name];
  return method.refused_targets[dimension === 1 ? kindOf(state) : dimension === 2 ? "plane" : "space"];
}

/** The least and the greatest width that can be asked for. @param {State} state */
export function widthLimits(state) {
  const least = state.method === "bumps" ? 4 * domainOf(state).length + 1 : 1;
  return [least, methodOf(state).most_width[kindOf(state)][state.activation] ?? least];
}

/** The changes, with whatever else must change for the experiment to work. @param {State} state @param {Partial<State>} changes */
export function reconciled(state, changes) {
  const next = { ...state, hand: null, challenge: false, ...changes };
  if (objectionTo(methodOf(next), next)) next.method = "best";
  const method = methodOf(next);
  if (next.method !== state.method) {
    Object.assign(next, { options: {}, view: "", epsilon: method.sizes[0] === "epsilon" ? 0.1 : null });
  }
  if (method.refused_activations[next.activation]) next.activation = method.default_activation;
  if (domainOf(next).length !== domainOf(state).length) next.axes = [0, 1];
  const [least, most] = widthLimits(next);
  // One bump alone shows nothing of a grid.
  const roomy = next.method === "bumps" && state.method !== "bumps" ? 8 * least : least;
  if (method.sizes.includes("width")) next.width = Math.min(Math.max(next.width, roomy), most);
  return next;
}
