/** Any of the server's illustrations. */

/** @import {Chart, ChartTrace} from "../types.js" */
/** @import {Trace} from "../plot.js" */
import { byId } from "../dom.js";
import { extent, padded } from "../numbers.js";
import { axis, colour, dots, draw, line, logAxis, region, scale } from "../plot.js";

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
export function drawChart({ caption, traces, x_title, y_title, log_x, log_y }, name) {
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
