/** Error against width: measured, promised and impossible, with the current width marked. */

/** @import {Pin, State} from "./properties.js" */
/** @import {Norm, Reply, Role} from "./types.js" */
/** @import {Point} from "./curve-data.js" */
/** @import {Trace} from "./plot.js" */
/** @typedef {(point: Point) => number | null | undefined} Reader */
import { Latest } from "./api.js";
import { catalog, methodOf, objectionTo } from "./catalog.js";
import { curveOf, rateOf } from "./curve-data.js";
import { byId } from "./dom.js";
import { onReply, shown } from "./experiment.js";
import { about, extent, NORM_NAMES } from "./numbers.js";
import { asText, colour, dots, draw, line, logAxis, onClick, region, scale } from "./plot.js";
import { experimentOf, keyOf } from "./requests.js";
import { offerSeries } from "./series.js";
import { onChange, state, update } from "./state.js";
import { onLookChange } from "./theme.js";

const PIN_LOOKS = /** @type {[Role, string][]} */ ([
  ["another", "dot"],
  ["target", "dash"],
  ["other", "longdash"],
]);
const element = byId("curve");
/** @type {Map<string, {points: Point[], complete: boolean}>} */
const curves = new Map();
let problem = "";
let clickable = false;
const channel = new Latest((error) => {
  problem = error.message;
  render();
}, 0);

/** @param {State} of */
const curveKey = (of) =>
  keyOf({
    ...experimentOf(of),
    ...(of.method !== "train" && { seed: 0 }),
    ...(of.method === "deep" && { options: {} }),
  });

/** @param {State} of */
const pinned = (of) =>
  state.pins.map((pin) => ({ ...of, ...pin })).filter((each) => !objectionTo(methodOf(each), each));

/** @param {State} of */
const otherPins = (of) => pinned(of).filter((each) => curveKey(each) !== curveKey(of));

/** @param {Pin} pin */
function nameOf({ method, activation, typed, norm, options }) {
  const title = catalog.activations.find(({ name }) => name === activation)?.title ?? typed.slice(0, 12);
  const more = [...Object.values(options), ...(method === "best" && norm === "l2" ? ["RMS"] : [])];
  return [method === "best" ? title : `${methodOf({ method }).title} ${title}`, ...more].join(", ");
}

function refresh() {
  if (!shown || !element.offsetHeight) return;
  const wanted = [shown.state, ...pinned(shown.state)];
  channel.run(String(wanted.map(curveKey)), async (signal) => {
    problem = "";
    for (const each of wanted) {
      if (curves.get(curveKey(each))?.complete) continue;
      const curve = { points: /** @type {Point[]} */ ([]), complete: false };
      curves.set(curveKey(each), curve);
      for await (const points of curveOf(each, signal)) {
        curve.points = [...curve.points, ...points].sort((a, b) => a.width - b.width);
        render();
      }
      curve.complete = true;
    }
    for (const key of [...curves.keys()].slice(0, -40)) if (!wanted.map(curveKey).includes(key)) curves.delete(key);
    render();
  });
  render();
}

/** @param {State} of */
const pointsOf = (of) => curves.get(curveKey(of))?.points ?? [];

/** The norm that the method works in, and so the curve's. @param {Reply} reply @param {State} asked @returns {Norm} */
function normOf(reply, asked) {
  if (reply.guarantee) return reply.guarantee.norm;
  if (asked.method === "best") return /** @type {Norm} */ (asked.norm);
  return methodOf(asked).random ? "l2" : asked.method === "bumps" ? "l1" : "sup";
}

/** @param {Reply} reply @param {State} asked */
const widthOf = (reply, asked) =>
  asked.epsilon === null && !asked.hand && methodOf(asked).sizes.includes("width")
    ? asked.width
    : (reply.network.width ?? 1);

/** What a point may hold beside its error: a name, how to read it, and the look of its line.
 * @param {Norm} norm @param {State} asked @returns {[string, Reader, Role, string][]} */
const companions = (norm, asked) => [
  [
    asked.method === "best" ? "Grid bound" : "Guarantee",
    ({ guarantee }) => (guarantee?.norm === norm ? guarantee.value : null),
    "theory",
    "dashdot",
  ],
  ["Expected", ({ expected_l2 }) => (norm === "l2" ? expected_l2 : null), "theory", "dot"],
  ["Held out", ({ held_out }) => held_out?.[norm], "another", "dot"],
  ["One layer", ({ shallow }) => shallow, "another", "dot"],
];

/** @param {Norm} norm @returns {Reader} */
const floorIn = (norm) => (point) => (norm === "sup" ? point.floor?.value : null);

