/** The wiring diagram of one hidden layer. */

/** @import {HandBuilt} from "../../state/settings.js" */
import { svg } from "../../page/dom.js";

// The diagram's own units, which the page scales.
const WIDTH = 320;
const [INPUT_X, HIDDEN_X, OUTPUT_X] = [20, WIDTH / 2, WIDTH - 20];
const END_RADIUS = 13;

/**
 * A wire from the input or the output to a hidden node. Its thickness is its weight's share of the layer's largest.
 * @param {number[]} end @param {number} nodeY @param {number} weight @param {number[]} layerWeights
 */
function wire([x, y], nodeY, weight, layerWeights) {
  const bend = (x + HIDDEN_X) / 2;
  return svg("path", {
    d: `M${x} ${y}C${bend} ${y} ${bend} ${nodeY} ${HIDDEN_X} ${nodeY}`,
    fill: "none",
    stroke: "currentColor",
    "stroke-width": 0.6 + (3 * Math.abs(weight)) / (Math.max(...layerWeights.map(Math.abs)) || 1),
    "stroke-dasharray": weight < 0 ? "5 3" : "none",
  });
}

/**
 * A circle, with its label if that would be legible.
 * @param {number[]} centre @param {number} r @param {string} label
 */
function disc([x, y], r, label) {
  return [
    svg("circle", { cx: x, cy: y, r, fill: "var(--card)", stroke: "currentColor", "stroke-width": 2 }),
    svg(
      "text",
      { x, y, fill: "var(--ink)", "font-size": 1.15 * r, "text-anchor": "middle", "dominant-baseline": "central" },
      r > 5 ? label : "",
    ),
  ];
}

/** @param {HandBuilt} hand */
export function wiring({ w, a }) {
  const height = Math.max(110, Math.min(200, 26 * w.length));
  const radius = Math.min(10, height / w.length / 2 - 0.5);
  const [input, output] = [INPUT_X, OUTPUT_X].map((x) => [x, height / 2]);
  const nodes = w.map((weight, j) => {
    const y = (height * (j + 0.5)) / w.length;
    const parts = [wire(input, y, weight, w), wire(output, y, a[j], a), ...disc([HIDDEN_X, y], radius, String(j + 1))];
    return svg("g", { "data-node": j }, ...parts);
  });
  const label =
    `The input x feeds ${w.length} hidden nodes, which add up to f. ` +
    "Thick wires are large weights, and dashed ones are negative.";
  const frame = {
    id: "diagram",
    viewBox: `0 0 ${WIDTH} ${height}`,
    role: "img",
    "aria-label": label,
    color: "var(--network)",
  };
  return svg("svg", frame, ...nodes, ...disc(input, END_RADIUS, "x"), ...disc(output, END_RADIUS, "f"));
}
