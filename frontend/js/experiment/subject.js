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
  const name = target.variables.length === 2 ? `g(${target.variables.join(", ")})` : "g(x)";
  const own = `${target.variables.length === 1 ? `g(${target.variables[0]})` : name} = ${formula}`;
  return asked.samples === null ? own : `${counted(asked.samples, "sample")} of ${own}`;
}

/** @param {State} state */
const activationInWords = ({ activation, typed }) =>
  catalog.activations.find(({ name }) => name === activation)?.title ?? `σ(x) = ${typed}`;

/** The target, the activation and the method. @param {Shown} shown */
export const subjectOf = (shown) => [
  targetInWords(shown),
  activationInWords(shown.asked),
  shown.asked.hand ? "By hand" : methodOf(shown.asked).title,
];
