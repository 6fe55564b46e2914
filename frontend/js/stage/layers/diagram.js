/** The wiring diagram of a network of any depth. One node is followed: its wires stand out. */

/** @import {Reply} from "../../api/types.js" */
import { svg } from "../../page/dom.js";
import { placesFor, standsInColumns } from "./places.js";

/** A layer, counted from 1 with the output last, and a place among that layer's nodes, from 1. @typedef {[number, number]} Address */

// Both are empirical.
const LEAST_LABELLED_RADIUS = 6;
/** The wires between two layers fade once there are more than this, or they would merge into a block. */
const MOST_SOLID_WIRES = 30;

/** @param {number[]} from @param {number[]} to */
const segment = (from, to) => `M${from.map((each) => each.toFixed(1))}L${to.map((each) => each.toFixed(1))}`;

/** @param {number[]} centre @param {number} r @param {string} label */
function disc([x, y], r, label) {
  const text = { x, y, "font-size": 1.2 * r, "text-anchor": "middle", "dominant-baseline": "central" };
  return [svg("circle", { cx: x, cy: y, r }), svg("text", text, r >= LEAST_LABELLED_RADIUS ? label : "")];
}

export class Diagram {
  #places;
  /** For each layer and each node drawn in it, the weights from the nodes drawn in the layer before. */
  #weights;
  #nodes;
  #ownWires = svg("g", { class: "own-wires" });
  element;

  /** @param {Reply} reply It has `layers`. @param {number} width @param {number} height */
  constructor({ layers, network, target }, width, height) {
    const drawn = [
      target.variables.map((_, index) => index),
      ...(layers ?? []).map((each) => each.map(({ node }) => node)),
    ];
    this.#places = placesFor(
      drawn.map(({ length }) => length),
      width,
      height,
    );
    this.#weights = network.layers.map(({ weights }, layer) =>
      drawn[layer + 1].map((node) => drawn[layer].map((source) => weights[node][source])),
    );
    const [inputs, ...later] = this.#places;
    this.#nodes = later.map(({ centres, radius }, layer) =>
      centres.map((centre, index) => {
        const [isOutput, number] = [layer === later.length - 1, drawn[layer + 1][index] + 1];
        const name = isOutput ? "The output" : `Node ${number} of layer ${layer + 1}`;
        const frame = { role: "button", "aria-label": name, "data-address": `${layer + 1} ${index + 1}` };
        return svg("g", { ...frame, tabindex: -1 }, ...disc(centre, radius, isOutput ? "f" : String(number)));
      }),
    );
    const widths = network.layers.slice(0, -1).map(({ biases }) => biases.length);
    const label = `Hidden layers of ${widths.join(", ")} nodes. The arrow keys move among them.`;
    this.element = svg(
      "svg",
      { id: "layer-diagram", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label },
      ...this.#weights.map((_, layer) => this.#allWires(layer)),
      this.#ownWires,
      ...inputs.centres.flatMap((centre, index) => disc(centre, inputs.radius, target.variables[index])),
      ...this.#nodes.flat(),
    );
  }

  /** The wires into a layer, counted from 0. A weight of 0 has none. @param {number} layer */
  #wires(layer) {
    const [sources, ends] = [this.#places[layer].centres, this.#places[layer + 1].centres];
    return this.#weights[layer].flatMap((row, end) =>
      row.flatMap((weight, source) =>
        weight ? [{ source, end, weight, d: segment(sources[source], ends[end]) }] : [],
      ),
    );
  }

  /** @param {number} layer */
  #allWires(layer) {
    const wires = this.#wires(layer);
    const thickness = Math.min(1, Math.sqrt(MOST_SOLID_WIRES / (wires.length || 1)));
    return svg("path", { class: "wires", d: wires.map(({ d }) => d).join(""), "stroke-width": thickness });
  }

  /** Thick wires are large weights, and dashed ones are negative. @param {Address} address */
  follow([layer, place]) {
    const into = this.#wires(layer - 1).filter(({ end }) => end === place - 1);
    const out = layer < this.#nodes.length ? this.#wires(layer).filter(({ source }) => source === place - 1) : [];
    this.#ownWires.replaceChildren(
      ...[into, out].flatMap((wires) => {
        const largest = Math.max(...wires.map(({ weight }) => Math.abs(weight)));
        return wires.map(({ d, weight }) =>
          svg("path", {
            d,
            "stroke-width": 0.6 + (1.6 * Math.abs(weight)) / largest,
            "stroke-dasharray": weight < 0 ? "5 3" : "none",
          }),
        );
      }),
    );
    const followed = this.#nodes[layer - 1][place - 1];
    for (const node of this.#nodes.flat()) {
      node.setAttribute("aria-pressed", String(node === followed));
      node.setAttribute("tabindex", node === followed ? "0" : "-1");
    }
  }

  /** @param {Address} address */
  focus([layer, place]) {
    this.#nodes[layer - 1][place - 1].focus({ preventScroll: true });
  }

  /** A node may be too small to hit, so the nearest one counts. @param {PointerEvent} event @returns {Address} */
  nearest({ clientX, clientY }) {
    const toDiagram = /** @type {SVGSVGElement} */ (this.element).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toDiagram);
    const all = this.#places.flatMap(({ centres }, layer) =>
      layer ? centres.map(([cx, cy], index) => ({ layer, index, distance: Math.hypot(cx - x, cy - y) })) : [],
    );
    const { layer, index } = all.reduce((best, each) => (each.distance < best.distance ? each : best));
    return [layer, index + 1];
  }

  /** Where an arrow key leads, as the diagram is laid out. @param {Address} address @param {number[]} arrow @returns {Address} */
  beside([layer, place], [right, down]) {
    const inColumns = standsInColumns(this.#places.map(({ centres }) => centres.length));
    return inColumns ? [layer + right, place + down] : [layer + down, place + right];
  }
}
