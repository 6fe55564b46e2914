/** The weights that are being edited, and the table in which to type them. */

/** @import {HandBuilt} from "../../state/settings.js" */
import { fitting } from "../../experiment/fitting.js";
import { typedNumber } from "../../numbers/parse.js";
import { byId, make } from "../../page/dom.js";
import { showValue } from "../../page/inputs.js";
import { store } from "../../state/store.js";

/** The user's own network, or else the one on show as a start. @returns {HandBuilt} */
export function currentWeights() {
  const [{ state }, { shown }] = [store, fitting];
  if (state.hand || !shown) return state.hand ?? { activation: "relu", w: [1], b: [0], a: [0], c: 0 };
  const [hidden, output] = shown.reply.network.layers;
  return {
    activation: hidden.activation,
    w: hidden.weights.flat(),
    b: hidden.biases,
    a: output.weights[0],
    c: output.biases[0],
  };
}

/** Whether the node is a ramp, whose outer weight is a slope and not a height. @param {HandBuilt} hand */
export const isRamp = ({ activation }) => activation === "relu" || activation === "leaky-relu";

/** @param {"w" | "b" | "a" | "c"} name @param {number} j */
function weightBox(name, j) {
  const input = make("input", {
    id: `weight-${name}-${j}`,
    ariaLabel: name === "c" ? "Constant c" : `${name} of node ${j + 1}`,
    autocomplete: "off",
  });
  input.oninput = () => {
    const [hand, value] = [currentWeights(), typedNumber(input.value)];
    input.ariaInvalid = String(Number.isNaN(value));
    if (!Number.isNaN(value))
      store.update({ hand: { ...hand, [name]: name === "c" ? value : hand[name].with(j, value) } }, "moving");
  };
  return make("td", {}, input);
}

/** @param {number} count */
export function weightTable(count) {
  const rows = Array.from({ length: count }, (_, j) => {
    const row = make(
      "tr",
      {},
      make("th", { scope: "row" }, String(j + 1)),
      weightBox("w", j),
      weightBox("b", j),
      weightBox("a", j),
    );
    row.dataset.node = String(j);
    return row;
  });
  const head = make("tr", {}, ...["Node", "w", "b", "a"].map((name) => make("th", { scope: "col" }, name)));
  return make("table", {}, head, ...rows, make("tr", {}, make("th", { scope: "row" }, "c"), weightBox("c", 0)));
}

/** Fill the table's boxes. @param {HandBuilt} hand */
export function showWeights(hand) {
  for (const name of /** @type {const} */ (["w", "b", "a", "c"])) {
    for (const [j, value] of [hand[name]].flat().entries())
      showValue(byId(`weight-${name}-${j}`, HTMLInputElement), Number(value.toPrecision(5)));
  }
}
