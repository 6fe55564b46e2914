/** Pinned curves. A pin keeps a method and an activation, to compare with others on the present target. */

/** @import {Pin, State} from "../state/settings.js" */
import { catalog, methodOf, takesNorm } from "../experiment/catalog.js";
import { objectionTo } from "../experiment/choices.js";
import { DEFAULTS, MOST_PINS } from "../state/settings.js";
import { curveKey } from "./points.js";

/** Of a typed activation, in a legend. Empirical. */
const MOST_CHARACTERS = 12;

/**
 * The state with each pin's settings, leaving out pins that cannot take its target.
 * @param {State} state @param {Pin[]} pins
 */
export const pinnedStates = (state, pins) =>
  pins.map((pin) => ({ ...state, ...pin })).filter((each) => !objectionTo(methodOf(each), each));

/** Whether the pin's curve is the state's own. @param {Pin} pin @param {State} state */
export const matches = (pin, state) => curveKey({ ...state, ...pin }) === curveKey(state);

/** The state's pins, with its own curve as the newest. The oldest makes room. @param {State} state @returns {Pin[]} */
export function withOwnPin(state) {
  const { method, activation, typed, norm, options } = state;
  const others = state.pins.filter((pin) => !matches(pin, state));
  return [...others, { method, activation, typed, norm, options }].slice(-MOST_PINS);
}

/** A curve's name in the legend. The default method goes without saying. @param {Pin} pin */
export function nameOf(pin) {
  const method = methodOf(pin);
  const activation =
    catalog.activations.find(({ name }) => name === pin.activation)?.title ?? pin.typed.slice(0, MOST_CHARACTERS);
  const more = [...Object.values(pin.options), ...(takesNorm(method) && pin.norm === "l2" ? ["RMS"] : [])];
  return [pin.method === DEFAULTS.method ? activation : `${method.title} ${activation}`, ...more].join(", ");
}
