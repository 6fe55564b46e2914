/** Draws any of the server's illustrations of a proof. */

/** @import {Chart, ChartTrace} from "../api/types.js" */
/** @import {Trace} from "../plotting/plotly.js" */
import { extent, paddedToHold } from "../numbers/ranges.js";
import { byId } from "../page/dom.js";
import { axis, logAxis, showing } from "../plotting/axes.js";
import { offerSeries } from "../plotting/csv.js";
import { draw } from "../plotting/plotly.js";
import { colour, scale } from "../plotting/style.js";
import { dots, line, region } from "../plotting/traces.js";

/** A logarithmic axis has no place for 0, so 0 is drawn at this share of the greatest value. Derived from float64. */
const ZERO_AT = 1e-16;
/** The room above and below the target, as a share of its range. Empirical. */
const USUAL_MARGIN = 0.5;
/** Illustrations that need another margin. With null, the axis follows all the traces. */
const MARGINS = new Map([
  ["integral", 0.15],
  ["edges", null],
  ["stage-one", 0.15],
  ["stage-two", 0.15],
  ["zoomed-out", null],
  ["powers", 0.25],
  ["smoothing", 0.1],
]);

/** In these illustrations a straight line runs on out of sight, and the axis does not follow it. */
const UNFOLLOWED = ["integral"];

/**
 * The numbers to export. A band comes as an outline, its upper edge and then its lower edge backwards.
 * @param {ChartTrace[]} traces
 */
function seriesOf(traces) {
  let title = "Height";
  return traces.flatMap(({ name, style, x, y, z }, index) => {
    // A trace without a name shares the legend entry of the last one that has one.
    title = name || title;
    if (style !== "band") return { name: name || z ? title : `${title} (${index + 1})`, x, y, z: z ?? undefined };
    const along = x.slice(0, x.length / 2);
    return [
      { name: `${title}, upper`, x: along, y: y.slice(0, along.length) },
      { name: `${title}, lower`, x: along, y: y.slice(along.length).reverse() },
    ];
  });
}

/** @param {ChartTrace[]} traces */
function withoutZeros(traces) {
  const least = ZERO_AT * (extent(traces.flatMap(({ y }) => y))[1] || 1);
  return traces.map((trace) => ({ ...trace, y: trace.y.map((value) => value || least) }));
}

/** @param {ChartTrace} trace @returns {Trace} */
function styled({ name, role, style, x, y, z }) {
  switch (style) {
    case "faint":
      return line(name, role, x, y, { width: 1, dash: "solid", hoverinfo: "skip" });
    case "dots":
      return dots(name, role, x, y, { size: x.length > 1 ? 6 : 12 });
    case "marked":
      return line(name, role, x, y, {
        mode: "lines+markers",
        marker: { size: 7 * scale() },
        ...(role === "error" && { dash: "dash" }),
      });
    case "area":
      return line(name, role, x, y, { dash: "solid", fill: "tozeroy", fillcolor: colour(role, 0.15) });
    case "band":
      return region(name, role, x, y);
    case "bars":
      return { type: "bar", name, x, y, marker: { color: colour(role) } };
    case "heat":
      return {
        type: "heatmap",
        name,
        x,
        y,
        z,
        zmin: 0,
        zmax: 2,
        colorscale: "Viridis",
        colorbar: { thickness: 10, outlinewidth: 0 },
      };
    default:
      return line(name, role, x, y);
  }
}

/**
 * With a target in the picture, the axis follows it and so holds still, unless another trace needs more room.
 * @param {ChartTrace} target @param {ChartTrace[]} traces @param {string} name
 */
function rangeFor(target, traces, name) {
  const margin = MARGINS.get(name);
  const others = UNFOLLOWED.includes(name) ? [] : traces.flatMap(({ y }) => y);
  return margin === null ? {} : showing(paddedToHold(target.y, margin ?? USUAL_MARGIN, others));
}

/** @param {Chart} chart @param {string} name @param {string} targetKey A new target drops the zoom. */
export function drawIllustration({ caption, traces: given, x_title, y_title, log_x, log_y }, name, targetKey) {
  offerSeries("plot", () => seriesOf(given));
  const traces = log_y ? withoutZeros(given) : given;
  const spanning = (/** @type {"x" | "y"} */ along, /** @type {number} */ room) => {
    const [low, high] = extent(traces.flatMap((trace) => trace[along].map(Number)));
    return [low / room, high * room];
  };
  const target = traces.find(({ role }) => role === "target");
  const fixed = target ? rangeFor(target, traces, name) : {};
  const named = typeof traces[0].x[0] === "string" ? { type: "category" } : {};
  const square = traces[0].style === "heat" ? { scaleanchor: "x", constrain: "domain" } : {};
  return draw(
    byId("plot"),
    caption,
    [...traces.filter((each) => each !== target), ...(target ? [target] : [])].map(styled),
    {
      uirevision: `${name} ${targetKey}`,
      xaxis: log_x
        ? logAxis(x_title, spanning("x", 1.2))
        : axis(x_title, { zeroline: false, constrain: "domain", ...named }),
      yaxis: log_y ? logAxis(y_title, spanning("y", 2)) : axis(y_title, { ...fixed, ...square }),
    },
  );
}
