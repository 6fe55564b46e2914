/** Several variables: a surface or a cut, the map, and f against g, as one figure. */

/** @import {Cut, FieldReply, Slice} from "../../api/types.js" */
/** @import {State} from "../../state/settings.js" */
/** @import {Geometry} from "./nodes.js" */
/** @import {Places} from "./places.js" */
/** @import {Point} from "./regions.js" */
import { about } from "../../numbers/format.js";
import { extent } from "../../numbers/ranges.js";
import { byId, make } from "../../page/dom.js";
import { offerSeries } from "../../plotting/csv.js";
import { draw } from "../../plotting/plotly.js";
import { cutPanel, parityPanel } from "./graphs.js";
import { flatPanel, mapPanel } from "./map.js";
import { surfacePanel } from "./surface.js";

/**
 * All that the figure shows.
 * @typedef {object} Picture
 * @property {FieldReply} reply
 * @property {Slice} slice Its `network` is the sum that is on show.
 * @property {string} sumName
 * @property {string[]} names Of the two variables that the slice spans.
 * @property {number[][]} errors
 * @property {number} errorReach How far the error's scale reaches on each side of 0.
 * @property {number} leastError No scale reaches less far than this, so that rounding looks flat.
 * @property {Geometry} geometry
 * @property {{point: Point, values: number[]} | null} worst With g and f there. Null if it is not on the slice.
 * @property {number | null} newest The last node of a partial sum.
 * @property {{node: number, slice: Slice} | null} ridge
 * @property {Point[] | null} cutEnds
 * @property {Cut | null} cut
 * @property {State["heights"]} heights
 * @property {State["map"]} map
 */

/** @type {boolean | undefined} */
let webGL;

/** Whether this browser can draw a surface. */
export function hasWebGL() {
  webGL ??= Boolean(make("canvas").getContext("webgl"));
  return webGL;
}

/** @param {Picture} picture @param {Places} places */
export const heightsPanel = (picture, places) => (hasWebGL() ? surfacePanel : flatPanel)(picture, places);

/** The panels place themselves, to the pixel. */
export const BARE = { showlegend: false, dragmode: false, margin: { l: 0, r: 0, t: 0, b: 0, autoexpand: false } };

/** @param {Picture} picture */
function seriesOf({ reply: { plot }, slice, sumName, errors, cut, geometry }) {
  const { x, y } = slice;
  const [[left, right], [bottom, top]] = [extent(x), extent(y)];
  return [
    { name: "Target g", x, y, z: slice.target },
    { name: sumName, x, y, z: slice.network },
    { name: "Error f − g", x, y, z: errors },
    { name: "Test points", x: plot.true, y: plot.predicted },
    ...(cut ? [{ name: "Target g on the cut", x: cut.along, y: cut.target }] : []),
    ...(cut ? [{ name: `${sumName} on the cut`, x: cut.along, y: cut.network }] : []),
    ...geometry.lines.map(({ node, ends }) => ({
      name: `Line of node ${node + 1}`,
      x: ends.map(([u]) => left + u * (right - left)),
      y: ends.map(([, v]) => bottom + v * (top - bottom)),
    })),
  ];
}

/** @param {Picture} picture @param {Places} places @param {string} revision The camera is kept while this stays the same. */
export function drawField(picture, places, revision) {
  const { reply, names, cut, cutEnds, ridge } = picture;
  const panels = [
    cut && cutEnds && places.map && !ridge ? cutPanel(picture, cut, cutEnds, places) : heightsPanel(picture, places),
    ...(places.map ? [mapPanel(picture, places, places.map)] : []),
    ...(places.parity ? [parityPanel(picture, places, places.parity)] : []),
  ];
  const summary =
    `The target, the network and their difference over ${names.join(" and ")}. The root mean square error is about ` +
    `${about(reply.errors.l2)}, and the target's standard deviation is ${about(reply.details.standard_deviation ?? 0)}.`;
  offerSeries("plot", () => seriesOf(picture));
  const traces = panels.flatMap((panel) => panel.traces);
  return draw(byId("plot"), summary, traces, {
    ...Object.assign({}, ...panels.map((panel) => panel.layout)),
    annotations: panels.flatMap((panel) => panel.annotations),
    uirevision: revision,
    ...BARE,
  });
}
