/** The panels of a plot in several variables. Each gives its traces and its share of the layout, at a given place. */

/** @import {FieldReply} from "../../api/types.js" */
/** @import {Layout, Trace} from "../../plotting/plotly.js" */
import { extent, padded } from "../../numbers/ranges.js";
import { axis } from "../../plotting/axes.js";
import { colour } from "../../plotting/style.js";
import { dots, line } from "../../plotting/traces.js";

/**
 * A function on a grid, with the range and the colours to draw it in.
 * @typedef {{name: string, x: number[], y: number[], z: number[][], range: number[], colorscale: unknown,
 *   showscale: boolean}} Heights
 */
/**
 * `x` and `y` are shares of the whole plot, as from and to. `suffix` tells this panel's axes from the others'.
 * @typedef {{x: number[], y: number[], suffix: string}} Place
 */
/** @typedef {{traces: Trace[], layout: Layout}} Panel */

/** What a heat map and a surface have in common. @param {Heights} heights @param {Place} place */
function coloured({ range: _, ...heights }, { x, y }) {
  const colorbar = {
    x: x[1],
    xpad: 4,
    y: y[0],
    yanchor: "bottom",
    len: y[1] - y[0],
    ypad: 0,
    thickness: 8,
    outlinewidth: 0,
    nticks: 4,
    tickformat: ".2~g",
  };
  return { ...heights, colorbar };
}

/** @param {Heights} heights @param {Place} place @param {string[]} titles Of the two axes. @returns {Panel} */
export function heatMap(heights, place, [xTitle, yTitle]) {
  const [[zmin, zmax], { x, y, suffix }] = [heights.range, place];
  const [xaxis, yaxis] = [`x${suffix}`, `y${suffix}`];
  const ticks = { nticks: 4, zeroline: false };
  return {
    traces: [{ ...coloured(heights, place), type: "heatmap", zmin, zmax, xaxis, yaxis }],
    layout: {
      [`xaxis${suffix}`]: axis(xTitle, { domain: x, anchor: yaxis, range: extent(heights.x), ...ticks }),
      [`yaxis${suffix}`]: axis(yTitle, { domain: y, anchor: xaxis, range: extent(heights.y), ...ticks }),
    },
  };
}

/**
 * A ring on a heat map, around the point with the worst error. That is often on the edge, so it is not clipped.
 * @param {number[]} point @param {number[]} axes @param {Place} place @returns {Trace}
 */
export function worstPoint(point, [across, up], { suffix }) {
  const more = { xaxis: `x${suffix}`, yaxis: `y${suffix}`, cliponaxis: false };
  return dots("Worst error", "target", [point[across]], [point[up]], { ...more, size: 13, symbol: "circle-open" });
}

/** @param {Heights} heights @param {Place} place @param {string[]} titles Of the two level axes. @returns {Panel} */
export function surface(heights, place, titles) {
  const [[cmin, cmax], { x, y }, scene] = [heights.range, place, `scene${place.suffix}`];
  const [xaxis, yaxis, zaxis] = [...titles, ""].map((text) => ({
    title: { text },
    gridcolor: colour("line"),
    showticklabels: false,
  }));
  // A surface needs no room for tick labels, so it spreads into theirs.
  const domain = { x: [Math.max(0, x[0] - 0.07), x[1]], y: [Math.max(0, y[0] - 0.08), y[1]] };
  const aspect = { aspectmode: "manual", aspectratio: { x: 1.2, y: 1.2, z: 0.8 } };
  return {
    traces: [{ ...coloured(heights, place), type: "surface", cmin, cmax, scene }],
    layout: { [scene]: { domain, xaxis, yaxis, zaxis, ...aspect } },
  };
}

/**
 * The network's values against the target's, at points that the fit never saw.
 * @param {FieldReply["plot"]} plot @param {Place} place @returns {Panel}
 */
export function parityPlot(plot, { x, y, suffix }) {
  const [range, axes] = [padded(plot.true, 0.15), { xaxis: `x${suffix}`, yaxis: `y${suffix}` }];
  return {
    traces: [
      line("Perfect", "target", range, range, { ...axes, width: 1.2 }),
      dots("Test points", "network", plot.true, plot.predicted, { ...axes, size: 3.5 }),
    ],
    layout: {
      [`xaxis${suffix}`]: axis("true value g", { domain: x, anchor: axes.yaxis, range, nticks: 4 }),
      [`yaxis${suffix}`]: axis("", { domain: y, anchor: axes.xaxis, range, nticks: 4 }),
    },
  };
}
