/** The four conditions of the Stone–Weierstrass theorem, with real networks. */

/** @import {Network} from "../types.js" */
import { call, Latest } from "../api.js";
import { button, byId, make, rebuild } from "../dom.js";
import { report } from "../messages.js";
import { about, counted, evenly, padded } from "../numbers.js";
import { axis, dots, draw, line, margins } from "../plot.js";
import { networkOf } from "../requests.js";
import { offerSeries } from "../series.js";
import { state, update } from "../state.js";

const X = evenly(-1, 1, 201);
const FAMILIES = { exp: "exp", cos: "cos", relu: "ReLU", square: "square" };
const channel = new Latest((error) => {
  // The last operation was refused: undo it, and say why.
  if (state.operations.length) update({ operations: state.operations.slice(0, -1) }, "quiet");
  report("algebra", error.message);
});

export function stopAlgebra() {
  channel.cancel();
  report("algebra", "");
}

/** @param {Network} network @param {number[]} x @param {AbortSignal} signal @returns {Promise<number[]>} */
async function valuesOf(network, x, signal) {
  return /** @type {{values: number[]}} */ (
    await call("evaluate", { network, points: x.map((each) => [each]) }, signal)
  ).values;
}

/** @param {Partial<import("../properties.js").State>} changes */
function change(changes) {
  report("algebra", "");
  update(changes);
}

function controls() {
  const point = (/** @type {string} */ label, /** @type {number} */ which) => {
    const input = make("input", { type: "range", min: "-1", max: "1", step: "0.01", id: `point-${which}` });
    input.oninput = () => update({ pair: state.pair.with(which, input.valueAsNumber) }, "moving");
    return make("label", { className: "grow" }, label, input);
  };
  const family = make(
    "select",
    { id: "family" },
    ...Object.entries(FAMILIES).map(([value, title]) => make("option", { value }, title)),
  );
  family.onchange = () => change({ family: family.value, operations: [] });
  const then = (/** @type {string} */ operation) => () =>
    state.operations.length < 12 && change({ operations: [...state.operations, operation] });
  const algebra = [
    make("label", {}, "Nodes", family),
    button("Add q", then("sum")),
    button("Multiply by q", then("product")),
    button("Start again", () => change({ operations: [] })),
  ];
  return [
    make("div", { className: "row wrapping grow full" }, point("Point x′", 0), point("Point x", 1)),
    make("div", { className: "row wrapping" }, ...algebra),
  ];
}

/** A drag on the upper plot moves the nearer of the two points. @param {PointerEvent} event */
export function dragPoint(event) {
  const [box, { l, r }] = [byId("plot").getBoundingClientRect(), margins()];
  if (!event.buttons || event.clientY > box.top + box.height / 2) return;
  const x = Math.min(1, Math.max(-1, (2 * (event.clientX - box.left - l)) / (box.width - l - r) - 1));
  const nearer = Number(Math.abs(x - state.pair[1]) < Math.abs(x - state.pair[0]));
  update({ pair: state.pair.with(nearer, Number(x.toFixed(2))) }, "moving");
}

/** @param {string} look Changes when the same numbers must be drawn again. */
export function showAlgebra(look) {
  rebuild(byId("view-controls"), "algebra", controls);
  const { pair, family, operations } = state;
  for (const which of [0, 1]) byId(`point-${which}`, HTMLInputElement).value = String(pair[which]);
  byId("family", HTMLSelectElement).value = family;
  channel.run(JSON.stringify([pair, family, operations, look]), async (signal) => {
    const [from, to] = pair;
    const separator = networkOf({ activation: "exp", w: [to - from], b: [-from * (to - from)], a: [1], c: 0 });
    const q = networkOf({
      activation: family,
      w: family === "cos" ? [2, 7] : [1.5, -1],
      b: [0, 0.3],
      a: [0.4, -0.45],
      c: 0,
    });
    const factor = await valuesOf(q, X, signal);
    let [result, expected, name] = [q, factor, "q"];
    for (const operation of operations) {
      result = /** @type {{network: Network}} */ (await call("combine", { operation, left: result, right: q }, signal))
        .network;
      expected = expected.map((value, i) => (operation === "sum" ? value + factor[i] : value * factor[i]));
      name = operation === "sum" ? `${name} + q` : name.endsWith("+ q") ? `(${name})·q` : `${name}·q`;
    }
    const [h, values] = await Promise.all([valuesOf(separator, [...pair, ...X], signal), valuesOf(result, X, signal)]);
    const gap = Math.max(...values.map((value, i) => Math.abs(value - expected[i])));
    const separates = from === to ? "the two points are the same" : `h(x′) = 1 but h(x) = ${about(h[1], 5)}`;
    const caption =
      `1. Each network is continuous. 2. The node exp(0·x) = 1 is never 0. 3. One node separates the points: ${separates}. ` +
      `4. ${name} is a network of ${counted(result.layers[0].biases.length, "node")}` +
      (operations.length
        ? `, and differs from the plain arithmetic by ${about(gap, 1)}.`
        : ". Add or multiply, and watch the width.");
    byId("caption").textContent = caption;
    const below = { yaxis: "y2" };
    const traces = [
      line("Separator h", "theory", X, h.slice(2), { dash: "solid" }),
      dots("", "theory", pair, h.slice(0, 2), {
        size: 15,
        mode: "markers+text",
        text: ["x′", "x"],
        textposition: "top center",
        cliponaxis: false,
      }),
      line("The combined network", "network", X, values, below),
      line("Plain arithmetic", "target", X, expected, below),
    ];
    offerSeries("plot", () => [
      { name: "Separator h", x: X, y: h.slice(2) },
      { name: "The combined network", x: X, y: values },
      { name: "Plain arithmetic", x: X, y: expected },
    ]);
    await draw(byId("plot"), caption, traces, {
      dragmode: false,
      hovermode: false,
      xaxis: axis("", { range: [-1, 1], anchor: "y2", zeroline: false }),
      yaxis: axis("Drag the points", { domain: [0.54, 1], range: [0, 1.3 * Math.max(2, ...h.slice(0, 2))] }),
      yaxis2: axis("", { domain: [0, 0.46], range: padded(expected, 0.1) }),
    });
  });
}
