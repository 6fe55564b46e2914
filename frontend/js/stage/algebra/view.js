/** The four conditions of the Stone–Weierstrass theorem, with real networks. */

/** @import {Shown} from "../../experiment/fitting.js" */
/** @import {State} from "../../state/settings.js" */
import { Refusal } from "../../api/client.js";
import { Latest } from "../../api/latest.js";
import { onShow } from "../../experiment/on-show.js";
import { about, counted } from "../../numbers/format.js";
import { clamp, padded } from "../../numbers/ranges.js";
import { appearance } from "../../page/appearance.js";
import { button, byId, make, rebuild } from "../../page/dom.js";
import { report } from "../../page/messages.js";
import { axis } from "../../plotting/axes.js";
import { offerSeries } from "../../plotting/csv.js";
import { draw } from "../../plotting/plotly.js";
import { margins } from "../../plotting/style.js";
import { dots, line } from "../../plotting/traces.js";
import { MOST_OPERATIONS } from "../../state/settings.js";
import { store } from "../../state/store.js";
import { demonstrate, X } from "./networks.js";

/** @typedef {Awaited<ReturnType<typeof demonstrate>>} Demonstration */

const FAMILIES = { exp: "exp", cos: "cos", relu: "ReLU", square: "square" };

/** @param {Partial<State>} changes */
function change(changes) {
  report("algebra", "");
  store.update(changes);
}

function controls() {
  const point = (/** @type {string} */ label, /** @type {number} */ which) => {
    const input = make("input", { type: "range", min: "-1", max: "1", step: "0.01", id: `point-${which}` });
    input.oninput = () => store.update({ pair: store.state.pair.with(which, input.valueAsNumber) }, "moving");
    return make("label", { className: "grow" }, label, input);
  };
  const family = make(
    "select",
    { id: "family" },
    ...Object.entries(FAMILIES).map(([value, title]) => make("option", { value }, title)),
  );
  family.onchange = () => change({ family: family.value, operations: [] });
  const append = (/** @type {"sum" | "product"} */ operation) => () =>
    store.state.operations.length < MOST_OPERATIONS && change({ operations: [...store.state.operations, operation] });
  const algebra = [
    make("label", {}, "Nodes", family),
    button("Add q", append("sum")),
    button("Multiply by q", append("product")),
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
  const x = clamp((2 * (event.clientX - box.left - l)) / (box.width - l - r) - 1, -1, 1);
  const nearer = Number(Math.abs(x - store.state.pair[1]) < Math.abs(x - store.state.pair[0]));
  store.update({ pair: store.state.pair.with(nearer, Number(x.toFixed(2))) }, "moving");
}

/** The four conditions, one sentence each. @param {State} state @param {Demonstration} demonstration */
function conditionsFor({ pair: [from, to], operations }, { name, width, values, expected, separatorAtPair }) {
  const gap = Math.max(...values.map((value, i) => Math.abs(value - expected[i])));
  return [
    "Every network here is continuous.",
    "The node exp(0·x) = 1 is never 0.",
    from === to
      ? "The two points are the same. Drag them apart."
      : `One exp node separates: h(x′) = 1, h(x) = ${about(separatorAtPair[1], 5)}.`,
    `${name} is a network of ${counted(width, "node")}` +
      (operations.length ? `, and differs from the plain arithmetic by ${about(gap, 1)}.` : "."),
  ];
}

/** @param {State} state @param {Demonstration} demonstration */
function drawDemonstration(state, demonstration) {
  const { values, expected, separator, separatorAtPair } = demonstration;
  const conditions = conditionsFor(state, demonstration).map((sentence, i) => `${i + 1}. ${sentence} `);
  const caption = conditions.join("");
  byId("caption").replaceChildren(
    make("span", { className: "conditions" }, ...conditions.map((text) => make("span", {}, text))),
  );
  const below = { yaxis: "y2" };
  const traces = [
    line("Separator h", "theory", X, separator, { dash: "solid" }),
    dots("", "theory", state.pair, separatorAtPair, {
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
    { name: "Separator h", x: X, y: separator },
    { name: "The combined network", x: X, y: values },
    { name: "Plain arithmetic", x: X, y: expected },
  ]);
  return draw(byId("plot"), caption, traces, {
    dragmode: false,
    hovermode: false,
    xaxis: axis("", { range: [-1, 1], anchor: "y2", zeroline: false }),
    yaxis: axis("Drag the points", { domain: [0.54, 1], range: [0, 1.3 * Math.max(2, ...separatorAtPair)] }),
    yaxis2: axis("", { domain: [0, 0.46], range: padded(expected, 0.1) }),
  });
}

export class AlgebraView {
  #requests = new Latest((error) => {
    // The last operation was refused: undo it, and say why.
    const { operations } = store.state;
    if (error instanceof Refusal && operations.length) store.update({ operations: operations.slice(0, -1) }, "quiet");
    report(error instanceof Refusal ? "algebra" : "algebra fault", error.message);
  });

  /** @param {Shown} shown */
  show(shown) {
    rebuild(byId("view-controls"), "algebra", controls);
    const { state } = store;
    for (const which of [0, 1]) byId(`point-${which}`, HTMLInputElement).value = String(state.pair[which]);
    byId("family", HTMLSelectElement).value = state.family;
    this.#requests.run(JSON.stringify([state.pair, state.family, state.operations, appearance.key]), async (signal) => {
      const demonstration = await demonstrate(state, signal);
      const { network, name } = demonstration;
      report("algebra fault", "");
      onShow.set({ ...shown, draft: false, standIn: { network, name: `the combined network ${name}`, errors: null } });
      await drawDemonstration(state, demonstration);
    });
  }

  stop() {
    this.#requests.cancel();
    report("algebra fault", "");
    report("algebra", "");
  }
}
