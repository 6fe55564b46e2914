/** The weights that are being edited, and the table in which to type them. */

/** @import {Reply} from "../../api/types.js" */
/** @import {HandBuilt} from "../../state/settings.js" */
import { fitting } from "../../experiment/fitting.js";
import { typedNumber } from "../../numbers/parse.js";
import { button, byId, make } from "../../page/dom.js";
import { showValue } from "../../page/inputs.js";
import { store } from "../../state/store.js";
import { withoutFixed } from "../field/fixed.js";
import { someNodes } from "./nodes.js";

/** The user's own network, or else the one on show as a start. @returns {HandBuilt} */
export function currentWeights() {
  const [{ state }, { shown }] = [store, fitting];
  return state.hand ?? (shown ? weightsIn(shown.reply) : { activation: "relu", w: [1], b: [0], a: [0], c: 0 });
}

/** @param {Reply} reply Its network has one hidden layer. @returns {HandBuilt} */
export function weightsIn(reply) {
  const [hidden, output] = withoutFixed(reply).network.layers;
  return {
    activation: hidden.activation,
    w: hidden.weights.map((row) => row[0]),
    ...(hidden.weights[0].length === 2 && { v: hidden.weights.map((row) => row[1]) }),
    b: hidden.biases,
    a: output.weights[0],
    c: output.biases[0],
  };
}

/** @param {"w" | "v" | "b" | "a" | "c"} name @param {number} j */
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
      store.update({ hand: { ...hand, [name]: name === "c" ? value : hand[name]?.with(j, value) } }, "moving");
  };
  return make("td", {}, input);
}

/** The weights that each node has. @param {HandBuilt} hand @returns {("w" | "v" | "b" | "a")[]} */
const namesOf = (hand) => (hand.v ? ["w", "v", "b", "a"] : ["w", "b", "a"]);

/** @param {number} j @param {boolean} disabled */
function removeButton(j, disabled) {
  const remove = () => {
    const hand = someNodes(currentWeights(), (node) => node !== j);
    store.update({ hand, width: hand.w.length });
    byId("add-node").focus();
  };
  const label = { ariaLabel: `Remove node ${j + 1}`, title: "Remove this node", disabled };
  return make("td", {}, Object.assign(button("×", remove, "small quiet"), label));
}

/** @param {HandBuilt} hand */
export function weightTable(hand) {
  const rows = hand.w.map((_, j) => {
    const cells = [...namesOf(hand).map((name) => weightBox(name, j)), removeButton(j, hand.w.length === 1)];
    const row = make("tr", {}, make("th", { scope: "row" }, String(j + 1)), ...cells);
    row.dataset.node = String(j);
    return row;
  });
  const head = make("tr", {}, ...["Node", ...namesOf(hand)].map((name) => make("th", { scope: "col" }, name)));
  return make("table", {}, head, ...rows, make("tr", {}, make("th", { scope: "row" }, "c"), weightBox("c", 0)));
}

/** Fill the table's boxes. @param {HandBuilt} hand */
export function showWeights(hand) {
  for (const name of [...namesOf(hand), /** @type {const} */ ("c")]) {
    for (const [j, value] of [hand[name] ?? []].flat().entries())
      showValue(byId(`weight-${name}-${j}`, HTMLInputElement), Number(value.toPrecision(5)));
  }
}
