/** Options that the catalog offers only for some activations and targets, such as those of a shape. */

/** @import {OptionSchema} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { counted } from "../numbers/format.js";
import { catalog, freeDomainOf } from "./catalog.js";

/** Why an option cannot be had here, if it cannot. @param {OptionSchema | undefined} schema @param {State} state */
export function optionObjection(schema, state) {
  const { activations, most_variables = Number.POSITIVE_INFINITY } = schema ?? {};
  if (freeDomainOf(state).length > most_variables) return `it works in ${counted(most_variables, "variable")}`;
  if (!activations || activations.includes(state.activation)) return undefined;
  const titles = activations.map((name) => catalog.activations.find((each) => each.name === name)?.title ?? name);
  return `it needs ${titles.join(" or ")}`;
}

/** @param {OptionSchema | undefined} schema @param {State} state */
export const applies = (schema, state) => !optionObjection(schema, state);
