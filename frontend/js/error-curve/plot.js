/** Error against width: measured, promised and impossible, with the present network marked. */

/** @import {Role} from "../api/types.js" */
/** @import {Contents, Reader} from "./contents.js" */
/** @import {Point} from "./points.js" */
import { about, NORM_NAMES } from "../numbers/format.js";
import { extent } from "../numbers/ranges.js";
import { logAxis } from "../plotting/axes.js";
import { drawWithMarker } from "../plotting/plotly.js";
import { asText, colour, scale } from "../plotting/style.js";
import { dots, line, region } from "../plotting/traces.js";
import { errorAxisFor } from "./error-axis.js";
import { rateOf } from "./rate.js";

/** @typedef {ReturnType<typeof errorAxisFor>} ErrorAxis */

const PIN_LOOKS = /** @type {[Role, string][]} */ ([
  ["another", "dot"],
  ["target", "dash"],
  ["other", "longdash"],
]);
// Both are empirical.
/** While points are still coming, the axis reaches at least this width, so that it jumps less. */
const EXPECTED_WIDTH = 64;
/** The room at each end of the width axis, as a ratio. */
const WIDTH_MARGIN = 1.25;

/** @param {Point[]} points */
const widthsIn = (points) => points.map(({ width }) => width);

/**
 * The region below the floor, and the lines to compare with.
 * @param {Contents} contents @param {ErrorAxis} errorAxis
 */
function theoryTraces({ points, comparisons, readFloor, whoseFloor }, { bottom, heightOf }) {
  const series = (/** @type {Reader} */ read) => {
    const known = points.filter((point) => read(point));
    return [widthsIn(known), known.map((point) => heightOf(Number(read(point))))];
  };
  const [floorX, floorY] = series(readFloor);
  const traces = floorX.length
    ? [
        region(
          asText(`Impossible${whoseFloor}`),
          "other",
          [...floorX, floorX.at(-1), floorX[0]],
          [...floorY, bottom, bottom],
          {
            fillcolor: colour("other", 0.28),
          },
        ),
      ]
    : [];
  for (const { name, read, role, dash } of comparisons) {
    const [x, y] = series(read);
    if (x.length) traces.push(line(name, role, x, y, { width: 1.7, dash }));
  }
  return traces;
}

/** The pinned curves, then the present one. @param {Contents} contents @param {ErrorAxis} errorAxis */
function measuredTraces({ norm, name, points, pinned }, { heightOf }) {
  const heights = (/** @type {Point[]} */ some) => some.map((point) => heightOf(point.errors[norm]));
  const spreads = points.map((point) => point.spread?.[norm]);
  const errorBars = { array: spreads, thickness: 1, width: 0, color: colour("error", 0.6) };
  return [
    ...pinned.map((curve, index) => {
      const [role, dash] = PIN_LOOKS[index];
      return line(asText(curve.name), role, widthsIn(curve.points), heights(curve.points), { width: 1.9, dash });
    }),
    line(asText(name), "error", widthsIn(points), heights(points), {
      mode: "lines+markers",
      width: 1.9,
      marker: { size: 5 * scale() },
      ...(spreads.some(Boolean) && { error_y: errorBars }),
    }),
  ];
}

/** @param {NonNullable<ReturnType<typeof rateOf>>} law */
function powerLawTrace({ widths, at }) {
  const ends = extent(widths);
  return line("", "target", ends, ends.map(at), { width: 0.8, dash: "solid", hoverinfo: "skip" });
}

/** @param {Contents} contents @param {ErrorAxis} errorAxis */
function presentTrace({ norm, present }, { heightOf }) {
  const look = { size: 13, name: "This network", cliponaxis: false, hoverinfo: "skip" };
  return dots("", "network", [present.width], [heightOf(present.errors[norm])], look);
}

/** @param {Contents} contents @param {boolean} complete */
function widthAxis({ points, pinned, present }, complete) {
  const widths = widthsIn([...points, ...pinned.flatMap((curve) => curve.points)]);
  const [narrowest, widest] = extent([...widths, present.width, ...(complete ? [] : [EXPECTED_WIDTH])]);
  return logAxis("Width (click to choose)", [narrowest / WIDTH_MARGIN, widest * WIDTH_MARGIN], {
    tickvals: [1, 4, 16, 64, 256, 1024, 4096, 16384],
    ticktext: null,
    exponentformat: "none",
  });
}

/** @param {string} text @param {object} place */
function note(text, place) {
  return { text, xref: "paper", yref: "paper", showarrow: false, bgcolor: colour("card", 0.75), ...place };
}

/** For those who cannot see the plot. @param {Contents} contents @param {string} rate */
function summaryOf({ norm, points }, rate) {
  const [first, last] = [points[0], points.at(-1)];
  const ends = last
    ? ` It goes from ${about(first.errors[norm])} at width ${first.width} to ${about(last.errors[norm])} at ${last.width}.`
    : "";
  return `${NORM_NAMES[norm]} against width, on logarithmic axes.${ends} ${rate}`;
}

/**
 * @param {HTMLElement} element @param {Contents} contents
 * @param {{complete: boolean, problem: string}} progress Whether all of the curve has come, and why the rest will not.
 */
export function drawErrorCurve(element, contents, { complete, problem }) {
  const [errorAxis, law] = [errorAxisFor(contents), rateOf(contents.points, contents.norm)];
  const rate = law ? `Fitted slope ${law.slope.toFixed(2).replace("-", "−")}` : "";
  const traces = [
    ...theoryTraces(contents, errorAxis),
    ...measuredTraces(contents, errorAxis),
    ...(law ? [powerLawTrace(law)] : []),
    presentTrace(contents, errorAxis),
  ];
  return drawWithMarker(element, summaryOf(contents, rate), traces, {
    margin: { l: 52 * scale(), r: 6, t: 8, b: 36 * scale() },
    legend: {
      orientation: "h",
      x: -0.15,
      y: 1,
      yanchor: "bottom",
      font: { size: 11 * scale(), color: colour("ink") },
      // An opaque legend would cover half of a label at the top of the axis.
      bgcolor: colour("card", 0),
      itemclick: false,
      itemdoubleclick: false,
    },
    dragmode: false,
    hovermode: "x",
    hoverdistance: -1,
    xaxis: widthAxis(contents, complete),
    yaxis: errorAxis.axis,
    annotations: [
      ...(rate ? [note(rate, { x: 1, y: 1, xanchor: "right", yanchor: "top" })] : []),
      ...(problem
        ? [note("The rest could not be computed.", { x: 0, y: 0, xanchor: "left", hovertext: asText(problem) })]
        : []),
    ],
  });
}
