/** Several variables: the target, the network, their difference, and f against g, in a two-by-two grid. */

/** @import {FieldReply} from "../../api/types.js" */
/** @import {Heights, Place} from "./panels.js" */
import { about } from "../../numbers/format.js";
import { extent, padded } from "../../numbers/ranges.js";
import { byId } from "../../page/dom.js";
import { offerSeries } from "../../plotting/csv.js";
import { draw } from "../../plotting/plotly.js";
import { colour, scale } from "../../plotting/style.js";
import { heatMap, parityPlot, surface, worstPoint } from "./panels.js";

// All three are shares of the whole plot, and empirical.
const GAP = 0.16;
const COLOUR_BAR_ROOM = 0.05;
const PARITY_INDENT = 0.04;

/** The place of panel `index`, counted along the rows from the top left. @param {number} index @returns {Place} */
function placeOf(index) {
  const size = (1 - GAP) / 2;
  const [left, bottom] = [(index % 2) * (size + GAP), (1 - Math.floor(index / 2)) * (size + GAP)];
  return { x: [left, left + size - COLOUR_BAR_ROOM], y: [bottom, bottom + size], suffix: index ? `${index + 1}` : "" };
}

/** The target and the network share one colour bar. @param {FieldReply["plot"]} plot @returns {Heights[]} */
function heightsOf({ x, y, target, network }) {
  const errors = network.map((row, i) => row.map((value, j) => value - target[i][j]));
  const worst = Math.max(...extent(errors.flat()).map(Math.abs)) || 1;
  const shared = { x, y, range: padded(target.flat(), 0.001), colorscale: "Viridis" };
  const diverging = [
    [0, colour("network")],
    [0.5, colour("card")],
    [1, colour("error")],
  ];
  return [
    { name: "Target g", ...shared, z: target, showscale: false },
    { name: "Network f", ...shared, z: network, showscale: true },
    { name: "Error f − g", x, y, z: errors, range: [-worst, worst], colorscale: diverging, showscale: true },
  ];
}

/** @param {string} text @param {Place} place */
function heading(text, { x, y }) {
  const corner = { xref: "paper", yref: "paper", x: x[0], y: y[1], xanchor: "left", yanchor: "bottom" };
  return { text: `<b>${text}</b>`, ...corner, showarrow: false, font: { color: colour("ink") } };
}

/** @param {FieldReply} reply @param {boolean} asSurfaces */
export function drawField({ plot, target, errors, details, worst_at }, asSurfaces) {
  const [xName, yName] = plot.axes.map((index) => target.variables[index]);
  const heights = heightsOf(plot);
  // A heat map names an axis only at the grid's lower or left edge.
  const panels = heights.map((each, index) =>
    asSurfaces
      ? surface(each, placeOf(index), [xName, yName])
      : heatMap(each, placeOf(index), [index === 2 ? xName : "", index === 1 ? "" : yName]),
  );
  // With more variables, the worst point is hardly ever in the slice.
  if (!asSurfaces && worst_at.length === 2) panels[2].traces.push(worstPoint(worst_at, plot.axes, placeOf(2)));
  const last = placeOf(heights.length);
  const parityPlace = { ...last, x: [last.x[0] + PARITY_INDENT, 1] };
  panels.push(parityPlot(plot, parityPlace));
  const summary =
    `The target, the network and their difference over ${xName} and ${yName}. The root mean square error is about ` +
    `${about(errors.l2)}, and the target's standard deviation is ${about(details.standard_deviation ?? 0)}.`;
  offerSeries("plot", () => [...heights, { name: "Test points", x: plot.true, y: plot.predicted }]);
  const traces = panels.flatMap((panel) => panel.traces);
  return draw(byId("plot"), summary, traces, {
    ...Object.assign({}, ...panels.map((panel) => panel.layout)),
    showlegend: false,
    uirevision: String([target.domain, plot.axes]),
    dragmode: asSurfaces ? "turntable" : false,
    annotations: [
      ...heights.map(({ name }, index) => heading(name, placeOf(index))),
      heading("f against g", parityPlace),
    ],
    margin: { l: 48 * scale(), r: 24 * scale(), t: 26 * scale(), b: 38 * scale() },
  });
}
