/** Several variables: target, network and error side by side, on a slice if there are more than two. */

/** @import {State} from "../properties.js" */
/** @import {FieldPlot, Reply} from "../types.js" */
/** @import {Layout, Trace} from "../plot.js" */
import { byId, make, rebuild } from "../dom.js";
import { about, extent, padded } from "../numbers.js";
import { axis, colour, dots, draw, line, scale } from "../plot.js";
import { offerSeries } from "../series.js";
import { state, update } from "../state.js";
import { slider } from "./slider.js";

const GAP = 0.16;

/** The corners of panel `index` in a two-by-two grid. @param {number} index */
function cell(index) {
  const [column, row] = [index % 2, 1 - Math.floor(index / 2)];
  const size = (1 - GAP) / 2;
  return {
    x: [column * (size + GAP), column * (size + GAP) + size - 0.05],
    y: [row * (size + GAP), row * (size + GAP) + size],
  };
}

/** @param {Reply} reply @param {State} current */
export function drawField({ plot: either, target, errors, details }, current) {
  const plot = /** @type {FieldPlot} */ (/** @type {unknown} */ (either));
  const misses = plot.network.map((row, i) => row.map((value, j) => value - plot.target[i][j]));
  const [low, high] = padded(plot.target.flat(), 0.001);
  const worst = Math.max(...extent(misses.flat()).map(Math.abs)) || 1;
  const [xName, yName] = plot.axes.map((index) => target.variables[index]);
  const diverging = [
    [0, colour("network")],
    [0.5, colour("card")],
    [1, colour("error")],
  ];
  const panels = [
    { title: "Target g", z: plot.target, range: [low, high], colorscale: "Viridis" },
    { title: "Network f", z: plot.network, range: [low, high], colorscale: "Viridis" },
    { title: "Error f − g", z: misses, range: [-worst, worst], colorscale: diverging },
  ];
  /** @type {Layout} */
  const layout = {
    showlegend: false,
    uirevision: String([target.domain, plot.axes]),
    dragmode: current.surface ? "turntable" : false,
  };
  /** @type {Trace[]} */
  const traces = panels.map(({ title, z, range, colorscale }, index) => {
    const [{ x, y }, suffix] = [cell(index), index ? index + 1 : ""];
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
    const shared = { name: title, x: plot.x, y: plot.y, z, colorscale, colorbar, showscale: index > 0 };
    if (!current.surface) {
      layout[`xaxis${suffix}`] = axis(index === 2 ? xName : "", {
        domain: x,
        anchor: `y${suffix}`,
        nticks: 4,
        zeroline: false,
      });
      layout[`yaxis${suffix}`] = axis(index === 1 ? "" : yName, {
        domain: y,
        anchor: `x${suffix}`,
        nticks: 4,
        zeroline: false,
      });
      return { ...shared, type: "heatmap", zmin: range[0], zmax: range[1], xaxis: `x${suffix}`, yaxis: `y${suffix}` };
    }
    const [xaxis, yaxis, zaxis] = [xName, yName, ""].map((text) => ({
      title: { text },
      gridcolor: colour("line"),
      showticklabels: false,
    }));
    const domain = { x: [Math.max(0, x[0] - 0.07), x[1]], y: [Math.max(0, y[0] - 0.08), y[1]] };
    layout[`scene${suffix}`] = {
      domain,
      xaxis,
      yaxis,
      zaxis,
      aspectmode: "manual",
      aspectratio: { x: 1.2, y: 1.2, z: 0.8 },
    };
    return { ...shared, type: "surface", cmin: range[0], cmax: range[1], scene: `scene${suffix}` };
  });

  const [both, onto] = [padded(plot.true, 0.15), { xaxis: "x4", yaxis: "y4" }];
  traces.push(
    line("Perfect", "target", both, both, { ...onto, width: 1.2 }),
    dots("Test points", "network", plot.true, plot.predicted, { ...onto, size: 3.5 }),
  );
  layout.xaxis4 = axis("true value g", { domain: [cell(3).x[0] + 0.04, 1], anchor: "y4", range: both, nticks: 4 });
  layout.yaxis4 = axis("", { domain: cell(3).y, anchor: "x4", range: both, nticks: 4 });
  layout.annotations = [...panels.map(({ title }) => title), "f against g"].map((text, index) => ({
    text: `<b>${text}</b>`,
    xref: "paper",
    yref: "paper",
    x: cell(index).x[0] + (index === 3 ? 0.04 : 0),
    y: cell(index).y[1],
    xanchor: "left",
    yanchor: "bottom",
    showarrow: false,
    font: { color: colour("ink") },
  }));
  layout.margin = { l: 48 * scale(), r: 24 * scale(), t: 26 * scale(), b: 38 * scale() };
  const summary =
    `The target, the network and their difference over ${xName} and ${yName}. The root mean square error is about ` +
    `${about(errors.l2)}, and the target's standard deviation is ${about(details.standard_deviation ?? 0)}.`;
  offerSeries("plot", () => [
    ...panels.map(({ title, z }) => ({ name: title, x: plot.x, y: plot.y, z })),
    { name: "Test points", x: plot.true, y: plot.predicted },
  ]);
  return draw(byId("plot"), summary, traces, layout);
}

/** Which two variables the slice spans, and where the others are held. @param {string[]} variables */
export function showSliceControls(variables) {
  const choose = (/** @type {string} */ label, /** @type {number} */ which) => {
    const select = make("select", { id: `axis-${which}` }, ...variables.map((name) => make("option", {}, name)));
    select.onchange = () => {
      const axes = [...state.axes];
      if (select.selectedIndex === axes[1 - which]) axes.reverse();
      axes[which] = select.selectedIndex;
      update({ axes });
    };
    return make("label", {}, label, select);
  };
  rebuild(byId("view-controls"), ["slice", variables], () => [
    choose("Across", 0),
    choose("Up", 1),
    slider("The others", "slice"),
  ]);
  for (const which of [0, 1]) byId(`axis-${which}`, HTMLSelectElement).selectedIndex = state.axes[which];
}
