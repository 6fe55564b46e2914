/** Any of the server's illustrations. */

/** @import {Chart, ChartTrace} from "../types.js" */
/** @import {Trace} from "../plot.js" */
import { byId } from "../dom.js";
import { extent, padded } from "../numbers.js";
import { axis, colour, dots, draw, line, logAxis, region, scale } from "../plot.js";
import { offerSeries } from "../series.js";

// Of the greatest value. A logarithmic axis has no place for 0, so it is drawn where float64's digits end.
const ZERO_AT = 1e-16;

/** A band is an outline: its upper edge, then its lower edge backwards. @param {ChartTrace[]} traces */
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

/** @param {Chart} chart @param {string} name */
export function drawChart({ caption, traces: given, x_title, y_title, log_x, log_y }, name) {
  offerSeries("plot", () => seriesOf(given));
  const traces = log_y ? withoutZeros(given) : given;
  const spanning = (/** @type {"x" | "y"} */ along, /** @type {number} */ room) => {
    const [low, high] = extent(traces.flatMap((trace) => trace[along]));
    return [low / room, high * room];
  };
  // With a target in the picture, the axis follows it and so holds still.
  const target = traces.find(({ role }) => role === "target");
  const fixed = target && name !== "edges" ? { range: padded(target.y, name === "integral" ? 0.15 : 0.5) } : {};
  const square = traces[0].style === "heat" ? { scaleanchor: "x", constrain: "domain" } : {};
  return draw(
    byId("plot"),
    caption,
    [...traces.filter((each) => each !== target), ...(target ? [target] : [])].map(styled),
    {
      uirevision: name,
      xaxis: log_x ? logAxis(x_title, spanning("x", 1.2)) : axis(x_title, { zeroline: false, constrain: "domain" }),
      yaxis: log_y ? logAxis(y_title, spanning("y", 2)) : axis(y_title, { ...fixed, ...square }),
    },
  );
}