/** @param {Point[]} points @param {Norm} norm @param {(value: number) => number} lifted @param {number} bottom @param {State} asked */
function theoryTraces(points, norm, lifted, bottom, asked) {
  const series = (/** @type {Reader} */ pick) => {
    const known = points.filter((point) => pick(point));
    return [known.map(({ width }) => width), known.map((point) => lifted(Number(pick(point))))];
  };
  const [floorX, floorY] = series(floorIn(norm));
  const traces = floorX.length
    ? [
        region("Impossible", "other", [...floorX, floorX.at(-1), floorX[0]], [...floorY, bottom, bottom], {
          fillcolor: colour("other", 0.28),
        }),
      ]
    : [];
  for (const [name, pick, role, dash] of companions(norm, asked)) {
    const [x, y] = series(pick);
    if (x.length) traces.push(line(name, role, x, y, { width: 1.7, dash }));
  }
  return traces;
}

/** Every point, fetched now if the curve is hidden or still coming in. @param {State} of */
async function allPointsOf(of) {
  if (curves.get(curveKey(of))?.complete) return pointsOf(of);
  const points = [];
  for await (const some of curveOf(of, new AbortController().signal)) points.push(...some);
  return points.sort((a, b) => a.width - b.width);
}

async function curveSeries() {
  if (!shown) return [];
  const { reply, state: asked } = shown;
  const [norm, points, pins] = [normOf(reply, asked), await allPointsOf(asked), otherPins(asked)];
  const series = (/** @type {string} */ name, /** @type {Reader} */ pick, some = points) => {
    const known = some.filter((point) => typeof pick(point) === "number");
    return { name, x: known.map(({ width }) => width), y: known.map(pick) };
  };
  const error = (/** @type {Point} */ point) => point.errors[norm];
  return [
    series(pins.length ? nameOf(asked) : "Measured", error),
    series("Spread", ({ spread }) => spread?.[norm]),
    series("Floor", floorIn(norm)),
    ...companions(norm, asked).map(([name, pick]) => series(name, pick)),
    ...(await Promise.all(pins.map(async (pin) => series(nameOf(pin), error, await allPointsOf(pin))))),
    { name: "This network", x: [widthOf(reply, asked)], y: [reply.errors[norm]] },
  ];
}

/** @param {ReturnType<typeof logAxis>} axis @param {number} least @param {number} row */
function withExactRow(axis, least, row) {
  const kept = axis.tickvals.flatMap((value, index) => (value >= least / 1.5 ? [index] : []));
  return {
    ...axis,
    tickvals: [row, ...kept.map((index) => axis.tickvals[index])],
    ticktext: ["exact", ...kept.map((index) => axis.ticktext[index])],
  };
}

