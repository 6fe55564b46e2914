/** The three panels for data with several inputs. Each gives its traces and its part of the layout. */

/** @import {RowsPlot} from "../../api/types.js" */
/** @import {Layout, Trace} from "../../plotting/plotly.js" */
import { extent, padded } from "../../numbers/ranges.js";
import { axis, rangeAround, showing } from "../../plotting/axes.js";
import { colour, scale } from "../../plotting/style.js";
import { dots, line } from "../../plotting/traces.js";

/** @typedef {{x: number[], y: number[]}} Place A panel's share of the plot's width and height, as from and to. */
/** @typedef {{traces: Trace[], layout: Layout}} Panel */

// All of these are empirical.
/** More rows than this get smaller dots. */
const MOST_LARGE_DOTS = 300;
const MARGIN = 0.08;
const CAMERA = { eye: { x: -1.8, y: -1.6, z: 0.9 }, center: { x: 0, y: 0, z: -0.18 } };

/** @param {RowsPlot} plot */
export const errorsOf = (plot) => plot.network.map((value, row) => value - plot.target[row]);

/** @param {RowsPlot} plot @param {number} which 0 or 1, of the plot's two axes. */
export const columnOf = (plot, which) => plot.x.map((row) => row[plot.axes[which]]);

/** The cell of an even grid that holds a value, and how far along it. @param {number[]} grid @param {number} value */
function cellOf(grid, value) {
  const last = grid.length - 1;
  const at = ((value - grid[0]) / (grid[last] - grid[0])) * last || 0;
  const cell = Math.max(0, Math.min(Math.floor(at), last - 1));
  return [cell, at - cell];
}

/** @param {number[]} grid @param {(number | null)[]} heights @param {number} value */
function interpolated(grid, heights, value) {
  const [cell, along] = cellOf(grid, value);
  return (1 - along) * (heights[cell] ?? Number.NaN) + along * (heights[cell + 1] ?? Number.NaN);
}

/** Partial residuals: each row lies as far from the cut as it does from the network. @param {RowsPlot} plot */
export function besideCut(plot) {
  const x = columnOf(plot, 0);
  return errorsOf(plot).map((error, row) => interpolated(plot.cut.x, plot.cut.network, x[row]) - error);
}

/** The same for the surface. With two inputs that is the network, and the rows stay put. @param {RowsPlot} plot */
export function besideSurface(plot) {
  if (plot.x[0].length === 2) return plot.target;
  const [x, y, { surface }] = [columnOf(plot, 0), columnOf(plot, 1), plot];
  return errorsOf(plot).map((error, row) => {
    const heights = surface.network.map((alongX) => interpolated(surface.x, alongX, x[row]));
    return interpolated(surface.y, heights, y[row]) - error;
  });
}

/** The fitted rows, then those held out. @param {RowsPlot} plot @param {number[][]} coordinates */
export function groupsOf(plot, coordinates) {
  return [false, true].flatMap((held) => {
    const [x, y, z] = coordinates.map((values) => values.filter((_, row) => plot.held_out[row] === held));
    return x.length ? [{ name: held ? "Held out" : "Data", held, x, y, z }] : [];
  });
}

/** @param {RowsPlot} plot @param {number[][]} coordinates @param {Trace} more @returns {Trace[]} */
function rowDots(plot, coordinates, more) {
  const size = (plot.x.length > MOST_LARGE_DOTS ? 3.5 : 6) * (coordinates.length > 2 ? 0.6 : 1);
  return groupsOf(plot, coordinates).map(({ name, held, x, y, z }) =>
    dots(name, held ? "another" : "target", x, y, {
      size,
      legendgroup: name,
      ...(held ? { symbol: z ? "diamond" : "diamond-open" } : { opacity: 0.65 }),
      ...(z && { z }),
      ...more,
    }),
  );
}

/** @param {RowsPlot} plot @param {string[]} titles Of the input and the output. @param {Place} place @returns {Panel} */
export function cutPanel(plot, [across, up], place) {
  const [{ cut }, heights] = [plot, besideCut(plot)];
  return {
    traces: [
      ...rowDots(plot, [columnOf(plot, 0), heights], {}),
      ...(cut.truth ? [line("True g", "target", cut.x, cut.truth, { width: 2.2 })] : []),
      line("Network f", "network", cut.x, cut.network),
    ],
    layout: {
      xaxis: axis(across, { domain: place.x, range: rangeAround(extent(cut.x)), zeroline: false, nticks: 6 }),
      yaxis: axis(up, { domain: place.y, ...showing(padded([...heights, ...cut.network], MARGIN)) }),
    },
  };
}

/** @param {RowsPlot} plot @param {string[]} titles Of both inputs and the output. @param {Place} place @returns {Panel} */
export function surfacePanel(plot, titles, place) {
  const { x, y, network } = plot.surface;
  const shades = [colour("network", 0.35), colour("network")].map((shade, index) => [index, shade]);
  const look = { colorscale: shades, showscale: false, showlegend: true, opacity: 0.85 };
  const [xaxis, yaxis, zaxis] = titles.map((text) => ({
    title: { text, font: { size: 12 * scale() } },
    tickfont: { size: 10 * scale() },
    gridcolor: colour("other", 0.4),
    showbackground: false,
    showspikes: false,
    zeroline: false,
    exponentformat: "power",
    nticks: 5,
  }));
  const aspect = { aspectmode: "manual", aspectratio: { x: 1, y: 1, z: 0.8 } };
  return {
    traces: [
      ...rowDots(plot, [columnOf(plot, 0), columnOf(plot, 1), besideSurface(plot)], { type: "scatter3d" }),
      { type: "surface", name: "Network f", x, y, z: network, ...look },
    ],
    layout: { scene: { domain: place, xaxis, yaxis, zaxis, camera: CAMERA, dragmode: "turntable", ...aspect } },
  };
}

/** Predicted against observed. A perfect fit lies on the diagonal. @param {RowsPlot} plot @param {Place} place */
export function agreementPanel(plot, place) {
  const [range, axes] = [padded([...plot.target, ...plot.network], MARGIN), { xaxis: "x2", yaxis: "y2" }];
  return {
    traces: [
      line("", "network", range, range, { ...axes, width: 1.2, hoverinfo: "skip" }),
      ...rowDots(plot, [plot.target, plot.network], { ...axes, showlegend: false }),
    ],
    layout: {
      xaxis2: axis("Observed", { domain: place.x, range, anchor: "y2", zeroline: false, nticks: 4 }),
      yaxis2: axis("Predicted", { domain: place.y, range, anchor: "x2", zeroline: false, nticks: 5 }),
    },
  };
}

/** The errors against the predictions. @param {RowsPlot} plot @param {number} least Reach of the axis. @param {Place} place */
export function errorPanel(plot, least, place) {
  const errors = errorsOf(plot);
  const reach = (1 + 2 * MARGIN) * (Math.max(...extent(errors).map(Math.abs), least) || 1);
  const range = padded(plot.network, MARGIN);
  return {
    traces: rowDots(plot, [plot.network, errors], { xaxis: "x3", yaxis: "y3", showlegend: false }),
    layout: {
      xaxis3: axis("Predicted", { domain: place.x, range, anchor: "y3", zeroline: false, nticks: 4 }),
      yaxis3: axis("Error f − y", { domain: place.y, range: [-reach, reach], anchor: "x3", nticks: 5 }),
    },
  };
}
