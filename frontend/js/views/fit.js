/** One variable: the fit, the error beneath it on the same axis, and where the nodes sit. */

/** @import {State} from "../properties.js" */
/** @import {Network, Reply} from "../types.js" */
/** @import {Trace} from "../plot.js" */
/** @import {Series} from "../series.js" */
import { call } from "../api.js";
import { byId } from "../dom.js";
import { about, counted, padded } from "../numbers.js";
import { asText, axis, colour, dots, draw, line, region } from "../plot.js";
import { keyOf, targetOf } from "../requests.js";
import { offerSeries } from "../series.js";
import { moving } from "../state.js";

const PLACELESS = ["exp", "cos", "square", "cube", "identity"];
let errorReach = 0;

/** Where each first-layer node bends, as a row of ticks. @param {Network} network @param {number[]} domain */
export function nodeTicks({ layers: [first] }, [low, high]) {
  const places = PLACELESS.includes(String(first.activation))
    ? []
    : first.biases.map((b, j) => -b / first.weights[j][0]);
  const x = places.filter((place) => place >= low && place <= high);
  const some = x.filter((_, j) => j % Math.ceil(x.length / 600) === 0);
  return dots("", "network", some, Array(some.length).fill(0), {
    yaxis: "y3",
    symbol: "line-ns-open",
    size: 9,
    hoverinfo: "x",
  });
}

/** @param {number[]} domain */
export const nodeAxis = (domain) =>
  axis("", { domain, range: [-1, 1], tickvals: [0], ticktext: ["nodes"], zeroline: false, fixedrange: true });

/** @param {Reply} reply @returns {Trace[]} */
export function targetTraces({ plot, target }) {
  if (target.kind !== "data")
    return [line("Target g", "target", (plot.beyond ?? plot).x, (plot.beyond ?? plot).target, { width: 2.6 })];
  const size = plot.x.length > 500 ? 3.5 : 6;
  return [false, true].flatMap((held) => {
    const [x, y] = [plot.x, plot.target].map((values) => values.filter((_, i) => plot.held_out?.[i] === held));
    if (!x.length) return [];
    return held
      ? dots("Held out", "another", x, y, { size, symbol: "diamond-open" })
      : dots("Data", "target", x, y, { size, opacity: 0.75 });
  });
}

/** @param {Reply} reply @param {State} asked */
export const namesOf = (reply, asked) => (asked.points ? asked.names.map(asText) : [reply.target.variables[0], ""]);

/** The target and the network at the same points. For data that is every point, though the plot may show fewer.
 * @param {Reply} reply @param {State} asked @returns {Promise<Series[]>} */
export async function fitSeries(reply, asked) {
  const isData = reply.target.kind === "data";
  /** @type {Reply} */
  const { plot } = isData
    ? await call("measure", { target: targetOf(asked), network: reply.network, view: { all_points: true } })
    : reply;
  const observed = [false, true].map((held) => {
    const [x, y] = [plot.x, plot.target].map((values) => values.filter((_, i) => plot.held_out?.[i] === held));
    return { name: held ? "Held out" : "Data", x, y };
  });
  return [
    ...(isData ? observed : [{ name: "Target g", x: plot.x, y: plot.target }]),
    { name: isData ? "Network f at the points" : "Network f", x: plot.x, y: plot.network },
    { name: isData ? "Error f − y" : "Error f − g", x: plot.x, y: plot.network.map((f, i) => f - plot.target[i]) },
    ...(plot.between ? [{ name: "Network f", x: plot.between.x, y: plot.between.network }] : []),
  ];
}

/** What the toggles add to the plot. @param {Reply} reply @param {number | null} epsilon @returns {Series[]} */
function extraSeries({ plot: { x, target, beyond, nodes, between } }, epsilon) {
  const series = (nodes ?? []).map(({ node, x, y }) => ({ name: `Node ${node + 1}`, x, y }));
  if (epsilon !== null) {
    series.push({ name: "g + ε", x, y: target.map((g) => g + epsilon) });
    series.push({ name: "g − ε", x, y: target.map((g) => g - epsilon) });
  }
  if (beyond && !between) series.push({ name: "Target g, zoomed out", x: beyond.x, y: beyond.target });
  if (beyond) series.push({ name: "Network f, zoomed out", x: beyond.x, y: beyond.network });
  return series;
}

