/** A quick fit can stand in while a slower one is computed. The catalog says where there is such a fit. */

/** @import {State} from "../state/settings.js" */
import { domainOf, hasQuickFit, sizedByWidth } from "./catalog.js";

/** Empirical: about how long a patient fit takes, in one variable and, at width 64 and at most, in several. */
const PATIENT_MS = { oneVariable: 8000, several: 11_000, most: 17_500 };

/** Whether a rougher fit can be had sooner. Under an ε it would have another width. @param {State} state */
const hasDraft = (state) => sizedByWidth(state) && state.options.effort !== "quick" && hasQuickFit(state);

/** The state whose reply is shown first. @param {State} state @returns {State} */
export const firstShown = (state) =>
  hasDraft(state) ? { ...state, options: { ...state.options, effort: "quick" } } : state;

/** How long the state's fit should take, if that is long enough for a bar to fill. @param {State} state */
export function expectedMilliseconds(state) {
  if (state.options.effort !== "patient" || !hasDraft(state)) return undefined;
  if (domainOf(state).length === 1) return PATIENT_MS.oneVariable;
  return Math.min(PATIENT_MS.several * Math.sqrt(state.width / 64), PATIENT_MS.most);
}
