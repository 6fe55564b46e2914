/** One node's input and output, above the whole network with the corners that this node adds to it. */

/** @import {NodeView, Reply} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
import { keyOf } from "../../experiment/request-key.js";
import { targetOf } from "../../experiment/requests.js";
import { byId } from "../../page/dom.js";
import { axis, rangeAround } from "../../plotting/axes.js";
import { offerSeries } from "../../plotting/csv.js";
import { draw } from "../../plotting/plotly.js";
import { asText, colour } from "../../plotting/style.js";
import { dots, line } from "../../plotting/traces.js";
import { captionFor, makesCorners } from "./words.js";

/** A layer, counted from 1 with the output last, and a place among the reply's nodes of it, from 1. @typedef {[number, number]} Address */

// Both are empirical.
/** More dots than this would merge into a line, and are slow to draw, so they are left out. */
const MOST_DOTS = 600;
/** More of the earlier corners than this get no upright lines. */
const MOST_CELLS = 70;

/** Where these nodes' inputs cross zero, and the network's heights there. @param {NodeView[]} nodes */
const cornersOf = (nodes) => ({
  x: nodes.flatMap(({ crossings }) => crossings),
  y: nodes.flatMap(({ heights }) => heights),
});

/** Upright lines through both panels, between which a node's input is straight. @param {number[]} places */
function cells(places) {
  const x = places.length > MOST_CELLS ? [] : places.flatMap((place) => [place, place, null]);
  const heights = x.map((_, index) => [0, 1, null][index % 3]);
  return line("", "theory", x, heights, { yaxis: "y3", width: 0.8, dash: "solid", opacity: 0.4, hoverinfo: "skip" });
}

/** @param {Reply} reply @param {NodeView[][]} layers @param {State} asked @param {Address} address */
export function drawLayers(reply, layers, asked, [layer, place]) {
  const [node, [output], isOutput] = [layers[layer - 1][place - 1], layers[layers.length - 1], layer === layers.length];
  const cornered = makesCorners(reply);
  const earlier = cornersOf(cornered ? layers.slice(0, layer - 1).flat() : []);
  const own = cornersOf(isOutput ? [] : [node]);
  const others = cornersOf(cornered && !isOutput ? layers[layer - 1].filter((each) => each !== node) : []);
  const earlierName = layer === 2 ? "Layer 1's corners" : "Earlier corners";
  const caption = captionFor(reply, layers, layer, node);
  byId("caption").textContent = caption;
  offerSeries("plot", () => [
    { name: "Input", x: node.x, y: node.input },
    { name: "Output", x: node.x, y: node.output },
    { name: "Network f", x: output.x, y: output.output },
    { name: "Zero crossings", ...own },
    { name: earlierName, ...earlier },
    { name: "Other nodes' corners", ...others },
  ]);
  const below = { yaxis: "y2" };
  const marks = [
    dots("Other corners", "target", others.x, others.y, { ...below, size: 5, legendrank: 1002 }),
    dots(earlierName, "theory", earlier.x, earlier.y, { ...below, symbol: "square", legendrank: 1001 }),
    dots("", "error", own.x, own.y, { ...below, size: 8 }),
    dots("Crosses zero", "error", own.x, Array(own.x.length).fill(0), { size: 8 }),
  ].filter(({ x }) => /** @type {number[]} */ (x).length <= MOST_DOTS);
  const traces = [
    cells(earlier.x),
    line("Input", "target", node.x, node.input, { width: 1.3, dash: "dot" }),
    line("Output", "another", node.x, node.output, { dash: "solid" }),
    line("Network f", "network", output.x, output.output, { ...below, width: 1.6 }),
    ...marks,
  ];
  const panel = { automargin: true, nticks: 5 };
  const variable = asked.points ? asked.names[0] : reply.target.variables[0];
  return draw(byId("plot"), caption, traces, {
    uirevision: `layers ${keyOf(targetOf(asked))}`,
    // The upright lines have a panel of their own, over the other two.
    plot_bgcolor: colour("card", 0),
    xaxis: axis(asText(variable), {
      range: rangeAround(reply.target.domain[0]),
      anchor: "y2",
      zeroline: false,
      showgrid: false,
    }),
    yaxis: axis(isOutput ? "Output" : `Layer ${layer}, node ${node.node + 1}`, {
      ...panel,
      domain: [0.53, 1],
      zerolinecolor: colour("soft"),
      uirevision: `${layer} ${place}`,
    }),
    yaxis2: axis("f", { ...panel, domain: [0, 0.47], zeroline: false }),
    yaxis3: { visible: false, range: [0, 1], domain: [0, 1], fixedrange: true },
  });
}