/** During a drag the axis holds still, so the error is seen to shrink; it moves only to keep it in sight. @param {number} worst */
function reachFor(worst) {
  if (!moving || worst > errorReach || worst < errorReach / 25) errorReach = worst * (moving ? 1.8 : 1.25);
  return errorReach;
}

/** @param {Reply} reply @param {State} asked @param {State} state @param {number | null} lit The node to highlight. */
export function drawFit(reply, asked, state, lit = null) {
  const { plot, errors, guarantee, network } = reply;
  const [low, high] = reply.target.domain[0];
  const epsilon =
    asked.epsilon ??
    (guarantee?.norm === "sup" && asked.method !== "best" ? guarantee.value : (reply.proven_sup ?? errors.sup));
  const curve = plot.beyond ?? plot.between ?? plot;
  const misses = plot.network.map((value, i) => value - plot.target[i]);
  const below = { yaxis: "y2" };
  const traces = [];
  if (state.band) {
    const outline = [...plot.target.map((y) => y + epsilon), ...plot.target.map((y) => y - epsilon).reverse()];
    traces.push(region(`g ± ${about(epsilon)}`, "theory", [...plot.x, ...[...plot.x].reverse()], outline));
    traces.push(region("", "theory", [low, high, high, low], [epsilon, epsilon, -epsilon, -epsilon], below));
  }
  const shares = plot.nodes ?? [];
  const [allX, allY] = [shares.flatMap(({ x }) => [...x, null]), shares.flatMap(({ y }) => [...y, null])];
  const some = shares.length < (network.width ?? 0) ? `${shares.length} of the nodes` : "Single nodes";
  if (shares.length) traces.push(line(some, "other", allX, allY, { width: 1, hoverinfo: "skip" }));
  const own = line("Network f", "network", curve.x, curve.network);
  // A dashed target shows on top of the network; a cloud of points would hide it.
  traces.push(...(plot.between ? [...targetTraces(reply), own] : [own, ...targetTraces(reply)]));
  const share = shares.find(({ node }) => node === lit);
  if (share) traces.push(line(`Node ${share.node + 1}`, "another", share.x, share.y, { width: 3.2, dash: "solid" }));
  traces.push(
    plot.between
      ? dots("Error f − y", "error", plot.x, misses, { ...below, size: 3.5 })
      : line("Error f − g", "error", plot.x, misses, {
          ...below,
          width: 1.5,
          fill: "tozeroy",
          fillcolor: colour("error", 0.13),
        }),
    nodeTicks(network, [low, high]),
  );

  const reach = reachFor(
    Math.max(
      errors.sup,
      reply.details.held_out_errors?.sup ?? 0,
      state.band ? epsilon : 0,
      20 * reply.details.rounding_level,
    ) || 1,
  );
  const view = plot.beyond ? [plot.beyond.x[0], plot.beyond.x.at(-1)] : padded([low, high], 0.012);
  const heights = padded(
    shares.length ? [...plot.target, 0] : plot.target,
    plot.beyond ? 1 : shares.length ? 0.45 : 0.13,
  );
  const [xName, yName] = namesOf(reply, asked);
  const outside = plot.beyond
    ? [
        [view[0], low],
        [high, view[1]],
      ]
    : [];
  const summary =
    `The target, and a network of ${counted(network.width ?? 0, "node")}, from ${about(low)} to ${about(high)}. ` +
    `Their largest difference is ${about(errors.sup)}.`;
  offerSeries("plot", async () => [
    ...(await fitSeries(reply, asked)),
    ...extraSeries(reply, state.band && !plot.between ? epsilon : null),
  ]);
  return draw(byId("plot"), summary, traces, {
    uirevision: keyOf([targetOf(asked), Boolean(plot.beyond), shares.length > 0]),
    xaxis: axis(xName, { range: view, anchor: "y2", zeroline: false, nticks: 9 }),
    yaxis: axis(yName, { domain: [0.33, 1], range: heights }),
    yaxis2: axis("", {
      domain: [0, 0.24],
      range: [-reach, reach],
      nticks: 4,
      fixedrange: true,
      tickformat: reach < 1e-3 || reach > 1e5 ? ".1~e" : "",
      labelalias: { "0e+0": "0" },
    }),
    yaxis3: nodeAxis([0.26, 0.31]),
    shapes: outside.map(([x0, x1]) => ({
      type: "rect",
      x0,
      x1,
      yref: "paper",
      y0: 0,
      y1: 1,
      fillcolor: colour("other", 0.13),
      line: { width: 0 },
      layer: "below",
    })),
  });
}
