/** A quick fit can stand in while a slower one is computed. The catalog says where there is such a fit. */

/** @import {State} from "../state/settings.js" */
import { kindOf, methodOf, sizedByWidth } from "./catalog.js";

/** Whether a rougher fit can be had sooner. Under an ε it would have another width. @param {State} state */
const hasDraft = (state) =>
  sizedByWidth(state) &&
  state.options.effort !== "quick" &&
  methodOf(state).quick_activations[kindOf(state)].includes(state.activation);

/** The state whose reply is shown first. @param {State} state @returns {State} */
export const firstShown = (state) =>
  hasDraft(state) ? { ...state, options: { ...state.options, effort: "quick" } } : state;
