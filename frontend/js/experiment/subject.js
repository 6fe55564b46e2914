/** An experiment in a few words, for where its controls are out of sight. */

/** @import {State} from "../state/settings.js" */
/** @import {Shown} from "./fitting.js" */
import { counted } from "../numbers/format.js";
import { catalog, methodOf } from "./catalog.js";

/** @param {Shown} shown */
function targetInWords({ reply: { target, details }, asked }) {
  if (asked.points)
    return `${asked.as === "curve" ? "A curve through" : "Data of"} ${counted(asked.points.x.length, "point")}`;
  const formula = asked.formula ?? details.formula ?? target.formula;
  const own = `g(${target.variables.length > 2 ? "…" : target.variables.join(", ")}) = ${formula}`;
  return asked.samples === null ? own : `${counted(asked.samples, "sample")} of ${own}`;
}

/** @param {State} state */
const activationInWords = ({ activation, typed }) =>
  catalog.activations.find(({ name }) => name === activation)?.title ?? `σ(x) = ${typed}`;

/** The target, then the activation and the method, or where the user's own network is from. @param {Shown} shown */
export function subjectOf(shown) {
  const { asked } = shown;
  if (asked.imported) return [targetInWords(shown), asked.imported.name];
  return [targetInWords(shown), activationInWords(asked), asked.hand ? "By hand" : methodOf(asked).title];
}
