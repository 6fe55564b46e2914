/** The two ordinary graphs: a cut along a segment, and f against g. */

/** @import {Cut} from "../../api/types.js" */
/** @import {Box, Panel, Places} from "./places.js" */
/** @import {Picture} from "./plot.js" */
/** @import {Point} from "./regions.js" */
import { extent, padded } from "../../numbers/ranges.js";
import { axis, rangeAround } from "../../plotting/axes.js";
import { colour, scale } from "../../plotting/style.js";
import { dots, line } from "../../plotting/traces.js";
import { nodeAxis } from "../fit/traces.js";
import { inColour, inset } from "./places.js";
import { CHARACTER_WIDTH, ticksIn, toStep } from "./scales.js";

/** @param {{ticktext: string[]}[]} ticks */
const roomFor = (...ticks) =>
  10 + CHARACTER_WIDTH * Math.max(...ticks.flatMap(({ ticktext }) => ticktext.map((text) => text.length)));

/** How far along the cut each node's line crosses it. @param {Point[]} cut @param {Picture["geometry"]["lines"]} lines */
function crossings([[u, v], [endU, endV]], lines) {
  return lines.flatMap(({ ends: [[x, y], [endX, endY]] }) => {
    const cross = (endU - u) * (endY - y) - (endV - v) * (endX - x);
    const along = ((x - u) * (endY - y) - (y - v) * (endX - x)) / cross;
    const across = ((x - u) * (endV - v) - (y - v) * (endU - u)) / cross;
    return along >= 0 && along <= 1 && across >= 0 && across <= 1 ? [along] : [];
  });
}

/** The picture of one variable: g and f, the nodes, and the error. @param {Picture} picture @param {Cut} cut @param {Point[]} ends @param {Places} places @returns {Panel} */
export function cutPanel({ slice, geometry, sumName, leastError }, { along, target, network }, ends, places) {
  const errors = network.map((value, index) => value - target[index]);
  const reach = 1.2 * Math.max(leastError, ...extent(errors).map(Math.abs));
  // The whole slice sets the range, so that it holds still while the segment is dragged.
  const range = padded([...extent(slice.target.flat()), ...extent(target), ...extent(network)], 0.06);
  const [heightTicks, errorTicks] = [ticksIn(range, 6), ticksIn([-reach, reach], 3)];
  const room = { left: Math.max(48, roomFor(heightTicks, errorTicks)), right: 14, top: 28, bottom: 36 };
  const { x, y } = places.domain(inset(places.main, room));
  /** @param {number[]} shares */
  const band = (shares) => shares.map((share) => y[0] + share * (y[1] - y[0]));
  const ranges = [extent(slice.x), extent(slice.y)];
  const ticktext = ends.map((end, which) => {
    const place = ranges.map(([low, high], index) => toStep(low + end[index] * (high - low), (high - low) / 100));
    return `<b>${"AB"[which]}</b> (${place.join(", ")})`;
  });
  const bends = crossings(ends, geometry.lines);
  const [xaxis, fill] = ["x2", { fill: "tozeroy", fillcolor: colour("error", 0.13) }];
  const title = `${inColour(sumName, "network")}, ${inColour("target g", "target")} and ${inColour("error", "error")}`;
  return {
    traces: [
      line(`${sumName} on the cut`, "network", along, network, { xaxis, yaxis: "y2" }),
      line("Target g on the cut", "target", along, target, { xaxis, yaxis: "y2", width: 2.6 }),
      line("Error on the cut", "error", along, errors, { xaxis, yaxis: "y3", width: 1.5, ...fill }),
      dots("", "network", bends, Array(bends.length).fill(0), { xaxis, yaxis: "y6", symbol: "line-ns-open", size: 9 }),
    ],
    layout: {
      xaxis2: axis("", { domain: x, anchor: "y3", range: rangeAround([0, 1]), zeroline: false, showticklabels: false }),
      yaxis2: axis("", { domain: band([0.33, 1]), anchor: xaxis, range, ...heightTicks }),
      yaxis3: axis("", { domain: band([0, 0.24]), anchor: xaxis, range: [-reach, reach], ...errorTicks }),
      yaxis6: { ...nodeAxis(band([0.26, 0.31])), anchor: xaxis },
    },
    annotations: [
      places.label(`${title} along the cut`, places.main.left + 4, places.main.top + 4),
      ...ticktext.map((text, which) => ({
        ...places.label(text, x[which] * places.width, (1 - y[0]) * places.height + 6 * scale(), 12),
        xanchor: which ? "right" : "left",
      })),
    ],
  };
}

/** The network's values against the target's, at points that the fit never saw. @param {Picture} picture @param {Places} places @param {Box} box @returns {Panel} */
export function parityPanel({ reply: { plot } }, places, box) {
  const worst = plot.worst?.every((value) => value !== null) ? plot.worst : [];
  const range = padded([...plot.true, ...plot.predicted, ...worst], 0.1);
  const [ticks, axes] = [ticksIn(range, 3), { xaxis: "x4", yaxis: "y4" }];
  const inner = inset(box, { left: Math.max(46, roomFor(ticks)), right: 14, top: 26, bottom: 20 });
  const { x, y } = places.domain(inner);
  const ring = { ...axes, size: 11, symbol: "circle-open", cliponaxis: false };
  return {
    traces: [
      line("Perfect", "target", range, range, { ...axes, width: 1, hoverinfo: "skip" }),
      dots("Test points", "network", plot.true, plot.predicted, { ...axes, size: 3.2 }),
      dots("Worst prediction", "error", worst.slice(0, 1), worst.slice(1), ring),
    ],
    layout: {
      xaxis4: axis("", { domain: x, anchor: axes.yaxis, range, zeroline: false, tickangle: 0, ...ticks }),
      yaxis4: axis("", { domain: y, anchor: axes.xaxis, range, zeroline: false, ...ticks }),
    },
    annotations: [places.label("<b>f against g</b> at test points", inner.left, box.top + 8 * scale(), 12)],
  };
}
