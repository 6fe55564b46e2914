/** Axes in Plotly's terms. */

/** @import {Layout} from "./plotly.js" */
import { about } from "../numbers/format.js";
import { padded } from "../numbers/ranges.js";
import { colour } from "./style.js";

/** Of the axis's length. Empirical: enough that a mark at either end is not cut off. */
const END_MARGIN = 0.012;

/** Of a signed axis's reach. Empirical: a label further out would touch the panel above. */
const OUTERMOST_LABEL = 0.85;
/** Empirical: where labels outgrow the usual margin. Measuring them costs time, so it is done only there. */
const LONG_LABELS = { ratio: 100, from: 1e4, spanBelow: 1e-2, writtenOutBelow: 1e12 };

/** For a vertical axis whose labels are sure to fit. It spares Plotly measuring each of them at every redraw. */
export const SHORT_LABELS = { ticklabeloverflow: "allow", tickangle: 0 };

/** The range of a horizontal axis that shows this interval. @param {number[]} interval */
export const rangeAround = (interval) => padded(interval, END_MARGIN);

/** @param {string} title @param {Layout} more */
export function axis(title, more = {}) {
  return {
    // Left to guess, Plotly tries every number as a date.
    type: "linear",
    title: { text: title, standoff: 5 },
    gridcolor: colour("line", 0.7),
    zerolinecolor: colour("other", 0.55),
    exponentformat: "power",
    hoverformat: ".5~g",
    nticks: 7,
    ...more,
  };
}

/** The greatest round number, with one digit, that is no more than this. @param {number} value Above 0. */
function roundedDown(value) {
  const [mantissa, exponent] = value.toExponential().split("e");
  return Number(`${mantissa[0]}e${exponent}`);
}

/**
 * A short axis from −reach to reach, with a label on each side of 0. Left to itself, Plotly may label only 0.
 * @param {number} reach @param {Layout} more @param {boolean} isCramped Whether 0 must go without its label.
 */
export function signedAxis(reach, more, isCramped = false) {
  const tick = roundedDown(OUTERMOST_LABEL * reach);
  const tickvals = isCramped ? [-tick, tick] : [-tick, 0, tick];
  return axis("", {
    range: [-reach, reach],
    ...SHORT_LABELS,
    tickvals,
    ticktext: tickvals.map((value) => about(value).replace(/^(−?)1×/, "$1")),
    ...more,
  });
}

/**
 * The part of a vertical axis that shows this range. Numbers that differ only in their last digits need more room.
 * @param {number[]} range
 */
export function showing(range) {
  const [size, span] = [Math.max(...range.map(Math.abs)), range[1] - range[0]];
  const inFull = size >= LONG_LABELS.ratio * span && size >= 1 && size < LONG_LABELS.writtenOutBelow;
  const long = size >= LONG_LABELS.ratio * span || size >= LONG_LABELS.from || span < LONG_LABELS.spanBelow;
  return {
    range,
    ...(long ? { automargin: true } : SHORT_LABELS),
    ...(inFull && { exponentformat: "none", separatethousands: true }),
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
