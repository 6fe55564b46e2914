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

/** @param {HandBuilt} hand @param {string[]} variables */
export function wiring({ w, v, a }, variables) {
  const height = Math.max(110, Math.min(200, 26 * w.length));
  const radius = Math.min(10, height / w.length / 2 - 0.5);
  const inner = v ? [w, v] : [w];
  const inputs = inner.map((_, index) => [INPUT_X, (height * (index + 1)) / (inner.length + 1)]);
  const output = [OUTPUT_X, height / 2];
  const nodes = w.map((_, j) => {
    const y = (height * (j + 0.5)) / w.length;
    const wires = inner.map((weights, index) => wire(inputs[index], y, weights[j], inner.flat()));
    const parts = [...wires, wire(output, y, a[j], a), ...disc([HIDDEN_X, y], radius, String(j + 1))];
    return svg("g", { "data-node": j }, ...parts);
  });
  const label =
    `${w.length} hidden nodes take ${variables.join(" and ")}, and add up to f. ` +
    "Thick wires are large weights, and dashed ones are negative.";
  const frame = {
    id: "diagram",
    viewBox: `0 0 ${WIDTH} ${height}`,
    role: "img",
    "aria-label": label,
    color: "var(--network)",
  };
  const ends = inputs.flatMap((input, index) => disc(input, END_RADIUS, variables[index]));
  return svg("svg", frame, ...nodes, ...ends, ...disc(output, END_RADIUS, "f"));
}