function render() {
  if (!shown || !element.offsetHeight) return;
  const { reply, state: asked } = shown;
  const points = pointsOf(asked);
  const [norm, pins] = [normOf(reply, asked), otherPins(asked)];
  const everything = [...points, ...pins.flatMap(pointsOf)];
  const isExact = (/** @type {Point} */ point) => point.errors[norm] <= point.rounding_level;
  const here = { width: widthOf(reply, asked), error: reply.errors[norm] };

  const errors = everything.filter((point) => !isExact(point)).map((point) => point.errors[norm]);
  if (here.error > reply.details.rounding_level) errors.push(here.error);
  const promises = points.flatMap(({ guarantee, held_out, shallow = 0, rounding_level }) => [
    // A bound that is far off may leave the picture, or it would flatten the rest.
    guarantee?.norm === norm ? Math.min(guarantee.value, 300 * Math.max(...errors, 0)) : 0,
    held_out?.[norm],
    shallow > rounding_level ? shallow : 0,
  ]);
  const sizes = [...errors, ...promises.map(Number).filter((value) => value > 0)];
  const [least, greatest] = sizes.length ? extent(sizes) : [0.1, 1];
  // A logarithmic axis has no place for 0, so exact fits get a row of their own beneath the rest.
  const anyExact = everything.some(isExact) || here.error <= reply.details.rounding_level;
  const exactRow = least / Math.max(5, (greatest / least) ** 0.15);
  const bottom = (anyExact ? exactRow : least) / Math.max(2, (greatest / least) ** 0.06);
  const lifted = (/** @type {number} */ value) => Math.max(value, anyExact ? exactRow : bottom);

  const measured = (/** @type {Point[]} */ some) => [
    some.map(({ width }) => width),
    some.map((point) => lifted(point.errors[norm])),
  ];
  const [x, y] = measured(points);
  const spread = points.some((point) => point.spread?.[norm]) && {
    error_y: {
      array: points.map((point) => point.spread?.[norm]),
      thickness: 1,
      width: 0,
      color: colour("error", 0.6),
    },
  };
  /** @type {Trace[]} */
  const traces = [
    ...theoryTraces(points, norm, lifted, bottom, asked),
    ...pins.map((pin, index) => {
      const [[pinX, pinY], [role, dash]] = [measured(pointsOf(pin)), PIN_LOOKS[index]];
      return line(asText(nameOf(pin)), role, pinX, pinY, { width: 1.9, dash });
    }),
    line(pins.length ? asText(nameOf(asked)) : "Measured", "error", x, y, {
      mode: "lines+markers",
      width: 1.9,
      marker: { size: 5 * scale() },
      ...spread,
    }),
  ];
  const law = rateOf(points, norm);
  const rate = law ? `Fitted slope ${law.slope.toFixed(2).replace("-", "−")}` : "";
  if (law)
    traces.push(
      line("", "target", extent(law.widths), extent(law.widths).map(law.at), {
        width: 0.8,
        dash: "solid",
        hoverinfo: "skip",
      }),
    );
  traces.push(
    dots("", "network", [here.width], [lifted(here.error)], {
      size: 13,
      name: "This network",
      cliponaxis: false,
      hoverinfo: "skip",
    }),
  );

  const [narrowest, widest] = extent([
    ...everything.map(({ width }) => width),
    here.width,
    ...(curves.get(curveKey(asked))?.complete ? [] : [64]),
  ]);
  const note = (/** @type {string} */ text, /** @type {object} */ place) => ({
    text,
    xref: "paper",
    yref: "paper",
    showarrow: false,
    bgcolor: colour("card", 0.75),
    ...place,
  });
  const ends = points.length
    ? ` It goes from ${about(points[0].errors[norm])} at width ${x[0]} to ${about(points[x.length - 1].errors[norm])} at ${x.at(-1)}.`
    : "";
  const heights = logAxis(NORM_NAMES[norm], [bottom, greatest * 2]);
  const drawing = draw(element, `${NORM_NAMES[norm]} against width, on logarithmic axes.${ends} ${rate}`, traces, {
    margin: { l: 52 * scale(), r: 6, t: 8, b: 36 * scale() },
    legend: {
      orientation: "h",
      x: -0.15,
      y: 1,
      yanchor: "bottom",
      font: { size: 11 * scale(), color: colour("ink") },
      itemclick: false,
      itemdoubleclick: false,
    },
    dragmode: false,
    hovermode: "x",
    hoverdistance: -1,
    xaxis: logAxis("Width (click to choose)", [narrowest / 1.25, widest * 1.25], {
      tickvals: [1, 4, 16, 64, 256, 1024, 4096, 16384],
      ticktext: null,
      exponentformat: "none",
    }),
    yaxis: anyExact ? withExactRow(heights, least, exactRow) : heights,
    annotations: [
      ...(rate ? [note(rate, { x: 1, y: 1, xanchor: "right", yanchor: "top" })] : []),
      ...(problem
        ? [note("The rest could not be computed.", { x: 0, y: 0, xanchor: "left", hovertext: asText(problem) })]
        : []),
    ],
  });
  element.ariaBusy = String(!problem && ![asked, ...pins].every((each) => curves.get(curveKey(each))?.complete));
  if (!clickable) drawing.then(() => onClick(element, choose));
  clickable = true;
}

/** @param {number} width */
function choose(width) {
  const distance = (/** @type {Point} */ point) => Math.abs(Math.log(point.width / width));
  const [nearest] = [...pointsOf(state)].sort((a, b) => distance(a) - distance(b));
  if (nearest) update({ ...nearest.sets, hand: null, challenge: false });
}

export function startErrorCurve() {
  byId("pin").onclick = () => {
    const { method, activation, typed, norm, options } = state;
    const others = state.pins.filter((pin) => curveKey({ ...state, ...pin }) !== curveKey(state));
    update({ pins: [...others, { method, activation, typed, norm, options }].slice(-3) });
  };
  byId("unpin").onclick = () => update({ pins: [] });
  let pins = state.pins;
  onChange(() => {
    byId("unpin").hidden = !state.pins.length;
    const isPinned = state.pins.some((pin) => curveKey({ ...state, ...pin }) === curveKey(state));
    Object.assign(byId("pin"), { textContent: isPinned ? "Pinned" : "Pin" });
    if (pins !== state.pins) refresh();
    pins = state.pins;
  });
  offerSeries("curve", curveSeries);
  onReply(refresh);
  onLookChange(render);
  new ResizeObserver(refresh).observe(element);
}
