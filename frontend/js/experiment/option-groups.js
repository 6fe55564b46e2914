/** Options that the catalog offers only for some activations and targets, such as those of a shape. */

/** @import {OptionSchema} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { freeDomainOf, methodOf } from "./catalog.js";

/** @param {OptionSchema | undefined} schema @param {State} state */
export const applies = (schema, state) =>
  (schema?.activations?.includes(state.activation) ?? true) &&
  freeDomainOf(state).length <= (schema?.most_variables ?? Number.POSITIVE_INFINITY);

/** The state's options, without those that cannot be had here. @param {State} state */
export const applicableOptions = (state) =>
  Object.fromEntries(Object.entries(state.options).filter(([name]) => applies(methodOf(state).options[name], state)));
