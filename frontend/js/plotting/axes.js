/** Axes in Plotly's terms. */

/** @import {Layout} from "./plotly.js" */
import { about } from "../numbers/format.js";
import { padded } from "../numbers/ranges.js";
import { colour } from "./style.js";

/** Of the axis's length. Empirical: enough that a mark at either end is not cut off. */
const END_MARGIN = 0.012;

/** The range of a horizontal axis that shows this interval. @param {number[]} interval */
export const rangeAround = (interval) => padded(interval, END_MARGIN);

/** @param {string} title @param {Layout} more */
export function axis(title, more = {}) {
  return {
    title: { text: title, standoff: 5 },
    gridcolor: colour("line", 0.7),
    zerolinecolor: colour("other", 0.55),
    exponentformat: "power",
    hoverformat: ".5~g",
    nticks: 7,
    ...more,
  };
}

/**
 * A logarithmic axis with about `most` labels: powers of ten, or on a short range 2 and 5 as well.
 * @param {string} title @param {number[]} range @param {Layout} more
 */
export function logAxis(title, range, more = {}, most = 6) {
  const [low, high] = range.map(Math.log10);
  const [stride, leads] = [Math.ceil((high - low) / most), high - low < most / 3 ? [1, 2, 5] : [1]];
  const powers = Array.from({ length: most + 2 }, (_, i) => stride * (Math.floor(low / stride) + i));
  const tickvals = powers.flatMap((power) => leads.map((lead) => Number(`${lead}e${power}`)));
  const ticktext = tickvals.map((value) => about(value).replace(/^1×/, ""));
  return { ...axis(title), type: "log", range: [low, high], tickvals, ticktext, automargin: true, ...more };
}
